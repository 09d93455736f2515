import { testRule } from '@keelson/engine';
import { catalogText, FIRST, ONE_RELEASE, SECOND, TWO_RELEASES } from '../src/catalog/examples';
import { catalogDanglingReference } from '../src/rules/catalog-dangling-reference';

const [declaration = '', channel = '', bundle = ''] = ONE_RELEASE.split('---\n');

testRule(catalogDanglingReference, {
  valid: [
    { name: 'replacing a bundle that is gone', yaml: catalogText([SECOND], ['1.1.0']) },
    {
      name: 'YAML and a JSON stream in several folders',
      yaml: {
        'demo/bundles/1.yaml': bundle,
        'demo/index.json':
          '{"schema":"olm.package","name":"demo","defaultChannel":"stable"}\n' +
          '{"schema":"olm.channel","package":"demo","name":"stable","entries":[{"name":"demo.v1.0.0"}]}\n',
      },
    },
  ],
  invalid: [
    { name: 'an undeclared package', yaml: `${channel}---\n${bundle}`, expect: [{ message: 'noPackage', line: 2 }] },
    { name: 'a package with no channel', yaml: declaration, expect: [{ message: 'absent', line: 3 }] },
    {
      name: 'a misspelt default channel',
      yaml: ONE_RELEASE.replace('defaultChannel: stable', 'defaultChannel: stabel'),
      expect: [{ message: 'absent', mentions: ['did you mean "stable"'] }],
    },
    {
      name: 'a bundle in no channel',
      yaml: catalogText([FIRST], ['1.0.0', '1.1.0']),
      expect: [{ message: 'unlisted' }],
    },
    {
      name: 'a bundle that only another catalog has',
      yaml: { 'a/catalog.yaml': TWO_RELEASES, 'b/catalog.yaml': catalogText([FIRST, SECOND], ['1.0.0']) },
      expect: [{ message: 'absent', mentions: ['bundle "demo.v1.1.0"'] }],
    },
    {
      name: 'deprecating what is not there',
      yaml: `${ONE_RELEASE}---
schema: olm.deprecations
package: demo
entries: [{ reference: { schema: olm.channel, name: alpha }, message: gone }]`,
      expect: [{ message: 'absent', mentions: ['channel "alpha"'] }],
    },
  ],
});
