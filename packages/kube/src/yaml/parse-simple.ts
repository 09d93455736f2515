import type { Node, ScalarNode } from './tree';

/** These keep the stacks of this parser and of its patterns small, and stay clear of YAML's limit on a key. */
const MAX_LENGTH = 1_000_000;
const MAX_NESTING = 64;
const MAX_KEY_LENGTH = 1000;

const NOT_PRINTABLE_ASCII = /[^\n -~]/;
const BLOCK_PLAIN = /(?!---|\.\.\.)(?:[\w./$]|-(?=[\w-]))[^\n :]*(?:(?::(?![ \n])| +(?=[^\n #:]))[^\n :]*)*/y;
const FLOW_PLAIN = /(?:[\w./]|-(?=[\w-]))[\w./=@+-]*(?::[\w./=@+-]+)*/y;
const QUOTED = /"[^\n"\\]*"|'[^\n']*'/y;
const [NEWLINE, SPACE, HASH, DASH, COLON, COMMA] = [10, 32, 35, 45, 58, 44];
const [DOUBLE_QUOTE, SINGLE_QUOTE, OPEN_LIST, CLOSE_LIST, OPEN_MAP, CLOSE_MAP] = [34, 39, 91, 93, 123, 125];

const LEFT_OUT: ScalarNode = { kind: 'scalar', offset: -1, text: '', plain: true, tag: undefined };
/** Made once, since a stack trace costs more than a document. */
const UNUSUAL = new Error('not simple YAML');

/**
 * The tree that js-yaml would give, several times sooner, for YAML as most manifests are written: block maps and lists
 * whose values each fit on a line, with no escapes, anchors or tags. Undefined for anything else, valid or not.
 */
export function parseSimple(text: string): Node | undefined {
  if (text.length > MAX_LENGTH || !text.endsWith('\n') || NOT_PRINTABLE_ASCII.test(text)) return undefined;
  try {
    return new SimpleParser(text).document();
  } catch (error) {
    if (error === UNUSUAL) return undefined;
    throw error;
  }
}

class SimpleParser {
  private offset = 0;
  /** The column at which the next key or dash starts, or -1 at the end of the text. */
  private indent = 0;

  constructor(private readonly text: string) {}

  document(): Node {
    this.skipEmptyLines();
    if (this.indent < 0) throw UNUSUAL;
    const root = this.block(0);
    // A line that lines up with no open map or list closes them all, and is left over.
    if (this.indent >= 0) throw UNUSUAL;
    return root;
  }

  private block(depth: number): Node {
    if (depth > MAX_NESTING) throw UNUSUAL;
    const { offset, indent } = this;
    const children: Node[] = [];
    if (!this.isIndicator(DASH)) return this.blockMap(this.scalar(BLOCK_PLAIN), depth);
    do children.push(this.item(depth + 1));
    while (this.indent === indent && this.isIndicator(DASH));
    return { kind: 'list', offset, children };
  }

  private blockMap(firstKey: Node, depth: number): Node {
    const { indent } = this;
    const children: Node[] = [];
    for (let key = firstKey; ; key = this.scalar(BLOCK_PLAIN)) {
      this.passColon(key);
      children.push(key, this.value(depth + 1));
      if (this.indent !== indent) return { kind: 'map', offset: firstKey.offset, children };
    }
  }

  private value(depth: number): Node {
    const { indent } = this;
    const next = this.skipSpaces();
    if (next !== NEWLINE && next !== HASH) return this.lastOnLine(this.inline(BLOCK_PLAIN, depth));
    this.endLine();
    const isNested = this.indent > indent || (this.indent === indent && this.isIndicator(DASH));
    return isNested ? this.block(depth) : LEFT_OUT;
  }

  private item(depth: number): Node {
    const dash = this.offset++;
    this.skipSpaces();
    const node = this.inline(BLOCK_PLAIN, depth);
    if (node.kind !== 'scalar' || !this.isIndicator(COLON)) return this.lastOnLine(node);
    this.indent += node.offset - dash;
    return this.blockMap(node, depth);
  }

  private inline(plain: RegExp, depth: number): Node {
    const { offset } = this;
    const first = this.text.charCodeAt(offset);
    if (first !== OPEN_LIST && first !== OPEN_MAP) return this.scalar(plain);
    if (depth > MAX_NESTING) throw UNUSUAL;
    const close = first === OPEN_MAP ? CLOSE_MAP : CLOSE_LIST;
    const children: Node[] = [];
    this.offset++;
    while (this.skipSpaces() !== close) {
      if (children.length > 0 && this.text.charCodeAt(this.offset++) !== COMMA) throw UNUSUAL;
      this.skipSpaces();
      if (first === OPEN_MAP) {
        const key = this.scalar(FLOW_PLAIN);
        children.push(key);
        this.passColon(key);
        this.skipSpaces();
      }
      children.push(this.inline(FLOW_PLAIN, depth + 1));
    }
    this.offset++;
    return { kind: first === OPEN_MAP ? 'map' : 'list', offset, children };
  }

  private scalar(plain: RegExp): ScalarNode {
    const { text, offset } = this;
    const first = text.charCodeAt(offset);
    const quotes = first === DOUBLE_QUOTE || first === SINGLE_QUOTE ? 1 : 0;
    const pattern = quotes === 1 ? QUOTED : plain;
    pattern.lastIndex = offset;
    if (!pattern.test(text)) throw UNUSUAL;
    this.offset = pattern.lastIndex;
    const content = text.slice(offset + quotes, this.offset - quotes);
    return { kind: 'scalar', offset, text: content, plain: quotes === 0, tag: undefined };
  }

  private passColon(key: Node): void {
    if (!this.isIndicator(COLON) || this.offset - key.offset > MAX_KEY_LENGTH) throw UNUSUAL;
    this.offset++;
  }

  private isIndicator(character: number): boolean {
    if (this.text.charCodeAt(this.offset) !== character) return false;
    const next = this.text.charCodeAt(this.offset + 1);
    return next === SPACE || next === NEWLINE;
  }

  /** Returns the character that follows them. */
  private skipSpaces(): number {
    let next: number;
    while ((next = this.text.charCodeAt(this.offset)) === SPACE) this.offset++;
    return next;
  }

  private lastOnLine(node: Node): Node {
    this.endLine();
    return node;
  }

  private endLine(): void {
    const next = this.skipSpaces();
    if (next === HASH && this.text.charCodeAt(this.offset - 1) === SPACE) {
      this.offset = this.text.indexOf('\n', this.offset);
    } else if (next !== NEWLINE) throw UNUSUAL;
    this.offset++;
    this.skipEmptyLines();
  }

  private skipEmptyLines(): void {
    while (this.offset < this.text.length) {
      const lineStart = this.offset;
      const next = this.skipSpaces();
      this.indent = this.offset - lineStart;
      if (next !== NEWLINE && next !== HASH) return;
      this.offset = this.text.indexOf('\n', this.offset) + 1;
    }
    this.indent = -1;
  }
}
