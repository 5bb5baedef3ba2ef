import { once, perObject } from '../../../support/memo.js';
import { conditioned, itemExemptions, type SchemaCondition } from '../schema/conditions.js';
import type { JsonType, Keywords } from '../schema/keywords.js';
import { listed, named, namesIn, patternsIn, type SchemaNode } from '../schema/node.js';
import { formatTest, Validator } from '../schema/validator.js';
import { schemaIdentityOf } from './identity.js';
import {
  all,
  ALWAYS,
  among,
  any,
  at,
  atom,
  has,
  holds,
  implies,
  isType,
  items,
  keys,
  matches,
  NEVER,
  not,
  type Term,
} from './terms.js';

/** Each keyword that bounds something: the type that it is about, and whether from above. */
export const BOUNDS = {
  minimum: ['number', false],
  exclusiveMinimum: ['number', false],
  maximum: ['number', true],
  exclusiveMaximum: ['number', true],
  minLength: ['string', false],
  maxLength: ['string', true],
  minItems: ['array', false],
  maxItems: ['array', true],
  minProperties: ['object', false],
  maxProperties: ['object', true],
} as const satisfies Partial<Record<keyof Keywords, readonly [JsonType, boolean]>>;

const MOST_CONDITIONAL_PATTERNS = 6;

/** Between them, a value of every format that the validator knows. */
const FORMAT_SAMPLES = [
  ...'2020-01-01 2020-01-01T00:00:00Z 00:00:00Z P1D https://example.com/ user@example.com example.com'.split(
    ' ',
  ),
  ...'192.0.2.1 2001:db8::1 123e4567-e89b-42d3-a456-426614174000 /a #/a 0/a YQ== ('.split(' '),
  'not valid',
  2 ** 31,
];

/** What a subschema demands, as the standard reads it. */
export const termOf: (node: SchemaNode) => Term = perObject((node: SchemaNode): Term => {
  if (node.never) return NEVER;
  if (node.children.size === 0) return all(valueTerms(node.own));
  const expand = once(() =>
    all([...valueTerms(node.own), ...objectTerms(node), ...listTerms(node), ...logicTerms(node)]),
  );
  return { id: schemaIdentityOf(node), op: 'lazy', expand };
});

const multipleOf = (step: number): Term => atom({ op: 'multiple', of: 'number', step }, step);
const requires = (names: readonly string[]): Term =>
  all(names.map((name) => implies(isType('object'), has([name]))));

/** A format says nothing about a value of another type. */
const FORMATTED = any([isType('string'), isType('number')]);

function valueTerms(own: Keywords): Term[] {
  const { type, format, pattern } = own;
  const test = format === undefined ? undefined : formatTest(format);
  const bounds = Object.entries(BOUNDS).flatMap(([keyword, [of, upper]]) => {
    const limit = own[keyword as keyof typeof BOUNDS];
    const exclusive = keyword.startsWith('exclusive');
    return limit === undefined ? [] : [atom({ op: 'bound', of, limit, upper, exclusive }, keyword, limit)];
  });
  return [
    type
      ? any(type.map((name) => (name === 'integer' ? all([isType('number'), multipleOf(1)]) : isType(name))))
      : ALWAYS,
    own.enum ? among(own.enum) : ALWAYS,
    ...bounds,
    own.multipleOf === undefined ? ALWAYS : multipleOf(own.multipleOf),
    pattern === undefined ? ALWAYS : matches(pattern),
    test ? implies(FORMATTED, atom({ op: 'opaque', test, samples: FORMAT_SAMPLES }, String(format))) : ALWAYS,
    own.uniqueItems ? atom({ op: 'unique', of: 'array' }) : ALWAYS,
    ...(own.required ?? []).map((name) => requires([name])),
    ...Object.entries(own.dependentRequired ?? {}).map(([name, others]) =>
      implies(has([name]), requires(others)),
    ),
  ];
}

/** The keys that a node does not declare. */
function otherKeys(node: SchemaNode): Term {
  return not(any([among(namesIn(node)), ...patternsIn(node).map(matches)]));
}

function objectTerms(node: SchemaNode): Term[] {
  return [
    ...[...named(node, 'properties')].map(([name, child]) => at([name], termOf(child))),
    ...[...named(node, 'patternProperties')].map(([source, child]) =>
      keys(matches(String(source)), termOf(child)),
    ),
    ...listed(node, 'additionalProperties').map((child) => keys(otherKeys(node), termOf(child))),
    ...listed(node, 'propertyNames').map((child) => keys(not(termOf(child)), NEVER)),
    ...[...named(node, 'dependentSchemas')].map(([name, child]) => implies(has([name]), termOf(child))),
    ...listed(node, 'unevaluatedProperties').map((child) => unevaluatedKeys(node, termOf(child))),
  ];
}

