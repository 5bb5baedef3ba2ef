import type { DataPath, Segment } from '../../../data/data-path.js';
import type { Applicator, Keywords } from './keywords.js';

/** One subschema in the terms of draft 2020-12, with its references followed. Only `$ref` makes cycles. */
export interface SchemaNode {
  readonly file: string;
  readonly pointer: DataPath;
  /** Its title, or its name among the definitions. */
  readonly title?: string;
  /** What to call it when it has no title. */
  readonly label: string;
  /** The schema `false`. */
  readonly never?: boolean;
  readonly own: Keywords;
  readonly children: Map<Applicator, Map<Segment, SchemaNode>>;
}

const NONE: ReadonlyMap<Segment, SchemaNode> = new Map();

export function named(node: SchemaNode, keyword: Applicator): ReadonlyMap<Segment, SchemaNode> {
  return node.children.get(keyword) ?? NONE;
}

export function listed(node: SchemaNode, ...keywords: readonly Applicator[]): SchemaNode[] {
  return keywords.flatMap((keyword) => [...named(node, keyword).values()]);
}

export function single(node: SchemaNode, keyword: Applicator): SchemaNode | undefined {
  return named(node, keyword).get(0);
}

/** The nodes and all that `next` leads to from them, each once, in the order of writing. */
export function reachable(
  roots: readonly SchemaNode[],
  next: (node: SchemaNode) => readonly SchemaNode[] = (node) => listed(node, ...node.children.keys()),
): SchemaNode[] {
  const found = new Set<SchemaNode>();
  const stack = roots.toReversed();
  for (let node = stack.pop(); node; node = stack.pop()) {
    if (found.has(node)) continue;
    found.add(node);
    for (const child of next(node).toReversed()) stack.push(child);
  }
  return [...found];
}

/** The subschemas that apply to a value whenever these do. */
export function certain(nodes: readonly SchemaNode[]): SchemaNode[] {
  return reachable(nodes, (node) => listed(node, '$ref', 'allOf'));
}

/** The subschemas that can apply to the same value as these. */
export function possible(nodes: readonly SchemaNode[]): SchemaNode[] {
  return reachable(nodes, (node) =>
    listed(node, '$ref', 'allOf', 'anyOf', 'oneOf', 'then', 'else', 'dependentSchemas'),
  );
}
