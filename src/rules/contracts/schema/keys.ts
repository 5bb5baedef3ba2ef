import type { Segment } from '../../../data/data-path.js';
import { listed, named, possible, type SchemaNode, single } from './node.js';
import { patternOf } from './runaway.js';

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
