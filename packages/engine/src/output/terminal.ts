/** Shows control and direction characters as escapes, so that text from a manifest cannot steer a terminal or a log. */
export function harmless(text: string): string {
  return text.replace(
    /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** JSON that is as safe to print, and parses to the same value. */
export function harmlessJson(value: unknown): string {
  return `${JSON.stringify(value, null, 2).split('\n').map(harmless).join('\n')}\n`;
}

/** `1 file`, `2 files`. */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}
