import { type Account, type PolicyRule, RBAC_GROUP } from '@keelson/access';
import type { KubeObject } from '@keelson/kube';
import type { Construct } from 'constructs';
import { addWholeObject } from '../objects';

const RBAC_API = `${RBAC_GROUP}/v1`;

interface RoleRef {
  readonly kind: string;
  readonly name: string;
}

/** Away from home an account's namespace is part of the name, since every operator has a `manager`. */
export function roleName(account: Account, namespace: string | undefined): string {
  return namespace === account.namespace ? account.name : `${account.namespace}:${account.name}`;
}

function derivedRole(account: Account, namespace: string | undefined): RoleRef {
  return { kind: namespace === undefined ? 'ClusterRole' : 'Role', name: roleName(account, namespace) };
}

/** An account's role in `namespace`, or else across the cluster. */
export function roleObject(
  account: Account,
  namespace: string | undefined,
  rules: readonly PolicyRule[] | (() => readonly PolicyRule[]),
): KubeObject {
  const { kind, name } = derivedRole(account, namespace);
  return { apiVersion: RBAC_API, kind, metadata: { name, namespace }, rules };
}

export function bindingObject(
  account: Account,
  namespace: string | undefined,
  role: RoleRef = derivedRole(account, namespace),
  name = role.name,
): KubeObject {
  return {
    apiVersion: RBAC_API,
    kind: namespace === undefined ? 'ClusterRoleBinding' : 'RoleBinding',
    metadata: { name, namespace },
    roleRef: { apiGroup: RBAC_GROUP, ...role },
    subjects: [{ kind: 'ServiceAccount', name: account.name, namespace: account.namespace }],
  };
}

export function addRole(
  scope: Construct,
  account: Account,
  namespace: string | undefined,
  rules: () => readonly PolicyRule[],
): void {
  addWholeObject(scope, 'Role', roleObject(account, namespace, rules));
  addWholeObject(scope, 'Binding', bindingObject(account, namespace));
}

export function bindBuiltInRole(
  scope: Construct,
  account: Account,
  namespace: string | undefined,
  role: RoleRef,
): void {
  const name = `${roleName(account, namespace)}:${role.name}`;
  addWholeObject(scope, 'Binding', bindingObject(account, namespace, role, name));
}
