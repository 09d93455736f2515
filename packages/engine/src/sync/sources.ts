import { basename } from 'node:path';
import type { Field, Manifest } from '@keelson/kube';
import type { InputFile } from '../input';
import type { Index } from '../object-index';
import { filesIn, type Folder, FolderTree } from './folders';
import { argoGlob } from './glob';

/** One source of an Application, and what the input has of it. */
export interface ApplicationSource {
  readonly application: Manifest;
  readonly field: Field;
  readonly tool: 'directory' | 'helm' | 'kustomize' | 'plugin';
  /** The file from whose name Argo CD guesses the tool. */
  readonly marker?: InputFile;
  /** The files of its folder that `recurse`, `include` and `exclude` let in. Undefined when the input lacks the folder. */
  readonly selected?: readonly InputFile[];
  /** Those that Argo CD reads as they are. */
  readonly files: readonly InputFile[];
}

const READ_EXTENSION = /\.(ya?ml|json|jsonnet)$/;
const KUSTOMIZATIONS = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];

/** The sources in an Application's spec. `sources` wins over `source`. */
export function sourceFieldsOf(spec: Field): Field[] {
  const several = spec.get('sources').items();
  return several.length > 0 ? several : [spec.get('source')].filter(({ isSet }) => isSet);
}

/** The sources of the input's Applications, short of those that only lend files to another by `ref`. */
export function applicationSourcesOf(index: Index): readonly ApplicationSource[] {
  return index.memo(findSources);
}

function findSources(index: Index): ApplicationSource[] {
  const fields = (index.bundle ? [] : index.ofKind('Application.argoproj.io'))
    .flatMap((application) => sourceFieldsOf(application.get('spec')))
    .filter((field) => !field.get('ref').isSet || field.get('path').isSet);
  if (fields.length === 0) return [];
  const tree = new FolderTree(index.files);
  const matches = fields.map((field) =>
    tree.find(field.get('path').string ?? '', field.manifest.source.file, index.settings.mode !== 'synth'),
  );
  // Of two paths that end alike, only the closer can mean the folder.
  const longest = new Map<Folder, number>();
  for (const { folder, length } of matches.flatMap((match) => match ?? [])) {
    longest.set(folder, Math.max(length, longest.get(folder) ?? 0));
  }
  return fields.map((field, i) => {
    const match = matches[i];
    return sourceAt(field, match && match.length === longest.get(match.folder) ? match.folder : undefined);
  });
}

function sourceAt(field: Field, folder: Folder | undefined): ApplicationSource {
  const source = { application: field.manifest, field, ...toolOf(field, folder?.files ?? []) };
  if (!folder) return { ...source, files: [] };
  const directory = field.get('directory');
  const isIncluded = argoGlob(directory.get('include').string || '*');
  const isExcluded = argoGlob(directory.get('exclude').string ?? '');
  const selected = filesIn(folder, directory.get('recurse').boolean === true)
    .filter(([path]) => isIncluded(path) && !isExcluded(path))
    .map(([, file]) => file);
  const readsAll = directory.get('disableExtensionFilter').boolean === true;
  const files = source.tool === 'directory' ? selected.filter(({ path }) => readsAll || READ_EXTENSION.test(path)) : [];
  return { ...source, selected, files };
}

function toolOf(field: Field, top: readonly InputFile[]): Pick<ApplicationSource, 'tool' | 'marker'> {
  if (field.get('chart').isSet) return { tool: 'helm' };
  if (field.get('plugin').isSet) return { tool: 'plugin' };
  const named = (['helm', 'kustomize', 'directory'] as const).find((tool) => saysAnything(field.get(tool)));
  if (named) return { tool: named };
  const chart = top.find(({ path }) => path.endsWith('Chart.yaml'));
  const kustomization = top.find(({ path }) => KUSTOMIZATIONS.includes(basename(path)));
  if (kustomization) return { tool: 'kustomize', marker: kustomization };
  return chart ? { tool: 'helm', marker: chart } : { tool: 'directory' };
}

/** Argo CD drops a block that holds only defaults. */
function saysAnything(field: Field): boolean {
  if (typeof field.value !== 'object') return Boolean(field.value);
  return field.items().length > 0 || field.entries().some(([, child]) => saysAnything(child));
}
