import type { ParsedNode, YAMLError } from 'yaml';
import { aliasTo, type Node, shortTag } from './tree';

const LEFT_OUT: Node = { kind: 'scalar', offset: -1, text: '', plain: true, tag: undefined };

/** kubectl takes a comment that touches a closing quote or bracket. */
function isTolerated(error: YAMLError): boolean {
  return error.code === 'MISSING_CHAR' && error.message.startsWith('Comments must be separated');
}

/** The root of the one document in `text`, by the slower `yaml`. Undefined if that cannot read it either. */
export function parseLenient(text: string): Node | undefined {
  const yaml = require('yaml') as typeof import('yaml');
  const document = yaml.parseDocument(text, { schema: 'failsafe', uniqueKeys: false, prettyErrors: false });
  if (!document.errors.every(isTolerated)) return undefined;
  const anchors = new Map<string, Node>();

  function convert(parsed: ParsedNode | null): Node {
    if (parsed === null) return LEFT_OUT;
    const offset = parsed.range?.[0] ?? -1;
    if (yaml.isAlias(parsed)) return aliasTo(anchors, parsed.source, offset);
    const children: Node[] = [];
    const node: Node = yaml.isScalar(parsed)
      ? {
          kind: 'scalar',
          offset,
          text: parsed.source,
          plain: parsed.type === 'PLAIN',
          tag: parsed.tag && shortTag(parsed.tag),
        }
      : { kind: yaml.isMap(parsed) ? 'map' : 'list', offset, children };
    if (parsed.anchor) anchors.set(parsed.anchor, node);
    if (!yaml.isScalar(parsed)) {
      const parts = yaml.isMap(parsed) ? parsed.items.flatMap(({ key, value }) => [key, value]) : parsed.items;
      for (const part of parts) children.push(convert(part));
    }
    return node;
  }
  return convert(document.contents);
}
