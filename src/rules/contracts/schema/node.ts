import type { DataPath, Segment } from '../../../data/data-path.js';
import type { Applicator, Keywords } from './keywords.js';
import { patternOf } from './runaway.js';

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

/** The keywords whose subschemas can make demands of the very value that their holder judges. */
export const SAME_VALUE = ['$ref', 'allOf', 'anyOf', 'oneOf', 'then', 'else', 'dependentSchemas'] as const;

/** The subschemas that can apply to the same value as these. */
export function possible(nodes: readonly SchemaNode[]): SchemaNode[] {
  return reachable(nodes, (node) => listed(node, ...SAME_VALUE));
}

export function namesIn(node: SchemaNode): string[] {
  return [...named(node, 'properties').keys()].map(String);
}

export function patternsIn(node: SchemaNode): string[] {
  return [...named(node, 'patternProperties').keys()].map(String);
}

/** The subschemas that a node gives a key by its name or by a pattern. */
function declared(node: SchemaNode, key: string): SchemaNode[] {
  const byName = named(node, 'properties').get(key);
  const byPattern = [...named(node, 'patternProperties')]
    .filter(([source]) => patternOf(String(source)).test(key))
    .map(([, child]) => child);
  return byName ? [byName, ...byPattern] : byPattern;
}

/** The subschemas that a node holds the member under a key or an index to. */
export function childrenAt(node: SchemaNode, segment: Segment): SchemaNode[] {
  const evaluated = (holder: SchemaNode): SchemaNode[] => {
    if (typeof segment === 'number') {
      const positional = named(holder, 'prefixItems').get(segment);
      return positional ? [positional] : listed(holder, 'items');
    }
    const own = declared(holder, segment);
    return own.length > 0 ? own : listed(holder, 'additionalProperties');
  };
  const rest = single(node, typeof segment === 'number' ? 'unevaluatedItems' : 'unevaluatedProperties');
  return rest && possible([node]).every((holder) => evaluated(holder).length === 0)
    ? [rest]
    : evaluated(node);
}

/** Whether a node lists the keys of an object. One that lists none describes a free-form map. */
export function listsKeys(node: SchemaNode): boolean {
  return node.children.has('properties') || node.children.has('patternProperties');
}

export function allowsMore(node: SchemaNode): boolean {
  return listed(node, 'additionalProperties', 'unevaluatedProperties').some((child) => !child.never);
}

export function knowsKey(node: SchemaNode, key: string): boolean {
  return declared(node, key).length > 0 || (node.own.required?.includes(key) ?? false) || allowsMore(node);
}
