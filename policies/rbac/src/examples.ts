/** An account that is bound to a role with these rules. */
export function boundRole(kind: 'Role' | 'ClusterRole', ...rules: string[]): string {
  const metadata = `{ name: manager${kind === 'Role' ? ', namespace: demo' : ''} }`;
  return `apiVersion: v1
kind: ServiceAccount
metadata: { name: manager, namespace: demo }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ${kind}
metadata: ${metadata}
rules:
${rules.map((rule) => `  - { ${rule} }`).join('\n')}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ${kind}Binding
metadata: ${metadata}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ${kind}, name: manager }
subjects:
  - { kind: ServiceAccount, name: manager, namespace: demo }
`;
}
