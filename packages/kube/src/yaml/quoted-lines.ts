/** Indentation and dashes, an optional key, and the first character of the value, if the line has one. */
const LINE = /^((?: *- +)* *)((?:"[^"\n]*"|'[^'\n]*'|[^\s"'#][^\n]*?):(?: +|(?=\r?\n)))?([^\s#]?)/;

/** The start of each line that continues a quoted value of a block map or list. `text` ends with a line break. */
export function quotedContinuations(text: string): number[] {
  const starts: number[] = [];
  // Lines deeper than this continue a plain or block scalar, where a quote is only a character.
  let scalarIndent = Infinity;
  for (let start = 0; start < text.length;) {
    let end = text.indexOf('\n', start) + 1;
    const line = text.slice(start, end);
    const indent = line.search(/\S/);
    if (indent >= 0 && indent <= scalarIndent) {
      const [head = '', lead = '', key, first = ''] = LINE.exec(line) ?? [];
      scalarIndent = Infinity;
      if (first === '"' || first === "'") {
        for (const close = closingQuote(text, start + head.length, first); end <= close;) {
          starts.push(end);
          end = text.indexOf('\n', end) + 1;
        }
      } else if (first !== '') {
        scalarIndent = key === undefined ? lead.lastIndexOf('-') : lead.length;
        if (scalarIndent < 0) scalarIndent = indent - 1;
      }
    }
    start = end;
  }
  return starts;
}

function closingQuote(text: string, from: number, quote: string): number {
  for (let i = from; i < text.length; i++) {
    if (quote === '"' ? text[i] === '\\' : text.startsWith("''", i)) i++;
    else if (text[i] === quote) return i;
  }
  return -1;
}
