import { YAMLException } from 'js-yaml';
import { parseFast } from './parse-fast';
import { parseLenient } from './parse-lenient';
import { Fault, type Node, tooDeep } from './tree';

const PADDING = ' '.repeat(128);
/** Each repair parses the document again, so this bounds the characters parsed in all. */
const REPAIR_BUDGET = 50_000_000;
const SYNTAX_FIX = 'check the indentation, quotes and brackets here and on the lines above';

/** Parses one document, and maps the offsets of its nodes and faults back to the text. */
export class Parser {
  /** Where padding went, in ascending order, as offsets of the padded text. */
  private readonly paddings: number[] = [];

  constructor(private readonly text: string) {}

  /** Undefined when the document holds only comments. */
  parse(): Node | undefined {
    let text = this.text;
    for (let spent = 0; ; spent += text.length) {
      try {
        return onlyRoot(parseFast(text));
      } catch (error) {
        if (!(error instanceof YAMLException)) throw error;
        const offset = error.mark?.position ?? 0;
        if (error.reason.startsWith('nesting exceeded')) throw tooDeep(offset);
        // Inside quotes and brackets kubectl ignores indentation, while the YAML standard demands it.
        const lineStart = offset - (error.mark?.column ?? 0);
        const isNewLine = lineStart > (this.paddings.at(-1) ?? 0) && offset < text.length;
        if (error.reason === 'deficient indentation' && isNewLine && spent < REPAIR_BUDGET) {
          this.paddings.push(lineStart);
          text = text.slice(0, lineStart) + PADDING + text.slice(lineStart);
          continue;
        }
        const root = parseLenient(text);
        if (root) return root;
        throw this.syntaxFault(error.reason, offset);
      }
    }
  }

  originalOffset(offset: number): number {
    return this.paddings.reduce((rest, start) => rest - Math.min(Math.max(offset - start, 0), PADDING.length), offset);
  }

  private syntaxFault(reason: string, offset: number): Fault {
    // An open quote or bracket swallows the lines after it, so the cause lies just above the first repair.
    const [firstRepair] = this.paddings;
    if (
      reason === 'deficient indentation' ||
      (firstRepair !== undefined && /unexpected end|missed comma/.test(reason))
    ) {
      const end = this.text.slice(0, firstRepair ?? offset).trimEnd().length;
      return new Fault(end, 'invalid YAML: a quote or bracket is still open at the end of this line', SYNTAX_FIX);
    }
    return new Fault(offset, `invalid YAML: ${reason}`, SYNTAX_FIX);
  }
}

function onlyRoot([root, ...others]: Node[]): Node | undefined {
  const dropped = others.find((other) => other.offset >= 0);
  if (dropped === undefined) return root;
  throw new Fault(
    dropped.offset,
    'kubectl would drop this document without a word',
    'start it with a line of "---", and end lines with LF or CRLF',
  );
}
