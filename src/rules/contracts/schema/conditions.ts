import { certain, listed, named, type SchemaNode, single } from './node.js';

/** That a value passes or fails a subschema, or has a key. */
export type SchemaCondition =
  | { readonly test: SchemaNode; readonly passes: boolean }
  | { readonly key: string };

/** A subschema that applies to a value that meets the conditions. */
export interface Conditioned {
  readonly node: SchemaNode;
  readonly conditions: readonly SchemaCondition[];
}

/** Each subschema that can apply to the same value as a node. `withIf` adds the subschemas under `if` too. */
export function conditioned(
  start: SchemaNode,
  withIf: boolean,
  conditions: readonly SchemaCondition[] = [],
): Conditioned[] {
  return certain([start]).flatMap((node) => {
    const under = (child: SchemaNode, condition: SchemaCondition): Conditioned[] =>
      conditioned(child, withIf, [...conditions, condition]);
    const test = single(node, 'if') ?? node;
    return [
      { node, conditions },
      ...listed(node, 'anyOf', 'oneOf').flatMap((branch) => under(branch, { test: branch, passes: true })),
      ...listed(node, 'then', ...(withIf ? (['if'] as const) : [])).flatMap((branch) =>
        under(branch, { test, passes: true }),
      ),
      ...listed(node, 'else').flatMap((branch) => under(branch, { test, passes: false })),
      ...[...named(node, 'dependentSchemas')].flatMap(([key, child]) => under(child, { key: String(key) })),
    ];
  });
}

/** Under its conditions, `unevaluatedItems` leaves alone the items before `from` and those that match `contained`. */
export interface Exemption {
  readonly conditions: readonly SchemaCondition[];
  readonly from: number;
  readonly contained: readonly SchemaNode[];
}

/** A list satisfies a node's `unevaluatedItems` if it does so under one of these. The first always applies. */
export function itemExemptions(node: SchemaNode): Exemption[] {
  const reachOf = (holder: SchemaNode): number =>
    holder.children.has('items') || (holder !== node && holder.children.has('unevaluatedItems'))
      ? Infinity
      : named(holder, 'prefixItems').size;
  const exemption = (holders: readonly SchemaNode[], conditions: readonly SchemaCondition[]): Exemption => ({
    conditions,
    from: Math.max(...holders.map(reachOf)),
    contained: holders.flatMap((holder) => listed(holder, 'contains')),
  });
  const always = certain([node]);
  const sometimes = conditioned(node, true).filter(
    ({ node: holder, conditions }) =>
      conditions.length > 0 && (reachOf(holder) > 0 || holder.children.has('contains')),
  );
  return [
    exemption(always, []),
    ...sometimes.map((holder) => exemption([...always, holder.node], holder.conditions)),
  ];
}
