const SECRET_KIND = /\bkind["']?\s*:\s*["']?Secret(List)?\b/i;
const DATA_KEY = /\b(string)?data\\?["']?\s*:/i;

/** Whether a part of this text, which need not parse, may be a Secret's value and so must not be printed. */
export function mayHoldSecret(text: string): boolean {
  return SECRET_KIND.test(text) && DATA_KEY.test(text);
}
