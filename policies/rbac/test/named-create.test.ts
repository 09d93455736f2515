import { testRule } from '@keelson/engine';
import { namedCreate } from '../src/rules/named-create';
import { csv, granted, rule } from './manifests';

testRule(namedCreate, {
  valid: [
    { name: 'a subresource', yaml: granted({ ...rule('serviceaccounts/token', 'create'), resourceNames: ['a'] }) },
    { name: 'a server-side apply', yaml: granted({ ...rule('secrets', 'create', 'patch'), resourceNames: ['a'] }) },
    {
      name: 'an unnamed create beside it',
      yaml: granted({ ...rule('secrets', 'create'), resourceNames: ['a'] }, rule('secrets', 'create')),
    },
  ],
  invalid: [
    {
      name: 'a named create in a CSV',
      yaml: csv('OwnNamespace', { ...rule('secrets', 'get', 'create'), resourceNames: ['a'] }),
      expect: [{ message: 'named', path: 'spec.install.spec.permissions[0].rules[0].verbs[1]' }],
    },
  ],
});
