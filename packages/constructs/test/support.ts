import { defineApp, Operator, type OperatorProps, type Variant, type VariantProps } from 'keelson';
import { objectOf, objectsOf } from 'keelson/testing';

export const image = 'registry.example/team/app:1.0.0';

interface Options {
  operator?: Partial<OperatorProps>;
  variant?: VariantProps;
  context?: Record<string, string>;
}

/** Renders one operator called demo, in the namespace demo. */
export function render(build: (operator: Operator, variant: Variant) => unknown, options: Options = {}) {
  return defineApp({
    name: 'demo',
    variants: { test: { target: 'kubernetes@1.34', ...options.variant } },
    build: (scope) => void build(new Operator(scope, 'demo', { namespace: 'demo', ...options.operator }), scope),
  }).render('test', { context: options.context });
}

export function problems(...args: Parameters<typeof render>): { where: string; message: string; fix: string }[] {
  try {
    render(...args);
    return [];
  } catch (error: any) {
    if (!error.problems) throw error;
    return error.problems;
  }
}

export const messages = (...args: Parameters<typeof render>) => problems(...args).map(({ message }) => message);

export const one = (rendering: any, kind: string, name?: string) => objectOf<any>(rendering, { kind, name });

export const podSpec = (rendering: any, kind = 'Deployment', name?: string) =>
  one(rendering, kind, name).spec.template.spec;

export const placesOf = (rendering: any, kind: string) =>
  objectsOf<any>(rendering, { kind }).map(({ metadata }) => `${metadata.namespace ?? ''}/${metadata.name}`);

export const widgetCrd = (scope = 'Namespaced') => ({
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: 'widgets.example.com' },
  spec: {
    group: 'example.com',
    scope,
    names: { kind: 'Widget', plural: 'widgets' },
    versions: [
      {
        name: 'v1',
        served: true,
        storage: true,
        subresources: { status: {} },
        schema: { openAPIV3Schema: { type: 'object', properties: { constructor: { type: 'string' } } } },
      },
    ],
  },
});
