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

export const ruleIn = (group: string, resource: string, ...verbs: string[]) => ({
  ...rule(resource, ...verbs),
  apiGroups: [group],
});

/** `account`, holding these rules in its namespace. */
export const granted = (...rules: object[]) =>
  documents(account, role('r', 'demo', ...rules), binding('Role', 'r', 'demo'));

export const grantedEverywhere = (...rules: object[]) =>
  documents(account, role('r', undefined, ...rules), binding('ClusterRole', 'r'));

/** A CSV with one install mode, whose `permissions` give `account` these rules. */
export function csv(mode: string, ...rules: object[]) {
  return documents({
    apiVersion: 'operators.coreos.com/v1alpha1',
    kind: 'ClusterServiceVersion',
    metadata: { name: 'app.v1', namespace: 'demo' },
    spec: {
      installModes: [{ type: mode, supported: true }],
      install: { spec: { permissions: [{ serviceAccountName: 'app', rules }] } },
    },
  });
}

export const usageOf = (...uses: object[]) =>
  JSON.stringify({ usage: 1, accounts: [{ serviceAccount: 'demo/app', uses }] });
