import { check, type ExternalObject, readTexts, testRule } from '@keelson/engine';
import { groupText } from '../src/operator-groups';
import { missingOperatorGroup } from '../src/rules/missing-operator-group';

const namespace = 'apiVersion: v1\nkind: Namespace\nmetadata: { name: demo }\n---\n';
const object = (kind: string, metadata = '') =>
  `apiVersion: operators.coreos.com/v1alpha1\nkind: ${kind}\nmetadata: { name: a, namespace: demo, ${metadata} }\n`;
const csv = (metadata = '') => namespace + object('ClusterServiceVersion', metadata);
const subscribed = namespace + object('Subscription');

testRule(missingOperatorGroup, {
  valid: [
    { name: "somebody else's namespace", yaml: object('Subscription') },
    { name: 'the global namespace', yaml: subscribed.replaceAll('demo', 'openshift-operators') },
    { name: 'a CSV that is not live', yaml: csv() },
    { name: 'a copied CSV', yaml: csv('uid: u, labels: { olm.copiedFrom: operators }') },
    { name: 'a live CSV that has joined a group', yaml: csv('uid: u, annotations: { olm.operatorGroup: demo }') },
    {
      name: 'a bundle and its prerequisites',
      yaml: {
        'bundle/bundle.Dockerfile': '',
        'bundle/manifests/a.yaml': object('ClusterServiceVersion', 'uid: u'),
        'prerequisites/namespace.yaml': namespace,
      },
    },
  ],
  invalid: [
    {
      name: 'a group in another namespace only',
      yaml: `${subscribed}---\n${groupText('a').replace('demo', 'other')}`,
      expect: [{ message: 'none', severity: 'error' }],
    },
    { name: 'a live CSV', yaml: csv('uid: u'), expect: [{ message: 'none', severity: 'warning' }] },
    {
      name: 'a live Subscription',
      yaml: namespace + object('Subscription', 'uid: u'),
      expect: [{ message: 'none', severity: 'warning' }],
    },
  ],
});

test.each<[ExternalObject, number]>([
  [{ kind: 'OperatorGroup', name: 'theirs', namespace: 'demo' }, 0],
  [{ kind: 'OperatorGroup', name: 'team-*' }, 0],
  [{ kind: 'OperatorGroup', name: '*', namespace: 'other' }, 1],
  [{ kind: 'Secret', name: '*' }, 1],
])('with %j declared external, it finds %i', (external, count) => {
  const input = readTexts([{ path: 'a.yaml', content: subscribed }]);
  expect(check(input, { rules: [missingOperatorGroup], external: [external] }).findings).toHaveLength(count);
});
