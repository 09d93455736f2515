import type { KubeObject } from './manifest';

const RBAC = 'rbac.authorization.k8s.io';

/** The N of the OpenShift 4.N from which each SCC has its role. `hostmount` has a role and no SCC. */
const SCC_ROLES: Readonly<Record<string, number>> = {
  anyuid: 0,
  hostaccess: 0,
  hostmount: 0,
  'hostmount-anyuid': 0,
  'hostmount-anyuid-v2': 17,
  hostnetwork: 0,
  'hostnetwork-v2': 0,
  'nested-container': 20,
  nonroot: 0,
  'nonroot-v2': 0,
  privileged: 0,
  restricted: 0,
  'restricted-v2': 0,
  'restricted-v3': 20,
};
const SCCS_FOR_EVERYONE = ['restricted-v2', 'restricted-v3'];

/** The roles and bindings that OpenShift 4.`release` adds to those of Kubernetes. */
export function openShiftRbac(release: number): KubeObject[] {
  return Object.entries(SCC_ROLES)
    .filter(([, since]) => since <= release)
    .flatMap(([scc]) => {
      const metadata = { name: `system:openshift:scc:${scc}` };
      const rules = [
        { apiGroups: ['security.openshift.io'], resources: ['securitycontextconstraints'], resourceNames: [scc], verbs: ['use'] },
      ];
      const role = { apiVersion: `${RBAC}/v1`, kind: 'ClusterRole', metadata, rules };
      const binding = {
        apiVersion: `${RBAC}/v1`,
        kind: 'ClusterRoleBinding',
        metadata,
        roleRef: { apiGroup: RBAC, kind: 'ClusterRole', ...metadata },
        subjects: [{ apiGroup: RBAC, kind: 'Group', name: 'system:authenticated' }],
      };
      return SCCS_FOR_EVERYONE.includes(scc) ? [role, binding] : [role];
    });
}
