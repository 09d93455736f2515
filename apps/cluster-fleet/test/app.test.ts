import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type InputError, readYaml, type Rendering } from '@keelson/kube';
import 'keelson/testing';
import app from '../src';

const folder = mkdtempSync(join(tmpdir(), 'keelson-fleet-'));
const inventory = join(folder, 'inventory.yaml');
afterAll(() => rmSync(folder, { recursive: true }));

/** Four lines, and one for each extra key. */
function entry(n: number, fields: Record<string, string> = {}): string {
  const all = {
    name: `site-${n}`,
    baseDomain: 'example.com',
    bmcAddress: `redfish://192.0.2.${n}/1`,
    bootMACAddress: `00:00:5e:00:53:${String(n).padStart(2, '0')}`,
    ...fields,
  };
  const lines = Object.entries(all).map(([key, value]) => `${key}: ${value}\n`);
  return `- ${lines.join('  ')}`;
}

const clusters = (...entries: string[]) => `clusters:\n${entries.join('')}`;

function render(text: string): Rendering {
  writeFileSync(inventory, text);
  return app.render('openshift-4.18', { context: { inventory } });
}

function faultsOf(text: string): string[] {
  try {
    render(text);
    return [];
  } catch (error) {
    return (error as InputError).problems.map(({ where, message }) => `${/:(\d+):/.exec(where!)?.[1]} ${message}`);
  }
}

function ofKind({ files }: Rendering, kind: string): any[] {
  return files
    .flatMap(({ path, content }) => readYaml(content, path).map(({ value }) => ({ ...(value as any), path })))
    .filter((object) => object.kind === kind);
}

const placesOf = (rendering: Rendering) => ofKind(rendering, 'ClusterInstance').map(({ path }) => path);

describe('the committed fleet', () => {
  const rendering = app.render('openshift-4.18');

  test('matches its snapshot and passes the policies', () => {
    expect(rendering).toMatchSnapshots();
    expect(rendering).toPassPolicies();
  });

  test('keeps each namespace from the import controller', () => {
    const namespaces = ofKind(rendering, 'Namespace');
    expect(namespaces).toHaveLength(3);
    for (const { metadata } of namespaces) {
      expect(metadata.annotations['open-cluster-management.io/retain-namespace']).toBe('');
      expect(Object.keys(metadata.labels).join()).not.toContain('open-cluster-management.io');
    }
  });

  test.each(['Namespace', 'ClusterInstance'])('protects each %s from prune and delete', (kind) => {
    const options = ofKind(rendering, kind).map(({ metadata }) =>
      metadata.annotations['argocd.argoproj.io/sync-options'].split(','),
    );
    expect(options).toEqual(Array(3).fill(expect.arrayContaining(['Prune=false', 'Delete=false'])));
  });
});

describe('shards', () => {
  const entries = Array.from({ length: 60 }, (_, n) => entry(n));

  test('adding clusters moves no other', () => {
    const few = placesOf(render(clusters(...entries.slice(20, 30))));
    const many = render(clusters(...entries));
    expect(placesOf(many)).toEqual(expect.arrayContaining(few));
    expect(ofKind(many, 'Application').length).toBeGreaterThan(12);
  });

  test('the order of the inventory changes no byte', () => {
    expect(render(clusters(...entries.toReversed())).files).toEqual(render(clusters(...entries)).files);
  });
});

describe('the inventory', () => {
  test.each(['007', '1e3', '0x10', 'no', '12345678901234567890123'])('keeps the unquoted %s as written', (name) => {
    const rendering = render(clusters(entry(1, { name, shard: name, bootMACAddress: '52:54:00:12:34:56' })));
    const [{ spec, path }] = ofKind(rendering, 'ClusterInstance');
    expect([spec.clusterName, spec.nodes[0].bootMACAddress]).toEqual([name, '52:54:00:12:34:56']);
    expect(path).toContain(`manifests/fleet-${name}/`);
  });

  test('gives all faults together, each with its line', () => {
    const text = clusters(
      entry(1),
      entry(2, { name: 'site-1', bootMACAddress: '00:00:5E:00:53:01' }),
      entry(3, { name: 'Site_3', bmcAddress: 'redfish://root:hunter2@192.0.2.3/1', shrad: 'a' }),
      entry(4, { name: 'openshift-gitops', bootMACAddress: '525400123456', shard: '' }),
      '- site-5\n',
      entry(6).replace('baseDomain', 'name'),
    );
    expect(faultsOf(text)).toEqual([
      '6 name "site-1" is used already, on line 2',
      '9 bootMACAddress "00:00:5E:00:53:01" is used already, on line 5',
      '10 name is "Site_3"',
      '12 bmcAddress is "redfish://***@192.0.2.3/1"',
      '14 unknown key "shrad"; did you mean "shard"?',
      '15 name is "openshift-gitops"',
      '18 bootMACAddress is "525400123456"',
      '19 shard is empty',
      '20 the entry is "site-5"',
      '21 baseDomain is missing',
      '22 "name" is set already, on line 21',
      '22 name is "example.com"',
    ]);
  });

  test.each([
    ['an empty file', '# nothing\n', 'it is empty'],
    ['no clusters', 'clusters: []\n', '1 clusters is an empty list'],
    ['a bare list', entry(1), '1 clusters is missing'],
    ['a later version', `version: 2\n${clusters(entry(1))}`, '1 version is "2"'],
    ['a second document', `${clusters(entry(1))}---\n${clusters(entry(2))}`, '7 an inventory is one document'],
  ])('refuses %s', (_, text, fault) => expect(faultsOf(text)).toEqual([expect.stringContaining(fault)]));
});
