import { testRule } from '@keelson/engine';
import { tooLarge } from '../src/rules/too-large';
import { argo, configMap, options, source, synced, yamlOf } from './argo-input';

const large = (annotations = {}) => configMap(argo(annotations), { text: 'x'.repeat(262_144) });
const folderOf = (bytes: number, spec = {}) => {
  const files = synced(spec, configMap());
  return { ...files, 'web/notes.yaml': '#'.repeat(bytes - files['web/objects.yaml']!.length) };
};

testRule(tooLarge, {
  valid: [
    { name: 'server-side apply on the Application', yaml: synced(options('ServerSideApply=true'), large()) },
    { name: 'replace on the object', yaml: synced({}, large({ 'sync-options': 'Replace=true' })) },
    {
      name: "an object that cannot cancel the Application's replace",
      yaml: synced(options('Replace=true'), large({ 'sync-options': 'Replace=false' })),
    },
    { name: 'a skipped object', yaml: synced({}, large({ hook: 'Skip' })) },
    { name: 'a directory at the limit', yaml: folderOf(10_000_000) },
    { name: 'an excluded file', yaml: folderOf(10_000_001, source('web', { directory: { exclude: 'notes.yaml' } })) },
  ],
  invalid: [
    { name: 'a large object', yaml: synced({}, large()), expect: [{ message: 'object', severity: 'error' }] },
    { name: 'a plain install', yaml: yamlOf(large()), expect: [{ message: 'object', severity: 'warning' }] },
    {
      name: 'an object that opts out of server-side apply',
      yaml: synced(options('ServerSideApply=true'), large({ 'sync-options': 'ServerSideApply=false' })),
      expect: [{ message: 'object' }],
    },
    {
      name: 'a directory one byte over',
      yaml: folderOf(10_000_001),
      expect: [{ message: 'directory', path: 'spec.source.path', mentions: ['10000001'] }],
    },
  ],
});
