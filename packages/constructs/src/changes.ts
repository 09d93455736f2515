import { ensure } from '@keelson/kube';
import type { IConstruct } from 'constructs';

/** A pod decides its SCC, which its account's roles must then grant. */
const STAGES = ['pods', 'roles'] as const;

type Stage = (typeof STAGES)[number];

const listenersByRoot = new WeakMap<IConstruct, Record<Stage, (() => void)[]>>();

/**
 * cdk8s computes an object's fields late, but the object must be in the tree before synthesis. So a construct whose
 * set of objects depends on other declarations redoes it whenever one changes.
 */
export function onChange(construct: IConstruct, listener: () => void, stage: Stage = 'roles'): void {
  ensure(listenersByRoot, construct.node.root, () => ({ pods: [], roles: [] }))[stage].push(listener);
}

export function changed(construct: IConstruct): void {
  const listeners = listenersByRoot.get(construct.node.root);
  for (const stage of STAGES) for (const listener of listeners?.[stage] ?? []) listener();
}
