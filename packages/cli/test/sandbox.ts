import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';

export const BIN = join(__dirname, '../../../bin/keelson.js');
const RBAC = 'rbac.authorization.k8s.io';

export const configMap = (name: string, value = 'one'): string =>
  `apiVersion: v1\nkind: ConfigMap\nmetadata: { name: ${name}, namespace: demo }\ndata: { key: ${value} }\n`;

export const rbac = (verbs: string): string => `apiVersion: v1
kind: ServiceAccount
metadata: { name: manager, namespace: demo }
---
apiVersion: ${RBAC}/v1
kind: Role
metadata: { name: manager, namespace: demo }
rules:
  - { apiGroups: [''], resources: [pods], verbs: [${verbs}] }
  - { apiGroups: [apps], resources: [deployments], resourceNames: [web], verbs: [patch] }
---
apiVersion: ${RBAC}/v1
kind: RoleBinding
metadata: { name: manager, namespace: demo }
roleRef: { apiGroup: ${RBAC}, kind: Role, name: manager }
subjects: [{ kind: ServiceAccount, name: manager, namespace: demo }]
`;

export const USAGE = `usage: 1
accounts:
  - serviceAccount: demo/manager
    uses:
      - { does: watch, resource: pods, why: finds the pod that failed }
`;

/** The source of an app whose `render` runs `body`, which returns files by path. */
export const appModule = (name: string, variants: string[], body: string): string => `
const files = (variant: string, context: Record<string, string>): Record<string, string> => { ${body} };
export default {
  name: '${name}',
  variants: ${JSON.stringify(variants)},
  render: (variant: string, options: any) => ({
    app: '${name}', variant, notes: [],
    target: { platform: 'kubernetes', version: '1.34', kubernetesMinor: 34 },
    files: Object.entries(files(variant, options.context ?? {})).map(([path, content]) => ({ path, content, construct: '${name}/maker' })),
  }),
};`;

/** A temporary project, and the built command line run in it. */
export class Sandbox {
  readonly root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'keelson-cli-')));

  path(name: string): string {
    return join(this.root, name);
  }

  write(files: Record<string, string>): void {
    for (const [name, content] of Object.entries(files)) {
      fs.mkdirSync(dirname(this.path(name)), { recursive: true });
      fs.writeFileSync(this.path(name), content);
    }
  }

  app(name: string, files: Record<string, string>, variants = ['plain']): void {
    this.write({ [`apps/${name}/index.ts`]: appModule(name, variants, `return ${JSON.stringify(files)};`) });
  }

  /** Every file below a folder, with its content. */
  tree(folder = 'snapshots'): Record<string, string> {
    if (!fs.existsSync(this.path(folder))) return {};
    const files = fs
      .readdirSync(this.path(folder), { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => join(entry.parentPath, entry.name));
    return Object.fromEntries(files.map((file) => [relative(this.path(folder), file), fs.readFileSync(file, 'utf8')]));
  }

  run(line: string, { input = '', preload = '' } = {}) {
    if (preload) this.write({ 'preload.js': preload });
    const words = [...(preload ? ['-r', './preload.js'] : []), BIN, ...line.split(' ').filter(Boolean)];
    return spawnSync(process.execPath, words, { cwd: this.root, input, encoding: 'utf8', maxBuffer: 2 ** 28 });
  }

  remove(name = ''): void {
    fs.rmSync(this.path(name), { recursive: true, force: true });
  }
}

export const outcome = (status: number, streams: { stdout?: string | RegExp; stderr?: string | RegExp } = {}) => ({
  status,
  ...Object.fromEntries(
    Object.entries(streams).map(([name, text]) => [
      name,
      text === '' ? '' : typeof text === 'string' ? expect.stringContaining(text) : expect.stringMatching(text),
    ]),
  ),
});
