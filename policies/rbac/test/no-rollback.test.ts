import { testRule } from '@keelson/engine';
import { noRollback } from '../src/rules/no-rollback';
import { binding, documents, granted, role, rule, usageOf } from './manifests';

testRule(noRollback, {
  valid: [
    { name: 'a create with no status write', yaml: granted(rule('pods', 'create')) },
    {
      name: 'a delete from another role',
      yaml: documents(
        role('r', 'demo', rule('pods', 'create'), rule('pods/status', 'patch')),
        binding('Role', 'r', 'demo'),
        role('c', undefined, rule('pods', 'delete')),
        binding('ClusterRole', 'c'),
      ),
    },
    {
      name: 'an account that the usage file speaks for',
      yaml: granted(rule('pods', 'create'), rule('pods/status', 'patch')),
      usage: usageOf({ does: 'create', resource: 'pods' }),
    },
  ],
  invalid: [
    {
      name: 'a status patch with no delete',
      yaml: granted(rule('pods', 'create'), rule('pods/status', 'patch')),
      expect: [{ message: 'noDelete', path: 'rules[0].resources[0]', mentions: ['demo/app'] }],
    },
  ],
});
