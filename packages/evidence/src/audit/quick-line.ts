// Reads the line that the API server writes at the Metadata level, several times as fast as JSON.parse.
// The pattern takes only valid JSON with its keys in the server's order. Any other line is parsed in full.

const PLAIN = String.raw`[^"\\\x00-\x1f]*`;
const STRING = String.raw`"${PLAIN}(?:\\(?:["\\/bfnrt]|u[0-9a-fA-F]{4})${PLAIN})*"`;
const KEPT = `"(${PLAIN})"`;
const INTEGER = String.raw`(?:0|[1-9]\d{0,8})`;
const listOf = (item: string): string => `(?:${item}(?:,${item})*)?`;
const STRINGS = String.raw`\[${listOf(STRING)}\]`;
const maybe = (key: string, value: string): string => `(?:,"${key}":${value})?`;
const OTHER_ANNOTATION = String.raw`"(?!authorization\.k8s\.io/(?:decision|reason)")${PLAIN}":${STRING}`;

const USER = [
  `{"username":${KEPT}`,
  maybe('uid', STRING),
  maybe('groups', STRINGS),
  maybe('extra', `{${listOf(`${STRING}:${STRINGS}`)}}`),
  '}',
].join('');

const OBJECT_REF = [
  `{"resource":${KEPT}`,
  maybe('namespace', KEPT),
  maybe('name', KEPT),
  maybe('uid', STRING),
  maybe('apiGroup', KEPT),
  maybe('apiVersion', STRING),
  maybe('resourceVersion', STRING),
  maybe('subresource', KEPT),
  '}',
].join('');

const STATUS = [
  '{"metadata":{}',
  maybe('status', STRING),
  maybe('message', `(${STRING})`),
  maybe('reason', STRING),
  maybe('details', `{${listOf(`${STRING}:${STRING}`)}}`),
  `,"code":(${INTEGER})}`,
].join('');

const ANNOTATIONS = [
  `{(?:${OTHER_ANNOTATION},)*`,
  String.raw`"authorization\.k8s\.io/decision":${KEPT},"authorization\.k8s\.io/reason":(${STRING})`,
  `(?:,${OTHER_ANNOTATION})*}`,
].join('');

const LINE = new RegExp(
  [
    String.raw`{"kind":"Event","apiVersion":"audit\.k8s\.io/v1","level":"Metadata","auditID":${KEPT},"stage":${KEPT}`,
    String.raw`,"requestURI":"(${PLAIN}(?:\\u0026${PLAIN})*)","verb":${KEPT},"user":${USER}`,
    maybe('impersonatedUser', USER),
    maybe('sourceIPs', STRINGS),
    maybe('userAgent', STRING),
    maybe('objectRef', OBJECT_REF),
    maybe('responseStatus', STATUS),
    `,"requestReceivedTimestamp":"([0-9]${PLAIN})","stageTimestamp":${STRING}`,
    maybe('annotations', ANNOTATIONS),
    '}',
  ].join(''),
  'y',
);

/**
 * The event that starts at `at`, cut down to what `eventOf` reads, and where it ends.
 * Its strings are views that keep all of `text` alive: store only what `detached` returns.
 */
export function readQuickly(text: string, at: number): { value: unknown; end: number } | undefined {
  LINE.lastIndex = at;
  const match = LINE.exec(text);
  if (match === null) return undefined;
  const [uri = '', verb = '', code, decision] = [match[3], match[4], match[13], match[15]];
  const value = {
    auditID: match[1],
    stage: match[2],
    requestURI: uri.includes('dryRun') || !match[7] ? uri.replaceAll('\\u0026', '&') : uri,
    verb,
    user: { username: match[5] },
    impersonatedUser: { username: match[6] },
    objectRef:
      match[7] === undefined
        ? undefined
        : { resource: match[7], namespace: match[8], name: match[9], apiGroup: match[10], subresource: match[11] },
    responseStatus: {
      message: code === '403' || decision === 'forbid' ? unquote(match[12]) : undefined,
      code: code && Number(code),
    },
    requestReceivedTimestamp: match[14],
    annotations: {
      'authorization.k8s.io/decision': decision,
      'authorization.k8s.io/reason': verb.startsWith('delete') ? unquote(match[16]) : undefined,
    },
  };
  return { value, end: LINE.lastIndex };
}

function unquote(literal: string | undefined): unknown {
  return literal && JSON.parse(literal);
}
