type Data = Record<string, unknown>;

export const yamlOf = (...objects: Data[]): string => objects.map((one) => `---\n${JSON.stringify(one)}\n`).join('');

export const object = (apiVersion: string, kind: string, metadata: Data, rest: Data = {}): Data => ({
  apiVersion,
  kind,
  metadata,
  ...rest,
});

export const argo = (annotations: Data): Data => ({
  annotations: Object.fromEntries(
    Object.entries(annotations).map(([key, value]) => [`argocd.argoproj.io/${key}`, value]),
  ),
});

export const configMap = (metadata: Data = {}, data: Data = {}): Data =>
  object('v1', 'ConfigMap', { name: 'settings', ...metadata }, { data });

export const source = (path: string, rest: Data = {}): Data => ({
  source: { repoURL: 'https://git.example.com/team/web.git', path, ...rest },
});

export const options = (...syncOptions: string[]): Data => ({ syncPolicy: { syncOptions } });

export const applicationSpec = (name: string, spec: Data = {}): Data => ({
  project: 'team',
  ...source(name),
  destination: { name: 'in-cluster', namespace: 'demo' },
  ...spec,
});

/** It syncs the folder of its own name. */
export const application = (name: string, spec: Data = {}, metadata: Data = {}): Data =>
  object(
    'argoproj.io/v1alpha1',
    'Application',
    { name, namespace: 'argocd', ...metadata },
    { spec: applicationSpec(name, spec) },
  );

export const applicationSet = (spec: Data): Data =>
  object('argoproj.io/v1alpha1', 'ApplicationSet', { name: 'set', namespace: 'argocd' }, { spec });

/** Application `web` and its folder. */
export const synced = (spec: Data, ...objects: Data[]): Record<string, string> => ({
  'app.yaml': yamlOf(application('web', spec)),
  'web/objects.yaml': yamlOf(...objects),
});
