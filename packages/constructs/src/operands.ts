import { ensure } from '@keelson/kube';
import type { IConstruct } from 'constructs';
import type { ClassOf } from './objects';

const operandsByRoot = new WeakMap<IConstruct, Set<IConstruct>>();

/**
 * Takes a construct out of the tree, because an operator creates it at run time and cdk8s writes whatever is in the
 * tree. It keeps its scope and path.
 */
export function makeOperand(construct: IConstruct): void {
  if (operandsOf(construct).has(construct)) return;
  operandsOf(construct).add(construct);
  construct.node.scope?.node.tryRemoveChild(construct.node.id);
}

export function isOperand(construct: IConstruct): boolean {
  const operands = operandsOf(construct);
  return operands.size > 0 && construct.node.scopes.some((scope) => operands.has(scope));
}

/** Everything at and below `scope`, operands included. */
export function constructsUnder(scope: IConstruct): IConstruct[] {
  const operands = [...operandsOf(scope)].filter((operand) => operand.node.scopes.slice(0, -1).includes(scope));
  return [scope, ...operands].flatMap((top) => top.node.findAll());
}

export function findAll<T>(scope: IConstruct, type: ClassOf<T>): T[] {
  return constructsUnder(scope).filter((construct) => construct instanceof type) as T[];
}

function operandsOf(construct: IConstruct): Set<IConstruct> {
  return ensure(operandsByRoot, construct.node.root, () => new Set());
}