function listTerms(node: SchemaNode): Term[] {
  const prefix = listed(node, 'prefixItems');
  const { minContains = 1, maxContains } = node.own;
  const atLeast = (least: number, value: Term): Term =>
    least === 0 ? ALWAYS : atom({ op: 'count', of: 'array', least, value }, least, value.id);
  return [
    ...prefix.map((child, index) => at([index], termOf(child))),
    ...listed(node, 'items').map((child) => items(prefix.length, Infinity, termOf(child))),
    ...listed(node, 'contains').flatMap((child) => [
      atLeast(minContains, termOf(child)),
      maxContains === undefined
        ? ALWAYS
        : implies(isType('array'), not(atLeast(maxContains + 1, termOf(child)))),
    ]),
    ...listed(node, 'unevaluatedItems').map((child) => unevaluatedItems(node, termOf(child))),
  ];
}

function logicTerms(node: SchemaNode): Term[] {
  const termsOf = (keyword: Parameters<typeof listed>[1]): Term[] => listed(node, keyword).map(termOf);
  const [condition = ALWAYS] = termsOf('if');
  const exclusive = termsOf('oneOf');
  return [
    ...termsOf('$ref'),
    ...termsOf('allOf'),
    ...termsOf('not').map(not),
    ...termsOf('then').map((branch) => implies(condition, branch)),
    ...termsOf('else').map((branch) => implies(not(condition), branch)),
    node.children.has('anyOf') ? any(termsOf('anyOf')) : ALWAYS,
    node.children.has('oneOf') ? any(exclusive) : ALWAYS,
    ...exclusive.flatMap((branch, index) =>
      exclusive.slice(0, index).map((other) => implies(branch, not(other))),
    ),
  ];
}

/** A subschema that applies to a value that meets the conditions. */
export interface Conditional {
  readonly node: SchemaNode;
  readonly when: Term;
}

function whenMet(conditions: readonly SchemaCondition[]): Term {
  return all(
    conditions.map((condition) => {
      if ('key' in condition) return has([condition.key]);
      return condition.passes ? termOf(condition.test) : not(termOf(condition.test));
    }),
  );
}

export function conditionals(start: SchemaNode, withIf: boolean): Conditional[] {
  return conditioned(start, withIf).map(({ node, conditions }) => ({ node, when: whenMet(conditions) }));
}

function unevaluatedKeys(node: SchemaNode, value: Term): Term {
  const holders = conditionals(node, true);
  const patterned = holders.filter((holder) => patternsIn(holder.node).length > 0);
  if (patterned.filter(({ when }) => when !== ALWAYS).length > MOST_CONDITIONAL_PATTERNS) return opaque(node);
  const names = [...new Set(holders.flatMap((holder) => namesIn(holder.node)))];
  const declared = (name: string): Term =>
    any(holders.filter((holder) => named(holder.node, 'properties').has(name)).map(({ when }) => when));
  /** Goes through the holders of patterns, each of which applies or does not. */
  const given = (matched: Term, [holder, ...others]: readonly Conditional[]): Term => {
    if (!holder) {
      const perName = names.map((name) =>
        any([declared(name), holds(matched, name) ? ALWAYS : at([name], value)]),
      );
      return all([keys(not(any([among(names), matched])), value), ...perName]);
    }
    const applying = given(any([matched, ...patternsIn(holder.node).map(matches)]), others);
    return holder.when === ALWAYS ? applying : any([all([holder.when, applying]), given(matched, others)]);
  };
  const takesAll = (holder: SchemaNode): boolean =>
    holder.children.has('additionalProperties') ||
    (holder !== node && holder.children.has('unevaluatedProperties'));
  return any([
    ...holders.filter((holder) => takesAll(holder.node)).map(({ when }) => when),
    given(NEVER, patterned),
  ]);
}

function unevaluatedItems(node: SchemaNode, value: Term): Term {
  return any(
    itemExemptions(node).map(({ conditions, from, contained }) =>
      all([
        whenMet(conditions),
        from === Infinity ? ALWAYS : items(from, Infinity, any([value, ...contained.map(termOf)])),
      ]),
    ),
  );
}

/** The whole node, left to the validator. */
function opaque(node: SchemaNode): Term {
  const validator = once(() => new Validator(node));
  return atom(
    { op: 'opaque', test: (value) => validator().admits(node, value), samples: [] },
    schemaIdentityOf(node),
  );
}
