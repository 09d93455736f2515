// Effective permissions, worked out from plain data. It shares no code with the importer or the authorizer.

export interface PlainRule {
  readonly apiGroups?: readonly string[];
  readonly resources?: readonly string[];
  readonly resourceNames?: readonly string[];
  readonly nonResourceURLs?: readonly string[];
  readonly verbs?: readonly string[];
}

export interface Permission {
  readonly account: string;
  /** Undefined: across the cluster. */
  readonly namespace?: string;
  readonly verb: string;
  readonly group?: string;
  readonly resource?: string;
  readonly name?: string;
  readonly url?: string;
}

export function permissionsOf(
  account: string,
  namespace: string | undefined,
  rules: readonly PlainRule[],
): Permission[] {
  const found: Permission[] = [];
  for (const { verbs, apiGroups, resources, resourceNames, nonResourceURLs } of rules) {
    for (const verb of verbs ?? []) {
      if (namespace === undefined) for (const url of nonResourceURLs ?? []) found.push({ account, verb, url });
      for (const group of apiGroups ?? [])
        for (const resource of resources ?? [])
          for (const name of resourceNames?.length ? resourceNames : [undefined])
            found.push({ account, namespace, verb, group, resource, name });
    }
  }
  return found;
}

/** Those of `wanted` that nothing in `held` is as wide as. */
export function beyond(wanted: readonly Permission[], held: readonly Permission[]): Permission[] {
  const identical = new Set(held.map((permission) => JSON.stringify(permission)));
  return wanted.filter((one) => !identical.has(JSON.stringify(one)) && !held.some((other) => isAsWide(other, one)));
}

function isAsWide(wide: Permission, narrow: Permission): boolean {
  if (wide.account !== narrow.account || !['*', narrow.verb].includes(wide.verb)) return false;
  if (wide.url !== undefined || narrow.url !== undefined) {
    if (wide.url === undefined || narrow.url === undefined) return false;
    return wide.url.endsWith('*') ? narrow.url.startsWith(wide.url.replace(/\*+$/, '')) : wide.url === narrow.url;
  }
  return (
    [undefined, narrow.namespace].includes(wide.namespace) &&
    ['*', narrow.group].includes(wide.group) &&
    ['*', narrow.resource, narrow.resource?.replace(/^[^/]*\//, '*/')].includes(wide.resource) &&
    [undefined, narrow.name].includes(wide.name)
  );
}
