import type * as JsYaml from 'js-yaml';
import { MAX_DEPTH } from './limits';
import { aliasTo, type Node, shortTag } from './tree';

let jsYaml: typeof JsYaml | undefined;

export function loadJsYaml(): typeof JsYaml {
  return (jsYaml ??= require('js-yaml') as typeof JsYaml);
}

/** The root of each document in `text`, by js-yaml, whose syntax errors pass through. */
export function parseFast(text: string): Node[] {
  const { EVENT_ID, getScalarValue, parseEvents, SCALAR_STYLE } = loadJsYaml();
  const roots: Node[] = [];
  const anchors = new Map<string, Node>();
  const open: Node[][] = [];
  let siblings = roots;
  // The exact limit is applied to the tree. This one only protects the stack.
  for (const event of parseEvents(text, { maxDepth: MAX_DEPTH + 8 })) {
    if (event.type === EVENT_ID.DOCUMENT) continue;
    if (event.type === EVENT_ID.POP) {
      siblings = open.pop() ?? roots;
      continue;
    }
    const anchor = event.anchorStart < 0 ? undefined : text.slice(event.anchorStart, event.anchorEnd);
    if (event.type === EVENT_ID.ALIAS) {
      siblings.push(aliasTo(anchors, anchor ?? '', event.anchorStart - 1));
      continue;
    }
    let node: Node;
    if (event.type === EVENT_ID.SCALAR) {
      const quoted = event.style === SCALAR_STYLE.SINGLE_QUOTED || event.style === SCALAR_STYLE.DOUBLE_QUOTED;
      node = {
        kind: 'scalar',
        offset: event.valueStart - (quoted ? 1 : 0),
        text: getScalarValue(text, event),
        plain: event.style === SCALAR_STYLE.PLAIN,
        tag: event.tagStart < 0 ? undefined : shortTag(text.slice(event.tagStart, event.tagEnd)),
      };
      siblings.push(node);
    } else {
      const children: Node[] = [];
      node = { kind: event.type === EVENT_ID.MAPPING ? 'map' : 'list', offset: event.start, children };
      siblings.push(node);
      open.push(siblings);
      siblings = children;
    }
    if (anchor !== undefined) anchors.set(anchor, node);
  }
  return roots;
}
