import { testRule } from '@keelson/engine';
import { duplicateObject } from '../src/rules/duplicate-object';

const object = (metadata: string, kind = 'ConfigMap', apiVersion = 'v1'): string =>
  `---\napiVersion: ${apiVersion}\nkind: ${kind}\nmetadata: { ${metadata} }\n`;
const scaler = (version: string): string => object('name: a', 'HorizontalPodAutoscaler', `autoscaling/${version}`);

testRule(duplicateObject, {
  valid: [
    { name: 'two namespaces', yaml: object('name: a') + object('name: a, namespace: b') },
    { name: 'two groups', yaml: object('name: a', 'Service') + object('name: a', 'Service', 'serving.knative.dev/v1') },
    { name: 'generated names', yaml: object('generateName: a-').repeat(2) },
  ],
  invalid: [
    {
      name: 'two files, one leaving the namespace out',
      yaml: { 'a.yaml': object('name: a'), 'b.yaml': object('name: a, namespace: default') },
      expect: [{ message: 'repeated', severity: 'warning', mentions: ['a.yaml:4', 'b.yaml:4'] }],
    },
    {
      name: 'two API versions',
      yaml: scaler('v1') + scaler('v2'),
      expect: [{ message: 'repeated', line: 8, mentions: ['autoscaling/v1 and autoscaling/v2'] }],
    },
    {
      name: 'a cluster-scoped object with a stray namespace',
      yaml: object('name: a', 'Namespace') + object('name: a, namespace: b', 'Namespace'),
      expect: [{ message: 'repeated' }],
    },
  ],
});
