/** A catalog of the package `demo`, with one channel of these entries, and a bundle for each version. */
export function catalogText(entries: readonly string[], versions: readonly string[]): string {
  return [
    'schema: olm.package\nname: demo\ndefaultChannel: stable\n',
    `schema: olm.channel\npackage: demo\nname: stable\nentries:\n${entries.map((entry) => `  - ${entry}\n`).join('')}`,
    ...versions.map(bundleText),
  ].join('---\n');
}

function bundleText(version: string): string {
  return `schema: olm.bundle
package: demo
name: demo.v${version}
image: registry.example/demo-bundle:${version}
properties:
  - { type: olm.package, value: { packageName: demo, version: ${version} } }
`;
}

export const FIRST = '{ name: demo.v1.0.0 }';
export const SECOND = '{ name: demo.v1.1.0, replaces: demo.v1.0.0 }';
export const ONE_RELEASE = catalogText([FIRST], ['1.0.0']);
export const TWO_RELEASES = catalogText([FIRST, SECOND], ['1.0.0', '1.1.0']);
