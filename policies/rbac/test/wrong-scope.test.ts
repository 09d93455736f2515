import { testRule } from '@keelson/engine';
import { wrongScope } from '../src/rules/wrong-scope';
import { binding, csv, documents, granted, role, rule, ruleIn } from './manifests';

testRule(wrongScope, {
  valid: [
    {
      name: 'use of an SCC',
      yaml: granted(ruleIn('security.openshift.io', 'securitycontextconstraints', 'use')),
      target: 'openshift@4.18',
    },
    { name: 'get of its own Namespace', yaml: granted(rule('namespaces', 'get')) },
    { name: 'bind of a ClusterRole', yaml: granted(ruleIn('rbac.authorization.k8s.io', 'clusterroles', 'bind')) },
    { name: 'permissions under AllNamespaces', yaml: csv('AllNamespaces', rule('nodes', 'list')) },
    { name: 'an unbound ClusterRole', yaml: documents(role('r', undefined, rule('nodes', 'list'))) },
    {
      name: 'a ClusterRole that an aggregate also grants across the cluster',
      yaml: documents(
        {
          ...role('r', undefined, rule('nodes', 'list')),
          metadata: { name: 'r', labels: { 'rbac.authorization.k8s.io/aggregate-to-view': 'true' } },
        },
        binding('ClusterRole', 'r', 'demo'),
        binding('ClusterRole', 'view'),
      ),
    },
  ],
  invalid: [
    {
      name: 'list of namespaces',
      yaml: granted(rule('namespaces', 'get', 'list')),
      expect: [{ message: 'resource', severity: 'warning', mentions: ['grant list on'] }],
    },
    {
      name: 'a ClusterRole that only a RoleBinding binds',
      yaml: documents(
        role('r', undefined, rule('nodes', 'list'), { nonResourceURLs: ['/x'], verbs: ['get'] }),
        binding('ClusterRole', 'r', 'demo'),
      ),
      expect: [{ message: 'resource' }, { message: 'url', severity: 'warning' }],
    },
    {
      name: 'a URL in a Role',
      yaml: granted({ nonResourceURLs: ['/x'], verbs: ['get'] }),
      expect: [{ message: 'urlInRole', severity: 'error' }],
    },
    {
      name: 'permissions under OwnNamespace',
      yaml: csv('OwnNamespace', rule('nodes', 'list')),
      expect: [{ message: 'resource', mentions: ['clusterPermissions'] }],
    },
  ],
});
