import { configMap, outcome, rbac, Sandbox, USAGE } from './sandbox';

let box: Sandbox;
beforeEach(() => void (box = new Sandbox()));
afterEach(() => box.remove());

const ACCESS = { 'manifests/rbac.yaml': rbac('list, watch'), 'usage.yaml': USAGE };
const stream = (...objects: object[]): string => objects.map((one) => JSON.stringify(one)).join('\n---\n');

test('an app is reviewed with its reasons, and the same each time', () => {
  box.app('tuning', ACCESS, ['a', 'b']);
  const first = box.run('report tuning --variant a');
  expect(first).toMatchObject(
    outcome(0, { stdout: /\| pods \| list, watch \| own namespace .*finds the pod that failed/ }),
  );
  expect(box.run('report tuning --variant a').stdout).toBe(first.stdout);
  expect(box.run('report tuning')).toMatchObject(outcome(2, { stdout: '', stderr: 'one render, not 2' }));
});

test('text stays text, users are listed, and Secret values stay out', () => {
  const odd = 'a|b\n```<img>"]';
  const annotations = { 'keelson.dev/loosened-because': odd };
  box.write({
    'in/rbac.yaml': rbac('get').replace(/subjects: .*/, 'subjects: [{ kind: User, name: ada }]'),
    'in/rest.yaml': stream(
      { apiVersion: 'v1', kind: 'Secret', metadata: { name: odd }, stringData: { key: 'hunter2' } },
      { apiVersion: 'v1', kind: 'Pod', metadata: { name: 'p', annotations }, spec: { hostPID: true, containers: [] } },
    ),
  });
  const { stdout } = box.run('report in');
  expect(stdout).toContain('### User ada');
  expect(stdout).toMatch(/\| Pod default\/p \| privileged \| does not apply \|.*a&#124;b/);
  expect(stdout).not.toMatch(/hunter2|<img>|a\|b/);
  expect(stdout.match(/```/g)).toHaveLength(2);
});

test('15,000 objects fold by kind', () => {
  box.write({ 'all.yaml': Array.from({ length: 15_000 }, (_, at) => configMap(`n${at}`)).join('---\n') });
  const { stdout } = box.run('report all.yaml');
  expect(stdout).toContain('15000 x ConfigMap');
  expect(stdout.length).toBeLessThan(1000);
});

test('why answers for an account despite a broken app, and names it', () => {
  box.app('tuning', ACCESS);
  box.write({ 'apps/broken/index.ts': 'export default 3;' });
  const stderr = /could not load apps\/broken/;
  expect(box.run('why manager')).toMatchObject(outcome(0, { stdout: 'watch pods', stderr }));
  expect(box.run('why nobody')).toMatchObject(outcome(2, { stderr }));
  expect(box.run('why watch pods')).toMatchObject(outcome(2, { stdout: '' }));
});

test('each Application has its diagram, and operands are in none', () => {
  const application = { apiVersion: 'argoproj.io/v1alpha1', kind: 'Application', metadata: { name: 'child' } };
  box.write({
    'out/.keelson-files': '',
    'out/manifests/child.yaml': stream({ ...application, spec: { source: { path: 'out/manifests/child' } } }),
    'out/manifests/child/map.yaml': configMap('synced'),
    'out/operands/map.yaml': configMap('operand'),
  });
  const { stdout } = box.run('report out');
  expect(stdout).toMatch(/### Application \S*child\n\n```mermaid\n[^`]*synced[^`]*```\n\n### Without/);
  expect(stdout).not.toContain('operand');
});

test('a bundle is reviewed apart from the plain install', () => {
  const csv = { apiVersion: 'operators.coreos.com/v1alpha1', kind: 'ClusterServiceVersion', metadata: { name: 'w' } };
  box.write({ 'in/map.yaml': configMap('a'), 'in/bundle/w.clusterserviceversion.yaml': stream(csv) });
  const [plain, bundle] = box.run('report in').stdout.split('# Review of the bundle in/bundle');
  expect(plain).not.toContain('ClusterServiceVersion');
  expect(bundle).toContain('1 object,');
});
