import { testRule } from '@keelson/engine';
import { wildcard } from '../src/rules/wildcard';
import { granted, grantedEverywhere, rule, ruleIn, usageOf } from './manifests';

testRule(wildcard, {
  valid: [
    { name: 'a URL prefix', yaml: grantedEverywhere({ nonResourceURLs: ['/healthz/*'], verbs: ['get'] }) },
    {
      name: 'a wildcard that is declared with a reason',
      yaml: granted(rule('pods', '*')),
      usage: usageOf({ does: 'raw', resource: 'pods', verbs: ['*'], why: 'runs plugins' }),
    },
  ],
  invalid: [
    {
      name: 'several wildcards, once',
      yaml: granted(ruleIn('*', '*', '*')),
      expect: [{ message: 'wildcard', path: 'rules[0].apiGroups[0]', mentions: ['resources and verbs'] }],
    },
    {
      name: 'a wildcard wider than the declaration',
      yaml: granted(rule('pods', '*')),
      usage: usageOf({ does: 'get', resource: 'pods', why: 'reads' }),
      expect: [{ message: 'wildcard' }],
    },
    {
      name: 'a star as a name',
      yaml: granted({ ...rule('pods', 'get'), resourceNames: ['*'] }),
      expect: [{ message: 'literalName' }],
    },
  ],
});
