import type { Field, Manifest } from '@keelson/kube';

export const CRD = 'CustomResourceDefinition.apiextensions.k8s.io';

export function versionsOf(crd: Manifest): Map<string, Field> {
  return new Map(
    crd
      .get('spec', 'versions')
      .items()
      .map((version) => [version.get('name').string ?? '', version]),
  );
}

export function schemaOf(crd: Manifest, version: string): Field | undefined {
  return versionsOf(crd).get(version)?.get('schema', 'openAPIV3Schema');
}

/** For the examples of rules. */
export function exampleCrd(...versions: string[]): string {
  return `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: { name: widgets.example.com }
spec:
  group: example.com
  scope: Namespaced
  names: { kind: Widget, plural: widgets }
  versions:
${versions.map((version) => `    - ${version}\n`).join('')}`;
}
