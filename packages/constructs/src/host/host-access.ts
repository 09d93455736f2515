import { type HostAccess, labelOf } from '@keelson/admission';
import { didYouMean, podOf, type Problem, sortedUnique } from '@keelson/kube';
import type { ApiObject } from 'cdk8s';
import { targetOf } from '../app/variant';
import { amendPod, childOf, type JsonObject, manifestOfObject } from '../objects';
import { volumeNameFor } from '../pod/container';
import { listOf, refuseUnknownProps, validate } from '../problems';
import { CRI_SOCKETS, type HostPathOptions, type HostUse, TARGET_CRI_SOCKET } from './host';
import { confine, type SelinuxProps, selinuxSettings, type ToggleChoice } from './selinux';

export interface HostProps {
  /** What the pod touches on its node. Default: nothing. */
  readonly host?: readonly HostUse[];
  /** How SELinux lets it do so, on OpenShift. Default: as the `selinuxPolicy` toggle says. */
  readonly selinux?: SelinuxProps;
}

interface HostedPodProps extends HostProps, ToggleChoice {
  readonly securityContext?: { readonly privileged?: boolean };
}

type HostPath = HostPathOptions & { readonly path: string; readonly ebpf?: boolean };

const EBPF_CAPABILITIES = ['BPF', 'PERFMON', 'SYS_RESOURCE'];
const OPTIONS = ['path', 'ebpf', 'why', 'mountPath', 'containers', 'mode', 'label', 'peer', 'type', 'asRoot'] as const;

/** Gives the pod in an object the mounts, user, capabilities and SELinux type that its host access needs. Returns why. */
export function grantHostAccess(object: ApiObject, props: HostedPodProps): string[] {
  const host = listOf(object, 'host', props.host);
  const target = targetOf(object);
  const criSocket = CRI_SOCKETS[target.platform === 'openshift' ? 'cri-o' : 'containerd'];
  const paths = host.flatMap(({ paths, ebpf }) =>
    paths.map((entry): HostPath => ({
      ...entry,
      ebpf,
      path: entry.path === TARGET_CRI_SOCKET ? criSocket : entry.path,
    })),
  );
  for (const entry of paths) refuseUnknownProps(object, entry, OPTIONS);
  const accesses = paths.map(({ path, mode = 'read', label, peer, ebpf }): HostAccess => ({
    path,
    mode,
    label,
    peer,
    ebpf,
  }));
  const unlabelled = accesses.filter(({ path, label }) => label === undefined && labelOf(path, target) === undefined);
  // A privileged container runs unconfined, whatever type it asks for.
  const isConfined = target.platform === 'openshift' && !props.securityContext?.privileged && paths.length > 0;
  const selinux = paths.length > 0 ? selinuxSettings(object, props.selinux, props) : {};
  const type = isConfined ? confine(object, accesses, unlabelled, selinux) : undefined;

  amendPod(object, (json, pod) => {
    const main = pod.spec.get('containers', 0, 'name').string;
    for (const entry of paths) {
      addVolume(childOf(json, ...pod.spec.path), entry);
      const users = pod.containers.filter((one) =>
        (entry.containers ?? [main]).some((name) => name === one.get('name').string),
      );
      for (const { path } of users) addMount(childOf(json, ...path), entry, type);
    }
  });
  validate(object, () => problemsWith(paths, object));
  return paths.flatMap(({ why }) => why ?? []);
}

function volumeNameOf({ path }: HostPath): string {
  return volumeNameFor(`host/${path}`);
}

function addVolume(spec: JsonObject, entry: HostPath): void {
  const volumes = (spec.volumes ??= []) as JsonObject[];
  const name = volumeNameOf(entry);
  if (volumes.some((volume) => volume.name === name && 'hostPath' in volume)) return;
  volumes.push({ name, hostPath: { path: entry.path, ...(entry.type && { type: entry.type }) } });
}

function addMount(container: JsonObject, entry: HostPath, selinuxType: string | undefined): void {
  const { path, mountPath = path, mode = 'read' } = entry;
  const mount = { name: volumeNameOf(entry), mountPath, ...(mode === 'read' && { readOnly: true }) };
  ((container.volumeMounts ??= []) as JsonObject[]).push(mount);
  const context = childOf(container, 'securityContext');
  if (entry.asRoot) context.runAsUser ??= 0;
  // An SCC that fixes the type compares the level too, and the namespace's own is not known here.
  if (selinuxType) context.seLinuxOptions ??= { type: selinuxType, level: 's0' };
  if (entry.ebpf && context.privileged !== true) {
    const capabilities = childOf(context, 'capabilities');
    capabilities.add = sortedUnique([...((capabilities.add ?? []) as string[]), ...EBPF_CAPABILITIES]);
  }
}

function* problemsWith(paths: readonly HostPath[], object: ApiObject): Iterable<Problem> {
  if (paths.length === 0) return;
  const names = (podOf(manifestOfObject(object))?.containers ?? []).flatMap((one) => one.get('name').string ?? []);
  for (const { path, why, mode = 'read', containers = [] } of paths) {
    if (!why?.trim()) yield { message: `the access to ${path} gives no reason`, fix: "add why: '…'" };
    if (!path?.startsWith('/'))
      yield { message: `the host path "${path}" is not absolute`, fix: 'start it with a slash' };
    if (!['read', 'write', 'connect'].includes(mode)) {
      yield { message: `the mode of ${path} is "${mode}"`, fix: 'set it to one of read, write, connect' };
    }
    for (const name of containers.filter((container) => !names.includes(container))) {
      yield { message: `no container is called "${name}"${didYouMean(name, names)}`, fix: `use ${names.join(', ')}` };
    }
  }
}
