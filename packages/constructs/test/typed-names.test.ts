import { join } from 'node:path';
import ts from 'typescript';

const ACCEPTED = [
  "use.get('pods')",
  "use.get('pods/log')",
  "use.watch('deployments.apps')",
  "use.get('widgets.example.com')",
  "use.get('pods' as string)",
  'use.get(ApiResource.PODS)',
  'use.recordEvents()',
  "use.recordEvents({ about: 'nodes' })",
  "use.setOwner('secrets', { owner: 'widgets.example.com' })",
  "use.setOwner('secrets', { owner: ApiResource.DEPLOYMENTS })",
  "use.raw('anything', { verbs: ['use'], why: 'the escape hatch' })",
];
const REFUSED = [
  "use.get('pod')",
  "use.get('pods/logs')",
  "use.watch('deployments')",
  "use.watch('deploymnts.apps')",
  "use.recordEvents({ about: 'node' })",
  "use.setOwner('secret', { owner: 'pods' })",
  "use.setOwner('secrets', { owner: 'deployment.apps' })",
];

test('a typo in a built-in resource name fails the type check, and nothing else does', () => {
  const root = join(__dirname, '../../..');
  const file = join(__dirname, 'calls.ts');
  const imports = "import { ApiResource } from 'cdk8s-plus-28'; import { use } from '../src/access/use';";
  const lines = [imports, ...ACCEPTED, ...REFUSED];
  const { config } = ts.readConfigFile(join(root, 'tsconfig.base.json'), ts.sys.readFile);
  const { options } = ts.parseJsonConfigFileContent({ ...config, files: [file] }, ts.sys, root);
  const host = ts.createCompilerHost(options);
  host.readFile = (path) => (path === file ? lines.join('\n') : ts.sys.readFile(path));
  const program = ts.createProgram([file], options, host);
  const source = program.getSourceFile(file)!;

  const faulty = program
    .getSemanticDiagnostics(source)
    .map(({ start }) => lines[source.getLineAndCharacterOfPosition(start!).line]);
  expect(faulty).toEqual(REFUSED);
}, 180_000);
