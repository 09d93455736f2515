import { testRule } from '@keelson/engine';
import { unknownSubject } from '../src/rules/unknown-subject';
import { account, binding, csv, documents } from './manifests';

testRule(unknownSubject, {
  valid: [
    {
      name: 'an account that takes its namespace from kubectl, as unchecked',
      yaml: documents({ ...account, metadata: { name: 'app' } }, binding('ClusterRole', 'view')),
      unchecked: 1,
    },
    {
      name: 'an account of a namespace that the input does not manage, as unchecked',
      yaml: documents(binding('ClusterRole', 'view')),
      unchecked: 1,
    },
    {
      name: 'the default account and a group',
      yaml: documents(account, {
        ...binding('ClusterRole', 'view', 'demo'),
        subjects: [
          { kind: 'ServiceAccount', name: 'default' },
          { kind: 'Group', name: 'devs' },
        ],
      }),
      unchecked: 0,
    },
    {
      name: 'an account that OLM creates',
      yaml: [csv('OwnNamespace'), documents(binding('ClusterRole', 'view'))].join('\n'),
      unchecked: 0,
    },
  ],
  invalid: [
    {
      name: 'an account of another namespace',
      yaml: documents({ ...account, metadata: { name: 'app', namespace: 'other' } }, binding('ClusterRole', 'view')),
      expect: [{ message: 'unknown', severity: 'warning', mentions: ['in namespace other'] }],
    },
    {
      name: 'no namespace in a ClusterRoleBinding',
      yaml: documents({ ...binding('ClusterRole', 'view'), subjects: [{ kind: 'ServiceAccount', name: 'app' }] }),
      expect: [{ message: 'noNamespace', severity: 'error' }],
    },
  ],
});
