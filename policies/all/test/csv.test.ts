import { check, readTexts } from '@keelson/engine';
import { parseTarget } from '@keelson/kube';
import { builtInRules } from '../src';

const CSV = `apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  name: op
  namespace: demo
  annotations: { openshift.io/required-scc: restricted-v2 }
spec:
  displayName: Op
  webhookdefinitions:
    - { type: ConversionWebhook, generateName: c.example.com, deploymentName: op, sideEffects: None, admissionReviewVersions: [v1] }
    - type: ValidatingAdmissionWebhook
      generateName: v.example.com
      deploymentName: op
      sideEffects: None
      admissionReviewVersions: [v1]
      timeoutSeconds: 10
  install:
    strategy: deployment
    spec:
      permissions:
        - serviceAccountName: op
          rules: [{ apiGroups: [''], resources: [secrets], verbs: [list] }]
      deployments:
        - name: op
          spec:
            selector: { matchLabels: { app: op } }
            template:
              metadata: { labels: { app: op } }
              spec:
                serviceAccountName: op
                securityContext: { runAsNonRoot: true, seccompProfile: { type: RuntimeDefault } }
                containers:
                  - name: op
                    image: example.com/op:1
                    securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: [ALL] } }
                    volumeMounts: [{ name: webhook-cert, mountPath: /certs }]
`;

function findingsOf(content: string): string[] {
  const rules = builtInRules.filter(({ id }) => !id.startsWith('olm/'));
  const report = check(readTexts([{ path: 'in.yaml', content }]), { rules, target: parseTarget('openshift@4.18') });
  expect(report.problems).toEqual([]);
  return report.findings.map(({ rule, line }) => `${rule} ${content.split('\n')[line - 1]?.trim().split(':')[0]}`);
}

test("a CSV may mount OLM's certificate, and is not blamed for OLM's objects", () => {
  expect(findingsOf(CSV)).toEqual([]);
});

test.each([
  ['timeoutSeconds: 10', 'timeoutSeconds: 60', 'schema/invalid timeoutSeconds'],
  ['timeoutSeconds: 10', 'containerPort: 8443\n      targetPort: 70000', 'schema/invalid targetPort'],
  ['required-scc:', 'required-sc:', 'annotations/ignored annotations'],
  ['restricted-v2', 'privileged', 'scc/no-match annotations'],
])('with %j changed to %j, the fault is reported once, where it is written', (good, bad, finding) => {
  expect(findingsOf(CSV.replace(good, bad))).toEqual([finding]);
});

test('an OperatorGroup in its namespace decides how far the permissions reach', () => {
  const group = (namespace: string): string =>
    `${CSV}---\napiVersion: operators.coreos.com/v1\nkind: OperatorGroup\nmetadata: { name: all, namespace: ${namespace} }`;
  expect(findingsOf(group('demo'))).toEqual(['rbac/escalation-path rules']);
  expect(findingsOf(group('other'))).toEqual([]);
});

describe('a live workload', () => {
  const workload = (kind: string, pod: string, owner = '', replicas = 1): string => `---
apiVersion: apps/v1
kind: ${kind}
metadata:
  name: op
  namespace: demo
  uid: ${kind}
  ownerReferences: [${owner && `{ apiVersion: apps/v1, kind: ${owner}, name: op, uid: ${owner}, controller: true }`}]
spec:
  replicas: ${replicas}
  selector: { matchLabels: { app: op } }
  template: { metadata: { labels: { app: op } }, spec: { ${pod} containers: [{ name: op, image: a }] } }
`;
  const blamed = (content: string): unknown[] => {
    const rules = builtInRules.filter(({ id }) => id === 'pod-security/host-namespaces');
    const report = check(readTexts([{ path: 'in.yaml', content }]), { rules, podSecurity: { level: 'baseline' } });
    return report.findings.map(({ object }) => object?.kind);
  };
  const BAD = 'hostPID: true,';

  test.each([
    [
      "repeats its owner's fault",
      workload('Deployment', BAD) + workload('ReplicaSet', BAD, 'Deployment'),
      ['Deployment'],
    ],
    ['has a fault of its own', workload('Deployment', '') + workload('ReplicaSet', BAD, 'Deployment'), ['ReplicaSet']],
    ['lags behind its CSV', CSV + workload('Deployment', BAD, 'ClusterServiceVersion'), ['Deployment']],
    ['is retired', workload('Deployment', '') + workload('ReplicaSet', BAD, 'Deployment', 0), []],
    ['owns itself', workload('Deployment', BAD, 'Deployment'), ['Deployment']],
  ])('that %s', (_, content, kinds) => {
    expect(blamed(content)).toEqual(kinds);
  });
});
