import type { ts } from '../ts.js';

/** Where the parts of a component's syntax tree come from. */
export interface ComponentLayout {
  /** Of the file as written. The code after it declares what the framework implies. */
  readonly length: number;
  /** Where the props are declared, which stands for any place in that code. */
  readonly interfaceAt: number;
}

/** Has an entry for the syntax tree of each component. */
export const componentLayouts: WeakMap<ts.SourceFileLike, ComponentLayout> = new WeakMap();

/** Whether a node is not written in its component, but stands for what the framework does at any time. */
export function isImplied(node: ts.Node): boolean {
  return node.end > (componentLayouts.get(node.getSourceFile())?.length ?? Infinity);
}
