/** Manifests for the SELinux rules. JSON is YAML. */
export function stream(...objects: object[]): string {
  return objects.map((object) => JSON.stringify(object)).join('\n---\n');
}

interface PodOptions {
  readonly type?: string;
  readonly context?: object;
  readonly mount?: object;
  readonly spec?: object;
  readonly annotations?: object;
}

export function podMounting(path: string, { type, context, mount, spec, annotations }: PodOptions = {}): object {
  const securityContext = { ...(type && { seLinuxOptions: { type } }), ...context };
  const volumeMounts = [{ name: 'host', mountPath: '/host', ...mount }];
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name: 'agent', annotations },
    spec: {
      containers: [{ name: 'agent', image: 'agent:1', securityContext, volumeMounts }],
      volumes: [{ name: 'host', hostPath: { path } }],
      ...spec,
    },
  };
}

export function sccSetting(type: string): object {
  return {
    apiVersion: 'security.openshift.io/v1',
    kind: 'SecurityContextConstraints',
    metadata: { name: 'agent' },
    allowHostDirVolumePlugin: true,
    volumes: ['*'],
    runAsUser: { type: 'RunAsAny' },
    seLinuxContext: { type: 'MustRunAs', seLinuxOptions: { type, level: 's0' } },
    users: ['system:serviceaccount:default:default'],
  };
}

interface ConfigOptions {
  readonly contents?: object;
  readonly command?: string;
  readonly enabled?: boolean;
  readonly files?: object[];
}

export function installing(cil: string, options: ConfigOptions = {}): object {
  const { contents = { source: `data:,${encodeURIComponent(cil)}` }, enabled = true, files = [] } = options;
  const { command = '/usr/sbin/semodule -i /etc/selinux/rte.cil' } = options;
  return {
    apiVersion: 'machineconfiguration.openshift.io/v1',
    kind: 'MachineConfig',
    metadata: { name: '51-rte' },
    spec: {
      config: {
        storage: { files: [{ path: '/etc/selinux/rte.cil', contents }, ...files] },
        systemd: { units: [{ name: 'rte.service', enabled, contents: `[Service]\nExecStart=${command}\n` }] },
      },
    },
  };
}
