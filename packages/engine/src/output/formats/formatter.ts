import type { Report } from '../../report';

export interface FormatOptions {
  readonly colour: boolean;
  /** The text of a file that a finding names, if it is still to be had. */
  textOf(file: string): string | undefined;
}

/** Turns a report into all that goes to standard output. */
export type Formatter = (report: Report, options: FormatOptions) => string;
