import { testRule } from '@keelson/engine';
import { catalogText, FIRST, ONE_RELEASE, TWO_RELEASES } from '../src/catalog/examples';
import { catalogDuplicate } from '../src/rules/catalog-duplicate';

const [declaration = '', channel = '', bundle = ''] = ONE_RELEASE.split('---\n');
const split = (root: string) => ({
  [`${root}/demo/package.yaml`]: declaration,
  [`${root}/demo/channels/stable.yaml`]: channel,
  [`${root}/bundles/demo.yaml`]: bundle,
});
const gone = '{ reference: { schema: olm.package }, message: gone }';
const deprecating = (entries: string) => `---\nschema: olm.deprecations\npackage: demo\nentries: [${entries}]\n`;
const flags = (name: string, yaml: string | Record<string, string>, words: string) => ({
  name,
  yaml,
  expect: [{ message: 'repeated' as const, mentions: [words] }],
});

testRule(catalogDuplicate, {
  valid: [
    {
      name: 'a catalog for each release',
      yaml: { 'v4.17/catalog.yaml': ONE_RELEASE, 'v4.18/catalog.yaml': ONE_RELEASE },
    },
    { name: 'two catalogs, each over several folders', yaml: { ...split('v4.17'), ...split('v4.18') } },
    {
      name: 'two packages with the same channel',
      yaml: `${ONE_RELEASE}---\n${ONE_RELEASE.replaceAll('demo', 'other')}`,
    },
    {
      name: 'two releases of one version',
      yaml: TWO_RELEASES.replace('version: 1.1.0', "version: 1.0.0, release: '2'"),
    },
  ],
  invalid: [
    flags('a package in two files of a folder', { 'a.yaml': ONE_RELEASE, 'b.yaml': declaration }, 'package "demo"'),
    flags('a channel in another folder', { ...split('c'), 'c/more/stable.yaml': channel }, 'channel "stable"'),
    flags('a bundle, once', catalogText([FIRST], ['1.0.0', '1.0.0']), 'bundle "demo.v1.0.0"'),
    flags('a version', TWO_RELEASES.replace('version: 1.1.0', 'version: 1.0.0'), 'version "1.0.0"'),
    flags('two lists of deprecations', ONE_RELEASE + deprecating(gone) + deprecating(gone), 'olm.deprecations'),
    flags('a deprecation', ONE_RELEASE + deprecating(`${gone}, ${gone}`), 'deprecation "olm.package"'),
    { name: 'an entry', yaml: catalogText([FIRST, FIRST], ['1.0.0']), expect: [{ message: 'repeated', line: 10 }] },
  ],
});
