import type { ts } from '../../../syntax/ts.js';
import type { FunctionWithBody } from '../../../syntax/expressions.js';

/** In a list of keys: any element of an array, or any member of an object. */
export const ANY_KEY = '[]';

/** A value on its way: an expression, or the part of it that `keys` lead to. */
export interface FlowStep {
  readonly node: ts.Node;
  readonly keys: readonly string[];
  /** The call through which the function around the node was entered. */
  readonly frame?: Frame;
  /** The step that this one flows into. */
  readonly into?: FlowStep;
}

export interface Frame {
  readonly callee: FunctionWithBody;
  /** What each parameter holds. */
  readonly inputs: readonly (readonly FlowStep[] | undefined)[];
  readonly outer?: Frame;
}

/** What a value is made from. Empty for a constant, and undefined where the code does not tell. */
export type Inputs = readonly FlowStep[] | undefined;

/** Another expression in the same frame. */
export function stepTo(from: FlowStep, node: ts.Node, keys: readonly string[] = from.keys): FlowStep {
  return { node, keys, frame: from.frame };
}

/** A step and all that it flows into, the last being where the trace began. */
export function chainOf(step: FlowStep): FlowStep[] {
  const chain: FlowStep[] = [];
  for (let link: FlowStep | undefined = step; link; link = link.into) chain.push(link);
  return chain;
}
