const RBAC = 'rbac.authorization.k8s.io';

export const documents = (...objects: object[]) => objects.map((object) => JSON.stringify(object)).join('\n');

export const account = { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'app', namespace: 'demo' } };

export const rule = (resource: string, ...verbs: string[]) => ({ apiGroups: [''], resources: [resource], verbs });

/** A Role, or with no namespace a ClusterRole. */
export function role(name: string, namespace: string | undefined, ...rules: object[]) {
  return { apiVersion: `${RBAC}/v1`, kind: namespace ? 'Role' : 'ClusterRole', metadata: { name, namespace }, rules };
}

/** Binds `account`, in a namespace or across the cluster. */
export function binding(kind: string, name: string, namespace?: string) {
  return {
    apiVersion: `${RBAC}/v1`,
    kind: namespace ? 'RoleBinding' : 'ClusterRoleBinding',
    metadata: { name: 'app', namespace },
    roleRef: { apiGroup: RBAC, kind, name },
    subjects: [{ kind: 'ServiceAccount', ...account.metadata }],
  };
}
