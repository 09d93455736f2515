import { checkSet, setOfRendering } from '@keelson/engine';
import { readYaml, writeYaml } from '@keelson/kube';
import { builtInRules } from '@keelson/policy-all';
import 'keelson/testing';
import app from '../src';

const CSV = 'bundle/manifests/packageserver.clusterserviceversion.yaml';
const rendering = app.render('openshift-4.18');
const csv = () => readYaml(rendering.files.find(({ path }) => path === CSV)!.content, CSV)[0].value as any;

test('it matches its snapshot and passes the policies', () => {
  expect(rendering).toMatchSnapshots();
  expect(rendering).toPassPolicies();
});

test('the CSV owns the API service', () => {
  expect(csv().spec.apiservicedefinitions.owned).toEqual([
    expect.objectContaining({ group: 'packages.operators.coreos.com', version: 'v1', deploymentName: 'packageserver' }),
  ]);
});

test('the incident is caught: the stale live CSV has no security context', () => {
  const stale = csv();
  const { spec } = stale.spec.install.spec.deployments[0].spec.template;
  delete spec.securityContext;
  delete spec.containers[0].securityContext;
  stale.metadata.managedFields = [
    { manager: 'olm', operation: 'Update', fieldsType: 'FieldsV1', fieldsV1: { 'f:status': {} } },
  ];
  stale.status = { phase: 'Failed', reason: 'InstallCheckFailed' };

  const files = rendering.files.map((file) => (file.path === CSV ? { ...file, content: writeYaml(stale) } : file));
  const { findings } = checkSet(setOfRendering({ ...rendering, files }), builtInRules);
  const violations = findings.filter(
    ({ rule, severity }) => severity === 'error' && rule !== 'pod-security/unexplained',
  );
  expect(violations.map(({ rule }) => rule).sort()).toEqual([
    'pod-security/capabilities',
    'pod-security/privilege-escalation',
    'pod-security/run-as-non-root',
    'pod-security/seccomp',
  ]);
  for (const finding of violations)
    expect(finding).toMatchObject({ workload: 'packageserver', file: expect.stringContaining(CSV) });
});
