import { ensure } from '@keelson/kube';
import type { IConstruct } from 'constructs';

const listenersByRoot = new WeakMap<IConstruct, (() => void)[]>();

/**
 * cdk8s computes an object's fields late, but the object must be in the tree before synthesis. So a construct whose
 * set of objects depends on other declarations redoes it whenever one changes.
 */
export function onChange(construct: IConstruct, listener: () => void): void {
  ensure(listenersByRoot, construct.node.root, () => []).push(listener);
}

export function changed(construct: IConstruct): void {
  for (const listener of listenersByRoot.get(construct.node.root) ?? []) listener();
}
