import { InputError } from './errors';

/** The cluster that manifests are meant for. */
export interface Target {
  readonly platform: 'kubernetes' | 'openshift';
  /** The platform's own release: `1.34` or `4.18`. */
  readonly version: string;
  /** The N of the Kubernetes 1.N that it runs. */
  readonly kubernetesMinor: number;
  /** SELinux labels by host path, where the nodes differ from the table for this release. */
  readonly selinuxLabels?: Readonly<Record<string, string>>;
}

/** OpenShift 4.N runs Kubernetes 1.(N+13), and 5.0 is level with 4.23. */
export const OPENSHIFT_4_OFFSET = 13;
const OPENSHIFT_MINOR_OFFSETS: Readonly<Record<string, number>> = { '4': OPENSHIFT_4_OFFSET, '5': 36 };

/** Reads `kubernetes@1.34` or `openshift@4.18`. A leading `v` and a patch number are allowed. */
export function parseTarget(text: string): Target {
  const [, platform, major = '', minor] = /^(kubernetes|openshift)@v?(\d+)\.(\d+)(?:\.\d+)?$/.exec(text) ?? [];
  const version = `${major}.${Number(minor)}`;
  if (platform === 'kubernetes' && major === '1') return { platform, version, kubernetesMinor: Number(minor) };
  const offset = OPENSHIFT_MINOR_OFFSETS[major];
  if (platform === 'openshift' && offset) return { platform, version, kubernetesMinor: Number(minor) + offset };
  throw new InputError({
    message: `unknown target "${text}"`,
    fix: 'write it like kubernetes@1.34 or openshift@4.18',
  });
}

export function formatTarget(target: Target): string {
  return `${target.platform}@${target.version}`;
}

/** The target that a variant's name starts with, as in `openshift-4.18-custom-selinux`. */
export function targetOfVariant(name: string): Target | undefined {
  const [, platform, version] = /^(kubernetes(?=-1\.)|openshift(?=-[45]\.))-(\d\.\d+)(?:-|$)/.exec(name) ?? [];
  return platform === undefined ? undefined : parseTarget(`${platform}@${version}`);
}
