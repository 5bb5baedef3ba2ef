import { z } from 'zod';
import { isRecord } from '../../../support/record.js';

const JSON_TYPES = ['null', 'boolean', 'number', 'string', 'array', 'object'] as const;
export type JsonType = (typeof JSON_TYPES)[number];

export function typeOf(value: unknown): JsonType {
  if (value === null) return 'null';
  return Array.isArray(value) ? 'array' : (typeof value as JsonType);
}

const count = z.number().min(0).multipleOf(1);

/** The keywords that constrain a value and hold no subschema. */
export const keywords = z
  .object({
    type: z.array(z.enum([...JSON_TYPES, 'integer'])).min(1),
    enum: z.array(z.unknown()).min(1),
    minimum: z.number(),
    maximum: z.number(),
    exclusiveMinimum: z.number(),
    exclusiveMaximum: z.number(),
    multipleOf: z.number().positive(),
    minLength: count,
    maxLength: count,
    pattern: z.string(),
    format: z.string(),
    minItems: count,
    maxItems: count,
    uniqueItems: z.boolean(),
    minContains: count,
    maxContains: count,
    minProperties: count,
    maxProperties: count,
    required: z.array(z.string()),
    dependentRequired: z.record(z.string(), z.array(z.string())),
  })
  .partial();

export type Keywords = z.output<typeof keywords>;

/** The keywords that hold subschemas, and whether each holds one, a list or a map of them. */
export const APPLICATORS = {
  $ref: 'list',
  allOf: 'list',
  anyOf: 'list',
  oneOf: 'list',
  not: 'one',
  if: 'one',
  ['then' as const]: 'one',
  else: 'one',
  properties: 'map',
  patternProperties: 'map',
  additionalProperties: 'one',
  unevaluatedProperties: 'one',
  propertyNames: 'one',
  dependentSchemas: 'map',
  prefixItems: 'list',
  items: 'one',
  unevaluatedItems: 'one',
  contains: 'one',
} as const;

export type Applicator = keyof typeof APPLICATORS;

const SINCE_2019 = [
  'unevaluatedProperties',
  'unevaluatedItems',
  'dependentRequired',
  'dependentSchemas',
  'minContains',
  'maxContains',
];

/** The keywords that a document's `$schema` leaves without effect. With no `$schema`, every keyword counts. */
export function inertKeywords(document: unknown): readonly string[] {
  const draft = isRecord(document) ? String(document.$schema) : '';
  if (/json-schema\.org\/draft-0\d/.test(draft)) return [...SINCE_2019, 'prefixItems'];
  return draft.includes('json-schema.org/draft/2019-09') ? ['prefixItems'] : [];
}

type Raw = Record<string, unknown>;

/** A subschema of any draft in the words of 2020-12, and how each renamed keyword was written. */
export function modernise(
  raw: Raw,
  inert: readonly string[],
): { schema: Raw; written: Record<string, string> } {
  const schema = Object.fromEntries(Object.entries(raw).filter(([keyword]) => !inert.includes(keyword)));
  const written: Record<string, string> = {};
  const rename = (from: string, to: string, value: unknown = raw[from]): void => {
    schema[to] = value;
    written[to] = from;
  };
  if (Array.isArray(raw.items)) {
    rename('items', 'prefixItems');
    rename('additionalItems', 'items');
  }
  if (isRecord(raw.dependencies)) {
    const entries = Object.entries(raw.dependencies);
    for (const [to, isList] of [
      ['dependentRequired', true],
      ['dependentSchemas', false],
    ] as const) {
      const own = entries.filter(([, value]) => Array.isArray(value) === isList);
      if (own.length > 0) rename('dependencies', to, { ...Object.fromEntries(own), ...(schema[to] as Raw) });
    }
  }
  for (const [flag, bound] of [
    ['exclusiveMinimum', 'minimum'],
    ['exclusiveMaximum', 'maximum'],
  ] as const) {
    if (typeof raw[flag] === 'boolean') schema[flag] = raw[flag] ? raw[bound] : undefined;
    if (raw[flag] === true) schema[bound] = undefined;
  }
  if (raw.type !== undefined)
    schema.type = [...new Set([raw.type, raw.nullable === true ? 'null' : []].flat())];
  if ('const' in raw) {
    if ('enum' in raw) schema.allOf = [raw.allOf ?? [], { enum: raw.enum }].flat();
    rename('const', 'enum', [raw.const]);
  }
  if (!('if' in raw)) for (const keyword of ['then', 'else']) delete schema[keyword];
  return { schema, written };
}
