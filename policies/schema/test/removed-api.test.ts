import { testRule } from '@keelson/engine';
import { removedApi } from '../src/rules/removed-api';

const object = (apiVersion: string, kind: string): string =>
  JSON.stringify({ apiVersion, kind, metadata: { name: 'a' } });
const flowSchema = object('flowcontrol.apiserver.k8s.io/v1beta3', 'FlowSchema');

testRule(removedApi, {
  valid: [{ name: 'a version that the target still serves', yaml: flowSchema, target: 'kubernetes@1.31' }],
  invalid: [
    {
      name: 'a version in the release that removed it',
      yaml: flowSchema,
      target: 'kubernetes@1.32',
      expect: [{ message: 'removed', path: 'apiVersion', mentions: ['1.32', 'use flowcontrol.apiserver.k8s.io/v1'] }],
    },
    {
      name: 'a kind that moved to another group',
      yaml: object('extensions/v1beta1', 'Ingress'),
      expect: [{ message: 'removed', mentions: ['1.22', 'networking.k8s.io/v1'] }],
    },
    {
      name: 'a kind with no successor',
      yaml: object('policy/v1beta1', 'PodSecurityPolicy'),
      expect: [{ message: 'removed', mentions: ['Pod Security admission'] }],
    },
  ],
});
