import { ApiObject } from 'cdk8s';
import { ConfigMap } from 'cdk8s-plus-28';
import {
  AdmissionWebhook,
  Application,
  ApplicationSet,
  AppProject,
  ArgoCd,
  Controller,
  defineApp,
  NodeAgent,
  Operator,
  use,
} from 'keelson';
import { objectOf } from 'keelson/testing';
import { image } from './support';

const variant = 'kubernetes-1.34';
const repoUrl = 'https://git.example.com/team/gitops.git';
const server = 'https://kubernetes.default.svc';

const tuning = defineApp({
  name: 'tuning',
  variants: [variant],
  build(scope) {
    const operator = new Operator(scope, 'tuning', { namespace: scope.context('namespace') ?? 'tuning' });
    const manages = [new NodeAgent(operator, 'agent', { image })];
    const manager = new Controller(operator, 'm', {
      image,
      cache: 'own',
      manages,
      uses: [use.recordEvents({ about: 'nodes' })],
    });
    const rules = [{ resource: 'secrets', operations: ['DELETE'] }] as const;
    new AdmissionWebhook(manager, 'w', { type: 'validating', path: '/w', rules });
  },
});

function gitops(fill: (project: AppProject) => unknown, context = {}) {
  const build = (scope: any) =>
    void fill(new AppProject(new ArgoCd(scope, 'argo', { repoUrl, revision: 'v1' }), 'team'));
  return defineApp({ name: 'gitops', variants: [variant], build }).render(variant, { context });
}

const specOf = (rendering: any, kind: string, name?: string) => objectOf<any>(rendering, { kind, name }).spec;
const kindsIn = (list: any[]) => list.map(({ kind }) => kind).sort();

describe('an Application of another app', () => {
  const rendering = gitops((project) => new Application(project, 'tuning', { syncs: { app: tuning, variant } }));

  test('points at its manifests, and waits for APIs from elsewhere', () => {
    expect(specOf(rendering, 'Application')).toMatchObject({
      project: 'team',
      source: { repoURL: repoUrl, targetRevision: 'v1', path: 'snapshots/tuning/kubernetes-1.34/manifests' },
      destination: { server, namespace: 'tuning' },
      syncPolicy: { automated: { prune: true }, retry: { limit: 15 } },
    });
    expect(rendering).toPassPolicies();
  });

  test('ignores the CA bundle that is injected', () => {
    const { ignoreDifferences, syncPolicy } = specOf(rendering, 'Application');
    expect(ignoreDifferences).toMatchObject([
      { name: 'w.m.tuning', jqPathExpressions: [expect.stringContaining('caBundle')] },
    ]);
    expect(syncPolicy.syncOptions).toContain('RespectIgnoreDifferences=true');
  });

  test('has a project that allows what is synced, and not the operands', () => {
    const spec = specOf(rendering, 'AppProject');
    expect(spec.sourceRepos).toEqual([repoUrl]);
    expect(spec.destinations).toEqual(['default', 'tuning'].map((namespace) => ({ server, namespace })));
    expect(kindsIn(spec.clusterResourceWhitelist)).toEqual(['Namespace', 'ValidatingWebhookConfiguration']);
    expect(kindsIn(spec.namespaceResourceWhitelist).join()).toBe(
      'Certificate,Deployment,Issuer,Role,RoleBinding,Service,ServiceAccount',
    );
  });

  test('follows --context', () => {
    const moved = gitops((project) => new Application(project, 't', { syncs: { app: tuning, variant } }), {
      namespace: 'x',
    });
    expect(specOf(moved, 'Application').destination.namespace).toBe('x');
  });

  test('refuses a variant that the app lacks', () => {
    const syncs = { app: tuning, variant: 'kubernetes-1.33' };
    expect(() => gitops((project) => new Application(project, 't', { syncs }))).toThrow(
      'did you mean "kubernetes-1.34"',
    );
  });
});

