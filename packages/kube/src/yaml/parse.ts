import { loadJsYaml, parseFast } from './parse-fast';
import { parseLenient } from './parse-lenient';
import { parseSimple } from './parse-simple';
import { quotedContinuations } from './quoted-lines';
import { Fault, type Node, tooDeep } from './tree';

const PADDING = ' '.repeat(128);
/** Each repair parses the document again, so this bounds the characters parsed in all. */
const REPAIR_BUDGET = 50_000_000;
const SINGLE_REPAIRS = 4;
const SYNTAX_FIX = 'check the indentation, quotes and brackets here and on the lines above';
const BAD_TAG = {
  message: 'invalid YAML: a value that starts with ! is a tag, and this one is malformed',
  fix: 'put the value in quotes',
};

/** Parses one document, and maps the offsets of its nodes and faults back to the text. */
export class Parser {
  /** The start of each padded line in the original text, in ascending order. */
  private paddings: number[] = [];

  constructor(private readonly text: string) {}

  /** Undefined when the document holds only comments. */
  parse(): Node | undefined {
    return parseSimple(this.text) ?? this.parseInFull();
  }

  private parseInFull(): Node | undefined {
    const { YAMLException } = loadJsYaml();
    let text = this.text;
    for (let spent = 0; ; spent += text.length) {
      try {
        return onlyRoot(parseFast(text));
      } catch (error) {
        if (!(error instanceof YAMLException)) throw error;
        const offset = error.mark?.position ?? 0;
        if (error.reason.startsWith('nesting exceeded')) throw tooDeep(offset);
        // Inside quotes and brackets kubectl ignores indentation, while the YAML standard demands it.
        const lineStart = this.originalOffset(offset - (error.mark?.column ?? 0));
        const isNewLine = offset < text.length && !this.paddings.includes(lineStart);
        if (error.reason === 'deficient indentation' && isNewLine && spent < REPAIR_BUDGET) {
          text = this.pad(lineStart);
          continue;
        }
        const root = parseLenient(text);
        if (root) return root;
        throw this.syntaxFault(error.reason, offset);
      }
    }
  }

  originalOffset(offset: number): number {
    let rest = offset;
    for (const start of this.paddings) {
      if (rest <= start) break;
      rest = Math.max(rest - PADDING.length, start);
    }
    return rest;
  }

  /** The text with one more line indented. Some published CRDs need hundreds, so those are then found in one pass. */
  private pad(lineStart: number): string {
    const others = this.paddings.length === SINGLE_REPAIRS ? quotedContinuations(this.text) : [];
    this.paddings = [...new Set([...this.paddings, lineStart, ...others])].sort((a, b) => a - b);
    return [0, ...this.paddings].map((start, i) => this.text.slice(start, this.paddings[i])).join(PADDING);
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
    // The parser's reasons quote the text only when they are about a tag.
    return new Fault(offset, `invalid YAML: ${reason}`, SYNTAX_FIX, /\btag\b/.test(reason) ? BAD_TAG : undefined);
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
