import { testRule } from '@keelson/engine';
import { unknownRole } from '../src/rules/unknown-role';
import { binding, documents, role } from './manifests';

testRule(unknownRole, {
  valid: [
    { name: 'a Role beside its binding', yaml: documents(role('r', 'demo'), binding('Role', 'r', 'demo')) },
    { name: 'a built-in ClusterRole', yaml: documents(binding('ClusterRole', 'view', 'demo')) },
    {
      name: 'a built-in Role',
      yaml: documents(binding('Role', 'extension-apiserver-authentication-reader', 'kube-system')),
    },
    {
      name: "OpenShift's own roles",
      yaml: documents(
        binding('ClusterRole', 'system:openshift:scc:privileged'),
        binding('ClusterRole', 'cluster-reader'),
      ),
      target: 'openshift@4.18',
    },
    {
      name: "the role of one of OpenShift's controllers, as unchecked",
      yaml: documents(binding('ClusterRole', 'system:openshift:controller:build-controller')),
      target: 'openshift@4.18',
      unchecked: 1,
    },
  ],
  invalid: [
    {
      name: 'the role of an SCC that comes with a later release',
      yaml: documents(binding('ClusterRole', 'system:openshift:scc:restricted-v3')),
      target: 'openshift@4.18',
      expect: [{ message: 'unknown', severity: 'error' }],
    },
    {
      name: 'a built-in role without its prefix',
      yaml: documents(binding('ClusterRole', 'auth-delegator')),
      target: 'openshift@4.18',
      expect: [{ message: 'unknown', path: 'roleRef.name', severity: 'error', mentions: ['"system:auth-delegator"'] }],
    },
    {
      name: 'a misspelt role',
      yaml: documents(role('manager', 'demo'), binding('Role', 'manger', 'demo')),
      expect: [{ message: 'unknown', mentions: ['did you mean "manager"'] }],
    },
    {
      name: 'a Role of another namespace',
      yaml: documents(role('r', 'other'), binding('Role', 'r', 'demo')),
      expect: [{ message: 'unknown', mentions: ['in namespace demo'] }],
    },
    {
      name: "one of OpenShift's roles on Kubernetes",
      yaml: documents(binding('ClusterRole', 'cluster-reader')),
      expect: [{ message: 'unknown' }],
    },
    {
      name: 'a ClusterRole called a Role',
      yaml: documents(binding('Role', 'view', 'demo')),
      expect: [{ message: 'otherKind', path: 'roleRef.kind' }],
    },
    {
      name: 'a ClusterRoleBinding to a Role',
      yaml: documents(role('r', 'demo'), binding('Role', 'r')),
      expect: [{ message: 'badKind', path: 'roleRef.kind' }],
    },
  ],
});
