// OLM reads versions with Go's blang/semver, whose ranges differ from npm's: no ~, ^, v prefix or short version.
const NUMBER = '(0|[1-9]\\d*)';
const IDENTIFIER = `(${NUMBER}|\\d*[A-Za-z-][\\dA-Za-z-]*)`;
const IDENTIFIERS = `${IDENTIFIER}(\\.${IDENTIFIER})*`;
const SUFFIX = `(-${IDENTIFIERS})?(\\+[\\dA-Za-z-]+(\\.[\\dA-Za-z-]+)*)?`;
const VERSION = `${NUMBER}\\.${NUMBER}\\.${NUMBER}${SUFFIX}`;
const COMPARISON = whole(`([<>=!]=?)?(${VERSION}|${NUMBER}\\.(x|x\\.x|${NUMBER}\\.x))`);

const HOST_PART = '[A-Za-z\\d]([A-Za-z\\d-]*[A-Za-z\\d])?';
const HOST = `(${HOST_PART}(\\.${HOST_PART})*|\\[[\\dA-Fa-f:]+\\])(:\\d+)?`;
const PATH_PART = '[a-z\\d]+(([._]|__|-+)[a-z\\d]+)*';
const DIGEST = '(sha256:[\\da-f]{64}|sha384:[\\da-f]{96}|sha512:[\\da-f]{128})';
const NAME_PART = '[a-z\\d]([a-z\\d-]*[a-z\\d])?';

function whole(pattern: string): RegExp {
  return new RegExp(`^${pattern}$`);
}

export const STRICT_VERSION = whole(VERSION);
/** May have a `v`, leading zeros or fewer than three numbers. */
export const TOLERANT_VERSION = whole(`\\s*v?(\\d+(\\.\\d+)?|\\d+\\.\\d+\\.\\d+${SUFFIX})\\s*`);
export const RELEASE = whole(IDENTIFIERS);
export const IMAGE_REFERENCE = whole(`(${HOST}/)?${PATH_PART}(/${PATH_PART})*(:\\w[\\w.-]{0,127})?(@${DIGEST})?`);
/** Both a DNS subdomain and a label value. */
export const CSV_NAME = whole(`(?=.{1,63}$)${NAME_PART}(\\.${NAME_PART})*`);

export function isSkipRange(text: string): boolean {
  const alternatives = text.replace(/([<>=]) +/g, '$1').split(' || ');
  return alternatives.every((all) =>
    all
      .trim()
      .split(/ +/)
      .every((one) => COMPARISON.test(one)),
  );
}
