import { Validator } from '@cfworker/json-schema';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { edits, type Schema, values } from './schemas.arbitrary.js';
import { json, judgeData, judgeSchemas } from './support.js';

const POOL = fc.sample(values, { seed: 1, numRuns: 500 });

/** A validator that shares no code with the one under test. */
function standard(schema: Schema) {
  const validator = new Validator(structuredClone(schema), '2020-12');
  return (value: unknown) => validator.validate(value).valid;
}

const underContract = (schema: Schema, value: unknown) =>
  judgeData(schema, 'data.json', json(value)).status === 'ACCEPTED';

test('no loosening is called safe, and every instance proves its claim', { tags: 'long' }, () => {
  const counts = { accepted: 0, 'loosened-spec': 0, 'undecided-spec': 0 };
  const property = fc.property(edits, ({ old, fresh }) => {
    const { violations } = judgeSchemas(old, fresh);
    counts[(violations[0]?.rule ?? 'accepted') as keyof typeof counts]++;
    const [wasValid, isValid] = [standard(old), standard(fresh)];
    if (violations.length === 0)
      expect(POOL.filter((value) => isValid(value) && !wasValid(value))).toEqual([]);
    for (const violation of violations) {
      if (violation.rule === 'undecided-spec') continue;
      expect(violation.rule).toBe('loosened-spec');
      const { instance } = violation as { instance?: unknown };
      expect(isValid(instance)).toBe(true);
      expect(underContract(old, instance)).toBe(false);
      if (violation.error.startsWith('A standard validator')) expect(wasValid(instance)).toBe(false);
      else expect(underContract(fresh, instance)).toBe(true);
    }
  });
  fc.assert(property, { seed: 5, numRuns: 600 });
  expect(counts['loosened-spec']).toBeGreaterThan(60);
  // The generator includes back references and `maxContains`, which cannot always be decided.
  expect(counts['undecided-spec']).toBeLessThan(0.02 * 600);
});

test('an accepted edit admits no key that the contract refused', { tags: 'long' }, () => {
  const objects = POOL.filter((value) => JSON.stringify(value).includes(':')).slice(0, 60);
  const refusedAmong = (schema: Schema) => {
    const text = objects.map((value) => `--- ${JSON.stringify(value)}\n`);
    const lines = [0, 20, 40].flatMap((from) =>
      judgeData(schema, 'data.yaml', text.slice(from, from + 10).join('')).violations.map(
        ({ line }) => from + line,
      ),
    );
    return new Set(lines);
  };
  const property = fc.property(edits, ({ old, fresh }) => {
    fc.pre(JSON.stringify(old).includes('"properties"') && judgeSchemas(old, fresh).status === 'ACCEPTED');
    const still = refusedAmong(fresh);
    expect([...refusedAmong(old)].filter((line) => !still.has(line))).toEqual([]);
  });
  fc.assert(property, { seed: 6, numRuns: 120 });
});

test('a further demand, and another order of keys, always pass', { tags: 'long' }, () => {
  const reversed = (value: unknown): unknown =>
    JSON.parse(JSON.stringify(value), (_key, part) =>
      part?.constructor === Object ? Object.fromEntries(Object.entries(part).reverse()) : part,
    );
  const demand = fc.constantFrom(
    { minLength: 1 },
    { type: 'object' },
    { maxItems: 1 },
    { minimum: 1 },
    { maxProperties: 1 },
  );
  const property = fc.property(edits, demand, ({ old }, more) => {
    const fresh = reversed({ ...old, description: 'Tighter.', allOf: [...(old.allOf ?? []), more] });
    expect(judgeSchemas(old, fresh).violations).toEqual([]);
  });
  fc.assert(property, { seed: 7, numRuns: 300 });
});

test('an approval of one loosening does not cover a further one', () => {
  const idFor = (fresh: object) => judgeSchemas({ minimum: 1024 }, fresh).violations[0]?.id;
  expect(idFor({ minimum: 443 })).toBe(idFor({ description: 'HTTPS too.', minimum: 443 }));
  expect(idFor({ minimum: 443 })).not.toBe(idFor({ minimum: 1 }));
});

test('one bound among many branches and conditions is found, and its tightening is proved', () => {
  const schemaWith = (limit: number) => ({
    type: 'object',
    required: ['kind'],
    oneOf: Array.from({ length: 30 }, (_item, at) => ({
      properties: {
        kind: { const: `k${at}` },
        options: { properties: { [`size${at}`]: { type: 'integer', maximum: at === 17 ? limit : 9 } } },
      },
    })),
    allOf: Array.from({ length: 30 }, (_item, at) =>
      JSON.parse(`{ "if": { "required": ["a${at}"] }, "then": { "required": ["b${at}"] } }`),
    ),
  });
  expect(judgeSchemas(schemaWith(9), schemaWith(5)).violations).toEqual([]);
  expect(judgeSchemas(schemaWith(9), schemaWith(20)).violations).toMatchObject([
    { rule: 'loosened-spec', instance: { kind: 'k17', options: { size17: 10 } } },
  ]);
});
