// A reconstruction of the Multiarch Tuning Operator, not its upstream manifests. See docs/incidents.md.
import type { Construct } from 'constructs';
import {
  AdmissionWebhook,
  Controller,
  ConversionWebhook,
  Crd,
  defineApp,
  MetricsService,
  NetworkPolicy,
  Operator,
  PodDisruptionBudget,
  use,
} from 'keelson';
import { DEPLOYMENT, METRICS } from './common';
import { addExecFormatMonitor, addPodPlacement } from './operands';

export function addMultiarchTuning(scope: Construct): Operator {
  const operator = new Operator(scope, 'multiarch-tuning', {
    namespace: 'openshift-multiarch-tuning-operator',
    version: '1.2.0',
  });
  const events = Crd.fromFile(operator, 'crds/enoexecevents.yaml');
  const configs = Crd.fromFile(operator, 'crds/clusterpodplacementconfigs.yaml');

  const manager = new Controller(operator, 'manager', {
    ...DEPLOYMENT,
    name: 'multiarch-tuning-operator-controller-manager',
    containerName: 'manager',
    args: ['--leader-elect', '--enable-operator'],
    cache: 'cluster',
    uses: [
      use.watch(configs),
      use.update(configs, { why: 'adds and removes its finalizer' }),
      use.updateStatus(configs),
      use.list(events, { direct: true, why: 'waits for the records to drain before it removes the monitor' }),
      use.recordEvents({ about: configs }),
      use.electLeader('multiarch-tuning-lock'),
    ],
    manages: [...addExecFormatMonitor(operator, events), ...addPodPlacement(operator, configs)],
  });
  new MetricsService(manager, 'metrics', METRICS);
  new PodDisruptionBudget(manager, 'budget');
  new NetworkPolicy(manager, 'network');
  new ConversionWebhook(manager, 'convert', { crds: [configs] });
  new AdmissionWebhook(manager, 'validate-config', {
    type: 'validating',
    path: '/validate-clusterpodplacementconfig',
    rules: [{ resource: configs, operations: ['CREATE', 'UPDATE'] }],
  });
  return operator;
}

export default defineApp({
  name: 'multiarch-tuning',
  variants: ['kubernetes-1.34', 'openshift-4.18'],
  build: addMultiarchTuning,
});
