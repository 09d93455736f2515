import { type Account, type PolicyRule, RBAC_GROUP } from '@keelson/access';
import type { Construct } from 'constructs';
import { addObject } from '../objects';

const RBAC_API = `${RBAC_GROUP}/v1`;

/** Away from home an account's namespace is part of the name, since every operator has a `manager`. */
function roleName(account: Account, namespace: string | undefined): string {
  return namespace === account.namespace ? account.name : `${account.namespace}:${account.name}`;
}

/** A role and its binding, in `namespace` or else across the cluster. */
export function addRole(
  scope: Construct,
  account: Account,
  namespace: string | undefined,
  rules: () => readonly PolicyRule[],
): void {
  const kind = namespace === undefined ? 'ClusterRole' : 'Role';
  const name = roleName(account, namespace);
  addObject(scope, 'Role', { apiVersion: RBAC_API, kind, name, namespace, body: { rules } });
  addBinding(scope, name, account, namespace, { kind, name });
}

export function bindClusterRole(scope: Construct, account: Account, namespace: string | undefined, role: string): void {
  addBinding(scope, `${roleName(account, namespace)}:${role}`, account, namespace, { kind: 'ClusterRole', name: role });
}

function addBinding(
  scope: Construct,
  name: string,
  account: Account,
  namespace: string | undefined,
  role: { kind: string; name: string },
): void {
  addObject(scope, 'Binding', {
    apiVersion: RBAC_API,
    kind: namespace === undefined ? 'ClusterRoleBinding' : 'RoleBinding',
    name,
    namespace,
    body: {
      roleRef: { apiGroup: RBAC_GROUP, ...role },
      subjects: [{ kind: 'ServiceAccount', name: account.name, namespace: account.namespace }],
    },
  });
}
