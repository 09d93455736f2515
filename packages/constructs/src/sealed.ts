import { ensure } from '@keelson/kube';
import type { IConstruct } from 'constructs';

const answersByRoot = new WeakMap<IConstruct, Map<unknown, WeakMap<IConstruct, unknown>>>();

/** Says that an app is built, so that what is derived from its whole tree can be kept. Forgets what was kept before. */
export function seal(construct: IConstruct): void {
  answersByRoot.set(construct.node.root, new Map());
}

/** `derive(scope)`, worked out only once if the app is sealed. Callers must not edit the answer. */
export function onceSealed<Scope extends IConstruct, T>(scope: Scope, derive: (scope: Scope) => T): T {
  const answers = answersByRoot.get(scope.node.root);
  if (answers === undefined) return derive(scope);
  const byScope = ensure(answers, derive, () => new WeakMap());
  return ensure(byScope, scope, () => derive(scope)) as T;
}
