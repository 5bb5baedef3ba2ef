import fc from 'fast-check';

export type Schema = boolean | Record<string, any>;

const KEYS = ['a', 'b', 'c', 'x1'];
const SCALARS = [
  null,
  true,
  false,
  -1,
  0,
  0.5,
  1,
  2,
  2.5,
  3,
  4,
  6,
  '',
  'a',
  'b',
  'ab',
  'abc',
  'A',
  '1',
  'x1',
  'aaaa',
];
const PATTERNS = [
  '^a',
  '^[a-z]+$',
  '^[a-c]*$',
  'b',
  '^(a|b)$',
  '\\d$',
  '^(?!b).',
  '^.{2}$',
  '^(?=.*b)a',
  '^(?!.*c$)\\w+',
  '\\ba',
  '(a)\\1',
  '^a|b$',
];
const TYPES = ['null', 'boolean', 'integer', 'number', 'string', 'array', 'object'];

const key = fc.constantFrom(...KEYS);
const scalar = fc.constantFrom<unknown>(...SCALARS);
const small = fc.integer({ min: 0, max: 3 });
const limit = fc.constantFrom(-1, 0, 0.5, 1, 2, 3, 4);

export const values: fc.Arbitrary<unknown> = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    scalar,
    fc.array(tie('value'), { maxLength: 3 }),
    fc.dictionary(fc.constantFrom(...KEYS, 'z'), tie('value'), { maxKeys: 3, noNullPrototype: true }),
  ),
})).value;

/** One keyword with a value. `inner` applies below the value, and so may refer back to a definition. */
function keyword(depth: number, mayRefer: boolean): fc.Arbitrary<[string, unknown][]> {
  const one = (name: string, value: fc.Arbitrary<unknown>) =>
    value.map((made): [string, unknown][] => [[name, made]]);
  const flat = [
    one('type', fc.constantFrom(...TYPES)),
    one('type', fc.uniqueArray(fc.constantFrom(...TYPES), { minLength: 1, maxLength: 3 })),
    one('enum', fc.uniqueArray(scalar, { minLength: 1, maxLength: 4 })),
    one('const', scalar),
    one(
      'enum',
      fc.uniqueArray(values, { minLength: 1, maxLength: 3, selector: (value) => JSON.stringify(value) }),
    ),
    ...['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum'].map((name) => one(name, limit)),
    ...['minLength', 'maxLength', 'minItems', 'maxItems', 'minProperties', 'maxProperties'].map((name) =>
      one(name, small),
    ),
    one('multipleOf', fc.constantFrom(0.5, 2, 3)),
    one('pattern', fc.constantFrom(...PATTERNS)),
    one('uniqueItems', fc.boolean()),
    one('required', fc.uniqueArray(key, { minLength: 1, maxLength: 2 })),
    one('dependentRequired', fc.dictionary(key, fc.uniqueArray(key, { maxLength: 1 }), { maxKeys: 1 })),
    ...(mayRefer ? [one('$ref', fc.constant('#/$defs/shared'))] : []),
  ];
  if (depth === 0) return fc.oneof(...flat);
  const [same, inner] = [subschema(depth - 1, mayRefer), subschema(depth - 1, true)];
  const properties = one('properties', fc.dictionary(key, inner, { minKeys: 1, maxKeys: 3 }));
  const nested = [
    ...Array.from({ length: 5 }, () => properties),
    one('patternProperties', fc.dictionary(fc.constantFrom('^x', '^[ab]'), inner, { minKeys: 1 })),
    ...['additionalProperties', 'items', 'contains', 'propertyNames'].map((name) => one(name, inner)),
    one('additionalProperties', fc.boolean()),
    one('unevaluatedProperties', fc.oneof(fc.constant(false), inner)),
    fc
      .tuple(inner, small, small)
      .map(([contains, least, most]) =>
        Object.entries({ contains, minContains: least, maxContains: least + most }),
      ),
    one('unevaluatedItems', fc.oneof(fc.constant(false), inner)),
    one('prefixItems', fc.array(inner, { minLength: 1, maxLength: 2 })),
    ...['allOf', 'anyOf', 'oneOf'].map((name) => one(name, fc.array(same, { minLength: 1, maxLength: 3 }))),
    one('not', same),
    one('dependentSchemas', fc.dictionary(key, same, { maxKeys: 1 })),
    fc
      .tuple(same, same, same)
      .map((parts) => ['if', 'then', 'else'].map((name, at): [string, unknown] => [name, parts[at]])),
  ];
  return fc.oneof(fc.oneof(...flat), fc.oneof(...nested));
}

const made = new Map<string, fc.Arbitrary<Record<string, any>>>();

function subschema(depth: number, mayRefer: boolean): fc.Arbitrary<Record<string, any>> {
  const name = `${depth} ${mayRefer}`;
  if (!made.has(name)) {
    const keywords = fc.array(keyword(depth, mayRefer), { minLength: 1, maxLength: 3 });
    made.set(
      name,
      keywords.map((entries) => JSON.parse(JSON.stringify(Object.fromEntries(entries.flat())))),
    );
  }
  return made.get(name)!;
}

export const schemas = fc
  .tuple(subschema(2, true), subschema(1, false))
  .map(([root, shared]): Record<string, any> => ({ ...root, $defs: { shared } }));

function subschemasOf(schema: Schema): Record<string, any>[] {
  if (typeof schema === 'boolean') return [];
  const singles = [
    'unevaluatedItems',
    'unevaluatedProperties',
    'additionalProperties',
    'items',
    'contains',
    'propertyNames',
    'not',
    'if',
    'then',
    'else',
  ];
  const groups = [
    'properties',
    'patternProperties',
    'dependentSchemas',
    '$defs',
    'prefixItems',
    'allOf',
    'anyOf',
    'oneOf',
  ];
  const children = [
    ...singles.flatMap((name) => schema[name] ?? []),
    ...groups.flatMap((name) => Object.values<Schema>(schema[name] ?? {})),
  ];
  return [schema, ...children.flatMap(subschemasOf)];
}

/** A schema, and the same with one keyword removed, set or added somewhere in it. */
export const edits = fc
  .tuple(schemas, fc.nat(), fc.nat(), fc.option(keyword(1, false), { freq: 3 }), fc.boolean())
  .map(([old, place, which, entries, reversed]) => {
    const fresh = structuredClone(old);
    const places = subschemasOf(fresh);
    const target = places[place % places.length]!;
    const names = Object.keys(target).filter((name) => name !== '$defs');
    if (entries) Object.assign(target, JSON.parse(JSON.stringify(Object.fromEntries(entries))));
    else delete target[names[which % names.length] ?? ''];
    return reversed ? { old: fresh, fresh: old } : { old, fresh };
  });