test('the constructs inside an Application render into its own folder', () => {
  const rendering = gitops((project) => {
    new ConfigMap(new Application(project, 'settings'), 'map', { metadata: { name: 'map', namespace: 'a' } });
    new Application(project, 'root', { syncs: 'self' });
  });
  expect(rendering.files.map(({ path }) => path)).toContain('manifests/settings/configmap.a.map.yaml');
  expect(specOf(rendering, 'Application', 'settings')).toMatchObject({
    source: { path: 'snapshots/gitops/kubernetes-1.34/manifests/settings' },
    destination: { namespace: 'a' },
  });
  expect(specOf(rendering, 'Application', 'settings').syncPolicy.retry).toBeUndefined();
  expect(kindsIn(specOf(rendering, 'AppProject').namespaceResourceWhitelist)).toEqual([
    'AppProject',
    'Application',
    'ConfigMap',
  ]);
  expect(rendering).toPassPolicies();
});

test('an ApplicationSet sends one variant to each cluster', () => {
  const rendering = gitops(
    (project) => new ApplicationSet(project, 't', { syncs: { app: tuning, variant }, clusters: ['a', 'b'] }),
  );
  expect(specOf(rendering, 'ApplicationSet')).toMatchObject({
    generators: [{ list: { elements: [{ name: 'a' }, { name: 'b' }] } }],
    template: { metadata: { name: 't-{{ .name }}' }, spec: { destination: { name: '{{ .name }}' } } },
  });
  expect(specOf(rendering, 'AppProject').destinations).toContainEqual({ name: 'b', namespace: 'tuning' });
  expect(rendering).toPassPolicies();
});

test('a project denies what its Applications did not render', () => {
  const rendering = gitops((project) => {
    new ApiObject(new Application(project, 'a'), 'ns', {
      apiVersion: 'v1',
      kind: 'Namespace',
      metadata: { name: 'a' },
    });
  });
  expect(specOf(rendering, 'AppProject').namespaceResourceWhitelist).toEqual([]);
});

describe('what the author gives', () => {
  const syncs = { app: tuning, variant };

  test.each<[new (project: AppProject, id: string, props: any) => unknown, unknown, string]>([
    [ApplicationSet, { syncs, clusters: { env: 'prod' } }, 'matchLabels'],
    [ApplicationSet, { syncs, clusters: 'edge' }, 'clusters is "edge"'],
    [ApplicationSet, { syncs, clusters: ['a', 'a'] }, 'listed twice'],
    [ApplicationSet, { syncs, clusters: ['Edge_1'] }, "an Application's name"],
    [ApplicationSet, undefined, 'syncs.app is not an app'],
    [Application, { syncs, cluster: 'edge' }, 'either { server } or { name }'],
    [Application, { syncs, cluster: { name: 'a', server } }, 'either { server } or { name }'],
    [Application, {}, 'it syncs nothing'],
  ])('is refused if Argo CD would misread it (%#)', (Kind, props, message) => {
    expect(() => gitops((project) => new Kind(project, 't', props))).toThrow(message);
  });

  test('replaces a derived option', () => {
    const syncOptions = ['FailOnSharedResource=false'];
    const spec = specOf(
      gitops((project) => new Application(project, 't', { syncs, syncOptions })),
      'Application',
    );
    expect(spec.syncPolicy.syncOptions).toEqual(['RespectIgnoreDifferences=true', ...syncOptions]);
  });
});

test('a project allows a kind of unknown scope in either', () => {
  const widget = { apiVersion: 'example.com/v1', kind: 'Widget', metadata: { name: 'a', namespace: 'a' } };
  const spec = specOf(
    gitops((project) => new ApiObject(new Application(project, 'a'), 'w', widget)),
    'AppProject',
  );
  expect([spec.clusterResourceWhitelist, spec.namespaceResourceWhitelist].map(kindsIn)).toEqual([
    ['Widget'],
    ['Widget'],
  ]);
});
