import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export const OBJECTS_PER_INSTALL = 8;

/** Writes one file for each of `count` operators, and returns the folder. */
export function writeInstalls(scratch: string, count: number): string {
  const folder = join(scratch, `installs-${count}`);
  mkdirSync(folder);
  for (let i = 0; i < count; i++) writeFileSync(join(folder, `operator-${i}.yaml`), install(i));
  return folder;
}

/** An ordinary operator in its own namespace. One in four has a wildcard, and one in five runs as its image says. */
export function install(i: number): string {
  const name = `op-${i}`;
  const metadata = `metadata:\n  name: ${name}\n  namespace: ${name}`;
  const subjects = `subjects:\n  - kind: ServiceAccount\n    name: ${name}\n    namespace: ${name}`;
  const roleRef = (kind: string): string =>
    `roleRef:\n  apiGroup: rbac.authorization.k8s.io\n  kind: ${kind}\n  name: ${name}`;
  return `apiVersion: v1
kind: Namespace
metadata:
  name: ${name}
  labels:
    pod-security.kubernetes.io/warn: restricted
---
apiVersion: v1
kind: ServiceAccount
${metadata}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: ${name}
rules:
  - apiGroups: [""]
    resources: [nodes]
    verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: ${name}
${roleRef('ClusterRole')}
${subjects}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
${metadata}
rules:
  # Leader election.
  - apiGroups:
      - coordination.k8s.io
    resources:
      - leases
    verbs: ${i % 4 === 3 ? '["*"]' : '[get, create, update]'}
  - apiGroups: [""]
    resources: [configmaps, events]
    verbs: [create, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
${metadata}
${roleRef('Role')}
${subjects}
---
apiVersion: v1
kind: Service
${metadata}
spec:
  selector:
    app: ${name}
  ports:
    - name: metrics
      port: 8443
      targetPort: metrics
---
apiVersion: apps/v1
kind: Deployment
${metadata}
spec:
  replicas: 1
  selector:
    matchLabels:
      app: ${name}
  template:
    metadata:
      labels:
        app: ${name}
    spec:
      serviceAccountName: ${name}
      securityContext:${i % 5 === 4 ? '' : '\n        runAsNonRoot: true'}
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: manager
          image: registry.example.com/${name}:v1.${i % 20}.0
          args:
            - --leader-elect
          ports:
            - name: metrics
              containerPort: 8443
          resources:
            requests:
              cpu: 10m
              memory: 64Mi
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
`;
}
