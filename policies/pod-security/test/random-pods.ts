import fc from 'fast-check';

/** Mostly the first value, so that many pods sit at or near the edge of a standard. */
function usually(common: unknown, ...rare: unknown[]): fc.Arbitrary<any> {
  return fc.oneof({ weight: 11, arbitrary: fc.constant(common) }, { weight: 1, arbitrary: fc.constantFrom(...rare) });
}

const PROFILES = [{ type: 'RuntimeDefault' }, { type: 'Localhost', localhostProfile: 'p' }, { type: 'Unconfined' }];
const SYSCTLS = [
  'kernel.shm_rmid_forced',
  'kernel.msgmax',
  'net.ipv4.ip_local_reserved_ports',
  'net.ipv4.tcp_keepalive_time',
  'net.ipv4.tcp_rmem',
  'net.ipv4.tcp_notsent_lowat',
];
const VOLUME_SOURCES = [
  {},
  { secret: { secretName: 's' } },
  { csi: { driver: 'csi.example' } },
  { hostPath: { path: '/var/log' } },
  { nfs: { server: 'nfs.example', path: '/' } },
];
const HANDLERS = [{ httpGet: { port: 80 } }, { httpGet: { port: 80, host: 'db.example' } }];

const sharedContext = {
  runAsUser: usually(undefined, 0, 1000),
  appArmorProfile: usually(undefined, ...PROFILES),
  seLinuxOptions: usually(
    undefined,
    ...['container_t', 'container_engine_t', 'spc_t'].map((type) => ({ type })),
    { user: 'system_u' },
    { role: 'system_r' },
    { level: 's0:c1' },
  ),
};

function container(name: string, port: number, isWindows: boolean): fc.Arbitrary<unknown> {
  const linuxContext = fc.record({
    ...sharedContext,
    runAsNonRoot: usually(undefined, true, false),
    seccompProfile: usually(undefined, ...PROFILES),
    procMount: usually(undefined, 'Default', 'Unmasked'),
    capabilities: usually(
      { drop: ['ALL'] },
      undefined,
      { drop: ['all'] },
      ...['NET_BIND_SERVICE', 'CHOWN', 'NET_RAW'].map((added) => ({ drop: ['ALL'], add: [added] })),
    ),
  });
  const privileges = usually({ allowPrivilegeEscalation: false }, {}, { privileged: true }, { privileged: false });
  return fc.record({
    name: fc.constant(name),
    image: fc.constant('registry.example/app:1'),
    ports: usually(undefined, [{ containerPort: port }], [{ containerPort: port, hostPort: port }]),
    securityContext: isWindows
      ? fc.record({ runAsNonRoot: usually(undefined, true, false) })
      : fc.tuple(linuxContext, privileges).map(([context, more]) => ({ ...context, ...more })),
    // Of the init containers, only a sidecar may have probes and hooks.
    restartPolicy: fc.constant(name === 'sidecar' ? 'Always' : undefined),
    readinessProbe: usually(undefined, ...HANDLERS, { tcpSocket: { port: 80, host: 'db.example' } }),
    lifecycle: usually(undefined, ...HANDLERS.flatMap((handler) => [{ preStop: handler }, { postStart: handler }])),
  });
}

function spec(isWindows: boolean): fc.Arbitrary<object> {
  const runAsNonRoot = usually(true, undefined, false);
  const common = {
    containers: fc.tuple(container('app', 8080, isWindows)),
    initContainers: fc.array(container('sidecar', 8081, isWindows), { maxLength: 1 }),
    volumes: usually(undefined, ...VOLUME_SOURCES.map((source) => [{ name: 'data', ...source }])),
  };
  if (isWindows) {
    const hostProcess = { hostNetwork: true, securityContext: { windowsOptions: { hostProcess: true } } };
    return fc
      .tuple(fc.record({ ...common, securityContext: fc.record({ runAsNonRoot }) }), usually({}, hostProcess))
      .map(([base, more]) => ({ ...base, ...more, os: { name: 'windows' } }));
  }
  const securityContext = fc.record({
    ...sharedContext,
    runAsNonRoot,
    seccompProfile: usually(PROFILES[0], undefined, ...PROFILES.slice(1)),
    sysctls: usually(undefined, ...SYSCTLS.map((name) => [{ name, value: '1' }])),
  });
  const namespaces = fc.oneof(
    { weight: 3, arbitrary: usually({}, { hostNetwork: true }, { hostPID: true }, { hostIPC: true }) },
    { weight: 1, arbitrary: fc.constant({ hostUsers: false }) },
  );
  return fc.tuple(fc.record({ ...common, securityContext }), namespaces).map(([base, more]) => ({ ...base, ...more }));
}

const annotations = usually(
  undefined,
  ...['runtime/default', 'localhost/p', 'unconfined'].flatMap((profile) => [
    { 'container.apparmor.security.beta.kubernetes.io/app': profile },
    { 'container.seccomp.security.alpha.kubernetes.io/app': profile },
  ]),
  { 'seccomp.security.alpha.kubernetes.io/pod': 'unconfined' },
);

/** Pods that vary in every field that a standard reads. A few are invalid for reasons of their own. */
export function randomPods(namespace: string, count: number, seed: number): object[] {
  const pod = fc.record({
    apiVersion: fc.constant('v1'),
    kind: fc.constant('Pod'),
    metadata: fc.record({ name: fc.constant('random'), namespace: fc.constant(namespace), annotations }),
    spec: fc.oneof({ weight: 7, arbitrary: spec(false) }, { weight: 1, arbitrary: spec(true) }),
  });
  return fc.sample(pod, { numRuns: count, seed, unbiased: true });
}
