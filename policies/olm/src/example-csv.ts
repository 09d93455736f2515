const DEFAULT_PARTS = {
  displayName: 'Widgets',
  version: '1.0.0',
  minKubeVersion: '1.28.0',
  installModes: '[{ type: AllNamespaces, supported: true }]',
};

/** A small CSV for a rule's example. `parts` add to its spec or replace a key of it, each as YAML. */
export function exampleCsv(parts: Readonly<Record<string, string>> = {}, annotations?: string): string {
  const spec = Object.entries({ ...DEFAULT_PARTS, ...parts }).map(([key, value]) => `  ${key}: ${value}\n`);
  return `apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  name: widgets.v1.0.0
${annotations === undefined ? '' : `  annotations:\n    ${annotations}\n`}spec:
${spec.join('').replaceAll(': \n', ':\n')}  install:
    strategy: deployment
    spec:
      deployments:
        - name: manager
          spec:
            selector: { matchLabels: { app: manager } }
            template:
              metadata: { labels: { app: manager } }
              spec: { containers: [{ name: manager, image: example.com/manager:1.0 }] }
`;
}

export const OWNS_WIDGETS = {
  customresourcedefinitions: '{ owned: [{ name: widgets.example.com, version: v1, kind: Widget }] }',
};

export const WIDGET_CRD = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: { name: widgets.example.com }
spec:
  group: example.com
  names: { plural: widgets, kind: Widget }
  scope: Namespaced
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema: { type: object, properties: { size: { type: integer } } }
`;

/** A CSV with one validating webhook. `fields` add to it or replace a key of it. */
export function exampleWebhook(fields: Readonly<Record<string, string>> = {}): string {
  const webhook = {
    generateName: 'widgets.example.com',
    type: 'ValidatingAdmissionWebhook',
    deploymentName: 'manager',
    sideEffects: 'None',
    admissionReviewVersions: '[v1]',
    ...fields,
  };
  const lines = Object.entries(webhook).map(([key, value]) => `${key}: ${value}`);
  return exampleCsv({ webhookdefinitions: `\n    - ${lines.join('\n      ')}` });
}
