import { testRule } from '@keelson/engine';
import { catalogText, ONE_RELEASE } from '../src/catalog/examples';
import { catalogMalformed } from '../src/rules/catalog-malformed';

const withEntry = (fields: string) => catalogText([`{ name: demo.v1.0.0, ${fields} }`], ['1.0.0']);
const withProperty = (property: string) => `${ONE_RELEASE}  - ${property}\n`;
const deprecating = (entry: string) => `schema: olm.deprecations\npackage: demo\nentries: [${entry}]\n`;
const imageless = (text: string) => text.replace(/image: .*\n/, '');
const flags = (name: string, yaml: string, words: string) => ({
  name,
  yaml,
  expect: [{ message: 'value' as const, severity: 'error' as const, mentions: [words] }],
});

testRule(catalogMalformed, {
  valid: [
    { name: 'wildcards and alternatives', yaml: withEntry("skipRange: '>= 0.1.x <1.0.0-0 || 0.0.1'") },
    { name: 'a schema of its own', yaml: `${ONE_RELEASE}---\nschema: example.com/notes\n` },
    { name: 'inline objects for an image', yaml: imageless(withProperty('{ type: olm.bundle.object, value: {} }')) },
    { name: 'a deprecated package', yaml: deprecating('{ reference: { schema: olm.package }, message: gone }') },
    { name: 'a template of bare images', yaml: 'schema: olm.bundle\nimage: registry.example/demo:1\n' },
  ],
  invalid: [
    flags('no default channel', 'schema: olm.package\nname: demo\n', 'defaultChannel is missing'),
    flags('a document with no schema', `${ONE_RELEASE}---\nname: x\n`, 'schema is missing'),
    flags('a channel named by a number', ONE_RELEASE.replace('name: stable', 'name: 4.18'), 'name is 4.18'),
    flags("npm's range syntax", withEntry('skipRange: ^1.0.0'), 'entries[0].skipRange is "^1.0.0"'),
    flags('skips that are no list', withEntry('skips: demo.v0.9.0'), 'a list'),
    flags('an empty skip', withEntry("skips: ['']"), 'skips[0]'),
    flags('a bundle with no image', imageless(ONE_RELEASE), 'image is missing'),
    flags('a version with a v', ONE_RELEASE.replace('version: 1', 'version: v1'), '"v1.0.0"'),
    flags("another package's bundle", ONE_RELEASE.replace('packageName: demo', 'packageName: x'), '"demo"'),
    flags('a property with no value', withProperty('{ type: olm.constraint }'), 'value is missing'),
    flags('a silent deprecation', deprecating('{ reference: { schema: olm.package } }'), 'message'),
    flags(
      'a named package reference',
      deprecating('{ reference: { schema: olm.package, name: a }, message: m }'),
      'left out',
    ),
    {
      name: 'two package properties',
      yaml: withProperty('{ type: olm.package, value: { packageName: demo, version: 1.0.0 } }'),
      expect: [{ message: 'packageProperty', line: 15 }],
    },
    {
      name: 'a dependency that resolves nothing',
      yaml: withProperty('{ type: olm.package.required, value: { packageName: a, versionRange: latest } }'),
      expect: [{ message: 'value', severity: 'warning' }],
    },
    {
      name: 'a misspelt schema',
      yaml: ONE_RELEASE.replace('olm.channel', 'olm.chanel'),
      expect: [{ message: 'schema', severity: 'warning', line: 5 }],
    },
  ],
});
