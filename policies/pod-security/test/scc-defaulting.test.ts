import { check, readTexts } from '@keelson/engine';
import { parseTarget } from '@keelson/kube';
import { podSecurityRules } from '@keelson/policy-pod-security';

const NAMESPACE = 'openshift-operator-lifecycle-manager';
const FOUR = ['capabilities', 'privilege-escalation', 'run-as-non-root', 'seccomp'];

const useOf = (name: string) => ({
  apiGroups: ['security.openshift.io'],
  resources: ['securitycontextconstraints'],
  resourceNames: [name],
  verbs: ['use'],
});

/** The controls that a packageserver CSV breaks in a restricted namespace, by severity. */
function verdict(rules: object[], securityContext?: object, target = 'openshift@4.18') {
  const labels = { 'pod-security.kubernetes.io/enforce': 'restricted' };
  const pod = { serviceAccountName: 'olm', containers: [{ name: 'packageserver', securityContext }] };
  const install = {
    clusterPermissions: [{ serviceAccountName: 'olm', rules }],
    deployments: [{ name: 'packageserver', spec: { template: { spec: pod } } }],
  };
  const objects = [
    { apiVersion: 'v1', kind: 'Namespace', metadata: { name: NAMESPACE, labels } },
    {
      apiVersion: 'operators.coreos.com/v1alpha1',
      kind: 'ClusterServiceVersion',
      metadata: { name: 'packageserver', namespace: NAMESPACE },
      spec: { install: { spec: install } },
    },
  ];
  const input = readTexts([
    { path: 'live.yaml', content: objects.map((each) => JSON.stringify(each)).join('\n---\n') },
  ]);
  const { findings } = check(input, { rules: podSecurityRules, target: parseTarget(target) });
  const controls = (severity: string) =>
    findings
      .filter((finding) => finding.severity === severity && finding.rule !== 'pod-security/unexplained')
      .map(({ rule }) => rule.replace('pod-security/', ''))
      .sort();
  return { errors: controls('error'), warnings: controls('warning') };
}

test('an account that may use every SCC gets anyuid, which fills in nothing', () => {
  expect(verdict([{ apiGroups: ['*'], resources: ['*'], verbs: ['*'] }])).toEqual({ errors: FOUR, warnings: [] });
});

test('what restricted-v2 fills in is a warning', () => {
  expect(verdict([])).toEqual({ errors: [], warnings: FOUR });
});

test('nothing is filled in on Kubernetes', () => {
  expect(verdict([], undefined, 'kubernetes@1.34')).toEqual({ errors: FOUR, warnings: [] });
});

test('an SCC mends only what it has a default for', () => {
  expect(verdict([useOf('anyuid')], { runAsUser: 1000 })).toEqual({
    errors: ['capabilities', 'privilege-escalation', 'seccomp'],
    warnings: ['run-as-non-root'],
  });
});

test('a value that the pod sets is never filled in', () => {
  expect(verdict([], { runAsNonRoot: false }).errors).toEqual(['run-as-non-root']);
});

test('an SCC outside the input may fill in an omission, but cannot mend a value', () => {
  expect(verdict([useOf('theirs')], { privileged: true })).toEqual({ errors: ['privileged'], warnings: FOUR });
});
