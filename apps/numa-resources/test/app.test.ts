import { defineApp, type Rendering } from 'keelson';
import { editObject, objectsOf } from 'keelson/testing';
import { checkSet, setOfRendering } from '@keelson/engine';
import { parseTarget } from '@keelson/kube';
import { builtInRules } from '@keelson/policy-all';
import app, { addNumaResources } from '../src';

const KEY = 'config.node.openshift-kni.io/selinux-policy';

const typesOf = (rendering: Rendering) =>
  objectsOf<any>(rendering, { kind: 'DaemonSet' }).map(
    (agent) => agent.spec.template.spec.containers[0].securityContext.seLinuxOptions?.type,
  );
const machineConfigsOf = (rendering: Rendering) =>
  objectsOf<any>(rendering, { kind: 'MachineConfig' }).map(({ metadata }) => metadata.name);
const on = (target: string, rendering: Rendering) => ({ ...rendering, target: parseTarget(target) });

test.each(app.variants)('%s matches its snapshot and passes the policies', (variant) => {
  expect(app.render(variant)).toMatchSnapshots();
  expect(app.render(variant)).toPassPolicies();
});

test.each([
  ['openshift-4.17', 'rte.process', 2],
  ['openshift-4.18', 'container_device_plugin_t', 0],
  ['openshift-4.18-custom-selinux', 'rte.process', 2],
  ['kubernetes-1.34', undefined, 0],
])('on %s the exporters run as %s', (variant, type, modules) => {
  expect(typesOf(app.render(variant))).toEqual([type, type]);
  expect(machineConfigsOf(app.render(variant))).toHaveLength(modules);
});

test("a node group's annotation switches that group alone", () => {
  const groups = [{ poolName: 'a', annotations: { [KEY]: 'custom' } }, { poolName: 'b' }];
  const mixed = defineApp({
    name: 'mixed',
    variants: ['openshift-4.18'],
    build: (scope) => addNumaResources(scope, groups),
  });
  const rendering = mixed.render('openshift-4.18');
  expect(typesOf(rendering)).toEqual(['rte.process', 'container_device_plugin_t']);
  expect(machineConfigsOf(rendering)).toEqual(['51-numaresourcesoperator-a']);
  expect(rendering).toPassPolicies();
});

test('--context switches every group', () => {
  expect(typesOf(app.render('openshift-4.18', { context: { [KEY]: 'custom' } }))).toEqual([
    'rte.process',
    'rte.process',
  ]);
});

test('the module made for 4.17 survives the upgrade', () => {
  expect(on('openshift@4.18', app.render('openshift-4.17'))).toPassPolicies();
});

test('the incident is caught: a module with only the 4.17 label fails on 4.18', () => {
  const dropNewLabel = (config: any) => {
    const { contents } = config.spec.config.storage.files[0];
    const [prefix, data] = contents.source.split(',');
    const cil = Buffer.from(data, 'base64').toString().replaceAll('kubelet_var_lib_t', 'container_var_lib_t');
    contents.source = `${prefix},${Buffer.from(cil).toString('base64')}`;
  };
  const fresh = app.render('openshift-4.17');
  const old = machineConfigsOf(fresh).reduce((rendering, name) => editObject(rendering, { name }, dropNewLabel), fresh);
  expect(old).toPassPolicies();

  const { findings } = checkSet(setOfRendering(on('openshift@4.18', old)), builtInRules);
  const denied = findings.filter(({ rule, severity }) => rule === 'selinux/denied' && severity === 'error');
  expect(denied).toHaveLength(2);
  for (const words of ['/var/lib/kubelet/pod-resources', 'container_var_lib_t', 'kubelet_var_lib_t']) {
    expect(denied[0].message).toContain(words);
  }
  expect(denied[0].fix).toMatch(/container_device_plugin_t/);
  expect(denied[0].fix).toMatch(/module/);
});
