import {
  AdmissionWebhook,
  Controller,
  type Crd,
  host,
  MetricsService,
  NodeAgent,
  type Operator,
  use,
  type Workload,
} from 'keelson';
import { DEPLOYMENT, IMAGE, METRICS } from './common';

/** Notices containers that run a binary of the wrong architecture, and tells their pods. */
export function addExecFormatMonitor(operator: Operator, events: Crd): Workload[] {
  const daemon = new NodeAgent(operator, 'enoexec-event-daemon', {
    image: IMAGE,
    command: ['/enoexec-daemon'],
    env: { ...DEPLOYMENT.env, NODE_NAME: { fieldRef: { fieldPath: 'spec.nodeName' } } },
    uses: [use.createWithStatus(events, { why: 'records each failed exec, and withdraws a half-written record' })],
    host: [
      host.ebpf({ why: 'traces execve' }),
      host.criSocket({ runtime: 'cri-o', why: 'asks the runtime whose process failed' }),
    ],
    securityContext: { privileged: true },
    pod: { hostPID: true },
    loosenedBecause: "reads the cgroups of the node's processes",
  });

  const handler = new Controller(operator, 'enoexec-event-handler-controller', {
    ...DEPLOYMENT,
    args: ['--leader-elect', '--enable-enoexec-event-controllers'],
    cache: 'own',
    uses: [
      use.watch(events),
      use.delete(events, { why: 'clears a record once it is handled' }),
      use.get('pods', { scope: 'cluster', direct: true, why: 'finds the pod that failed' }),
      use.update('pods', { scope: 'cluster', why: 'labels it' }),
      use.get('nodes', { direct: true, why: "names the node's architecture" }),
      use.recordEvents({ scope: 'cluster', why: 'tells the pod' }),
      use.electLeader('enoexec-event-handler-lock'),
    ],
  });
  new MetricsService(handler, 'metrics', METRICS);
  return [daemon, handler];
}

/** Holds each new pod back until its images' architectures are known. */
export function addPodPlacement(operator: Operator, configs: Crd): Workload[] {
  const controller = new Controller(operator, 'pod-placement-controller', {
    ...DEPLOYMENT,
    args: ['--leader-elect', '--enable-ppc-controllers'],
    cache: 'cluster',
    uses: [
      use.watch('pods'),
      use.update('pods', { scope: 'cluster', why: 'sets node affinity and lifts the scheduling gate' }),
      use.watch(configs),
      use.get('secrets', { scope: 'cluster', direct: true, why: "inspects images with their pod's pull secrets" }),
      use.recordEvents({ scope: 'cluster' }),
      use.electLeader('pod-placement-lock'),
    ],
    host: [host.path('/etc/containers', { why: "follows the node's registry mirrors and signature policy" })],
  });
  new MetricsService(controller, 'metrics', METRICS);

  const gate = new Controller(operator, 'pod-placement-web-hook', {
    ...DEPLOYMENT,
    args: ['--enable-ppc-webhook'],
    replicas: 3,
    cache: 'cluster',
    uses: [use.watch(configs), use.recordEvents({ scope: 'cluster' })],
  });
  new MetricsService(gate, 'metrics', METRICS);
  new AdmissionWebhook(gate, 'scheduling-gate', {
    type: 'mutating',
    path: '/add-pod-scheduling-gate',
    rules: [{ resource: 'pods', operations: ['CREATE'] }],
    failurePolicy: 'Ignore',
  });
  return [controller, gate];
}
