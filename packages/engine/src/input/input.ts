import type { DuplicateKey, KubeObject, Problem, Source, YamlDocument } from '@keelson/kube';

/** One object. Each item of a List is a document of its own. */
export interface InputDocument {
  readonly object: KubeObject;
  readonly source: Source;
  readonly duplicateKeys: readonly DuplicateKey[];
}

export interface InputFile {
  readonly path: string;
  /** Its size. */
  readonly bytes: number;
  /** Given by name, rather than met in a folder. */
  readonly named: boolean;
  /** The text of a file that is not on disk, such as one that `synth` has yet to write. */
  readonly text?: string;
  /** A broken file has at least one problem, and may still have given objects. */
  readonly status: 'read' | 'skipped' | 'broken';
  readonly objects: number;
  /** The documents of a YAML or JSON file that is not a manifest, such as OLM's annotations.yaml. */
  readonly values?: readonly YamlDocument[];
  /** Its `values` are part of an OLM file-based catalog. */
  readonly isCatalog?: boolean;
}

export interface Input {
  readonly documents: InputDocument[];
  readonly files: InputFile[];
  readonly problems: Problem[];
}
