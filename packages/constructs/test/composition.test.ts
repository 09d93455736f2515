import { ApiObject } from 'cdk8s';
import * as kplus from 'cdk8s-plus-28';
import { Controller, harden, Job, MetricsService, NodeAgent, Operator, use } from 'keelson';
import { image, one, placesOf, podSpec, render } from './support';

const manager = { image, cache: 'none' } as const;

test('a use of an object in another namespace is granted there, not at home', () => {
  const rendering = render((op) => {
    const config = new kplus.ConfigMap(op, 'config', { metadata: { namespace: 'far' } });
    new Job(op, 'job', { image, uses: [use.get(config)] });
  });
  expect(placesOf(rendering, 'Role')).toEqual(['far/demo:job']);
});

test('a built-in role that is named twice is bound once', () => {
  const rendering = render((op) => new Job(op, 'job', { image, builtInRoles: ['view', 'view'] }));
  expect(placesOf(rendering, 'ClusterRoleBinding')).toEqual(['/demo:job:view']);
});

test('hardened workloads that share an account share its role', () => {
  const rendering = render((op) => {
    const serviceAccount = new kplus.ServiceAccount(op, 'shared');
    for (const name of ['pods', 'secrets']) {
      harden(new kplus.Deployment(op, name, { serviceAccount, containers: [{ image }] }), { uses: [use.get(name)] });
    }
  });
  expect(one(rendering, 'Role').rules).toEqual([{ apiGroups: [''], resources: ['pods', 'secrets'], verbs: ['get'] }]);
});

test('a mirror and its pull secret reach any pod, once', () => {
  const rendering = render(
    (op, variant) => {
      const containers = [
        { name: 'a', image },
        { name: 'b', image: variant.image(image) },
      ];
      new ApiObject(op, 'raw', { apiVersion: 'v1', kind: 'Pod', spec: { containers } });
    },
    { variant: { registry: 'mirror.example/cache/', pullSecrets: ['login'] } },
  );
  const mirrored = { image: 'mirror.example/cache/team/app:1.0.0' };
  expect(one(rendering, 'Pod').spec).toMatchObject({
    containers: [mirrored, mirrored],
    imagePullSecrets: [{ name: 'login' }],
  });
});

test("a manager is told every image below it, its operands' operands and sidecars included", () => {
  const rendering = render(
    (op) => {
      const leaf = new NodeAgent(op, 'leaf', {
        image: 'a.example/leaf:1',
        sidecars: [{ name: 'proxy', image: 'a.example/proxy:1' }],
      });
      new Controller(op, 'top', { ...manager, manages: [new Controller(op, 'mid', { ...manager, manages: [leaf] })] });
    },
    { variant: { registry: 'b.example' } },
  );
  expect(podSpec(rendering, 'Deployment', 'top').containers[0].env).toEqual([
    { name: 'RELATED_IMAGE_MID', value: 'b.example/team/app:1.0.0' },
    { name: 'RELATED_IMAGE_LEAF', value: 'b.example/leaf:1' },
    { name: 'RELATED_IMAGE_LEAF_PROXY', value: 'b.example/proxy:1' },
  ]);
});

test('two metrics ports do not share a name', () => {
  const rendering = render((op) => {
    const controller = new Controller(op, 'm', manager);
    for (const port of [8080, 8081]) new MetricsService(controller, `port-${port}`, { port });
  });
  expect(podSpec(rendering).containers[0].ports).toEqual([
    { name: 'metrics', containerPort: 8080 },
    { containerPort: 8081 },
  ]);
});

test("a namespace's level allows the pods of an operator that moved in", () => {
  const rendering = render((_, variant) => {
    const guest = new Operator(variant, 'guest', { namespace: 'demo', existingNamespace: true });
    new NodeAgent(guest, 'agent', { image, pod: { hostPID: true }, loosenedBecause: 'sees processes' });
  });
  expect(one(rendering, 'Namespace').metadata.labels['pod-security.kubernetes.io/enforce']).toBe('privileged');
});
