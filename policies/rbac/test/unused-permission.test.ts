import { testRule } from '@keelson/engine';
import { unusedPermission } from '../src/rules/unused-permission';
import { account, binding, csv, documents, granted, rule, usageOf } from './manifests';

testRule(unusedPermission, {
  valid: [
    { name: 'anything, with no usage file', yaml: granted(rule('pods', 'delete')) },
    {
      name: 'a built-in role',
      yaml: documents(account, binding('ClusterRole', 'view')),
      usage: usageOf({ does: 'get', resource: 'pods' }),
    },
    {
      name: 'get of its own Namespace',
      yaml: granted(rule('namespaces', 'get')),
      usage: usageOf({ does: 'get', resource: 'namespaces', names: ['demo'] }),
    },
    {
      name: 'permissions that follow the install',
      yaml: csv('AllNamespaces', rule('pods', 'get')),
      usage: usageOf({ does: 'get', resource: 'pods', scope: 'watched' }),
    },
  ],
  invalid: [
    {
      name: 'a spare verb',
      yaml: granted(rule('pods', 'get', 'delete')),
      usage: usageOf({ does: 'get', resource: 'pods' }),
      expect: [{ message: 'unused', path: 'rules[0]', mentions: ['may delete pods,'] }],
    },
    {
      name: 'a grant in a namespace where it is not needed',
      yaml: granted(rule('pods', 'get')),
      usage: usageOf({ does: 'get', resource: 'pods', scope: ['other'] }),
      expect: [{ message: 'unused' }],
    },
  ],
});
