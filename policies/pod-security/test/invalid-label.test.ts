import { testRule } from '@keelson/engine';
import { invalidLabel } from '../src/rules/invalid-label';

function namespace(label: string): string {
  return `apiVersion: v1\nkind: Namespace\nmetadata: { name: demo, labels: { pod-security.kubernetes.io/${label} } }`;
}

testRule(invalidLabel, {
  valid: [
    { name: 'latest', yaml: namespace('warn-version: latest') },
    { name: 'a version yet to come', yaml: namespace('enforce-version: v1.99') },
  ],
  invalid: [
    {
      name: 'a misspelt level',
      yaml: namespace('audit: restrictd'),
      expect: [{ message: 'level', mentions: ['did you mean "restricted"'] }],
    },
    { name: 'a null level', yaml: namespace('warn: null'), expect: [{ message: 'level' }] },
    { name: 'a null version', yaml: namespace('warn-version: null'), expect: [{ message: 'version' }] },
    { name: 'a patch version', yaml: namespace('enforce-version: v1.30.2'), expect: [{ message: 'version' }] },
  ],
});
