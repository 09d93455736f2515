import type { Behaviour, Scope, Use } from '@keelson/access';
import { type KnownResource, objectNameOf, resourceNameOf, type ResourceRef } from './resource';

export interface ExplainedUse {
  /** Shown by `keelson why` and in findings. Default: none. */
  readonly why?: string;
}

export interface ScopedUse extends ExplainedUse {
  /** Default: `own`. A cluster-scoped resource always has cluster scope. */
  readonly scope?: Scope;
}

export interface NamedUse extends ScopedUse {
  /** Only these objects. Default: any, or the one object passed as the resource. */
  readonly names?: readonly string[];
}

export interface ReadUse extends NamedUse {
  /** The read goes past the account's cache. Default: false. */
  readonly direct?: boolean;
}

export interface OwnerUse extends NamedUse {
  /** The resource that the owner reference points at. */
  readonly owner: ResourceRef;
  /** The child exists already. Default: false. */
  readonly existing?: boolean;
}

export interface EventsUse extends ScopedUse {
  /** Default: `core`. */
  readonly api?: 'core' | 'events.k8s.io';
  /** What the events are about. Those about a cluster-scoped resource land in `default`. Default: namespaced ones. */
  readonly about?: ResourceRef;
}

export type Verb =
  ('get' | 'list' | 'watch' | 'create' | 'update' | 'patch' | 'delete' | 'deletecollection' | '*') | (string & {});

export interface RawUse extends NamedUse {
  readonly verbs: readonly Verb[];
  readonly why: string;
}

export type UseOfResource<Options> = <const Ref extends ResourceRef>(
  resource: KnownResource<Ref>,
  options?: Options,
) => Use;

/** What a program can do with the API. docs/behaviours.md gives the permissions that each one needs. */
export interface Behaviours {
  readonly get: UseOfResource<ReadUse>;
  readonly list: UseOfResource<ReadUse>;
  /** An informer, or any cached read. */
  readonly watch: UseOfResource<ReadUse>;
  readonly create: UseOfResource<NamedUse>;
  readonly update: UseOfResource<NamedUse>;
  readonly patch: UseOfResource<NamedUse>;
  readonly delete: UseOfResource<NamedUse>;
  readonly deleteCollection: UseOfResource<ScopedUse>;
  /** Server-side apply. */
  readonly apply: UseOfResource<NamedUse>;
  readonly createOrUpdate: UseOfResource<ReadUse>;
  readonly updateStatus: UseOfResource<NamedUse>;
  readonly patchStatus: UseOfResource<NamedUse>;
  /** Creates an object, reads it back, writes its status, and deletes it if that fails. */
  readonly createWithStatus: UseOfResource<ReadUse>;
  readonly scale: UseOfResource<NamedUse>;
  /** Sets an owner reference that blocks the owner's deletion, as `SetControllerReference` does. */
  setOwner<const Ref extends ResourceRef>(child: KnownResource<Ref>, options: OwnerUse): Use;
  electLeader(lease: string | readonly string[], options?: ScopedUse): Use;
  recordEvents(options?: EventsUse): Use;
  /** Checks callers' tokens and rights, as an authenticated metrics endpoint does. */
  authenticateClients(options?: ExplainedUse): Use;
  evict(options?: NamedUse): Use;
  exec(options?: NamedUse): Use;
  readLogs(options?: NamedUse): Use;
  getUrl(urls: string | readonly string[], options?: ExplainedUse): Use;
  /** Exactly these verbs at the stated scope, on anything: the escape hatch. */
  raw(target: ResourceRef | { readonly urls: readonly string[] }, options: RawUse): Use;
}

function onResource(does: Behaviour): (resource: ResourceRef, options?: ExplainedUse) => Use {
  return (resource, options) => {
    // The authorizer sees no name in these requests.
    const name = does === 'create' || does === 'deleteCollection' ? undefined : objectNameOf(resource);
    return { does, resource: resourceNameOf(resource), ...(name && { names: [name] }), ...options };
  };
}

export const use: Behaviours = {
  get: onResource('get'),
  list: onResource('list'),
  watch: onResource('watch'),
  create: onResource('create'),
  update: onResource('update'),
  patch: onResource('patch'),
  delete: onResource('delete'),
  deleteCollection: onResource('deleteCollection'),
  apply: onResource('apply'),
  createOrUpdate: onResource('createOrUpdate'),
  updateStatus: onResource('updateStatus'),
  patchStatus: onResource('patchStatus'),
  createWithStatus: onResource('createWithStatus'),
  scale: onResource('scale'),
  setOwner: (child, options) => ({
    does: 'setOwner',
    resource: resourceNameOf(child),
    ...options,
    owner: options?.owner && resourceNameOf(options.owner),
  }),
  electLeader: (lease, options) => ({ does: 'electLeader', names: [lease ?? []].flat(), ...options }),
  recordEvents: ({ about, ...options } = {}) => ({
    does: 'recordEvents',
    ...(about && { about: resourceNameOf(about) }),
    ...options,
  }),
  authenticateClients: (options) => ({ does: 'authenticateClients', ...options }),
  evict: (options) => ({ does: 'evict', ...options }),
  exec: (options) => ({ does: 'exec', ...options }),
  readLogs: (options) => ({ does: 'readLogs', ...options }),
  getUrl: (urls, options) => ({ does: 'getUrl', urls: [urls ?? []].flat(), ...options }),
  raw: (target, options) =>
    typeof target === 'object' && 'urls' in target
      ? { does: 'raw', urls: target.urls, ...options }
      : onResource('raw')(target, options),
};
