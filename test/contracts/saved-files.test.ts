import { checkPair, checkTrees } from 'prewrite';
import { describe, expect, test } from 'vitest';
import { contractOn, errorsOf, json, judgeData, judgeSchemas } from './support.js';

const ROW = {
  properties: { name: { type: 'string' }, port: { type: 'integer', minimum: 1024 } },
  required: ['name', 'port'],
};

describe('a table as people save it', () => {
  test.each([
    ['plain', 'name,port\na,2000\nb,80\n', 3],
    ['no final newline', 'name,port\na,2000\nb,80', 3],
    ['semicolons', 'name;port\n"a,b";2000\nb;80\n', 3],
    ['tabs', 'name\tport\na\t2000\nb\t80\n', 3],
    ['an announced delimiter', 'sep=|\nname|port\na|2000\nb|80\n', 4],
    ['blank rows', '\nname,port\n\na,2000\n,\n  \nb,80\n\n', 7],
    ['empty columns at the end', 'name,port,,\na,2000,,\nb,80,,\n', 3],
    ['spaces and quotes', '"name", "port"\n a , "2000"\n"b" , 80\n', 3],
    ['a line break in a cell', 'name,port\n"a\n""é""",2000\nb,80\n', 4],

    ['carriage returns alone', 'name,port\ra,2000\rb,80\r', 3],
  ])('%s', (_name, text, line) => {
    expect(judgeData(ROW, 'data.csv', text).violations).toMatchObject([
      { line, error: '$[1].port must be >= 1024, but is 80.' },
    ]);
  });

  test.each([
    [
      'a title above the header',
      'Services\nname,port\na,2000\n',
      /row has 2 cells, and the header names 1: Services/,
    ],
    ['a padded title', 'Services,\nname,port\na,2000\n', /row has 2 cells, and the header names 1: Services/],
    ['a thousands separator', 'name;port\na;2,000\n', /port must be an integer, but is '2,000'/],
    ['a quote inside a cell', 'name,port\n5" disk,2000\n', /invalid opening quote/],
    ['UTF-16 without a mark', 'n\0a\0m\0e\0', /Save it as UTF-8/],
  ])('%s is named as the cause', (_name, text, cause) => {
    expect(errorsOf(judgeData(ROW, 'data.csv', text))).toEqual([expect.stringMatching(cause)]);
  });
});

describe('input that would take for ever', () => {
  const levels = Array.from(
    { length: 30 },
    (_item, at) => `l${at + 1}: &l${at + 1} [${`*l${at}, `.repeat(9)}]`,
  );
  const bomb = ['l0: &l0 [a]', ...levels].join('\n');
  const REFUSAL = ['The file is refused because its aliases expand to over 500000 values.'];

  test('an alias bomb is refused, under a contract or not', () => {
    expect(errorsOf(judgeData({}, 'data.yaml', bomb))).toEqual(REFUSAL);
    expect(errorsOf(checkPair({ path: 'a.yaml', before: null, after: bomb }))).toEqual(REFUSAL);
  });

  test('an anchor that is merely used often is not', () => {
    const text = `- &a { name: a, port: 2000 }\n${'- { <<: *a }\n'.repeat(2000)}`;
    expect(errorsOf(judgeData({ items: ROW }, 'data.yaml', text))).toEqual([]);
  });

  test.each([
    ['^(a+)+$', '!', 'SCHEMA_VALIDATION_FAILED'],
    [String.raw`^(\w+\s?)*\.$|!$`, '!', undefined],
  ])('a pattern that backtracks for ever, %s, gets its true answer', (pattern, end, gate) => {
    const schema = { properties: { name: { pattern } } };
    expect(judgeData(schema, 'data.json', json({ name: 'a'.repeat(60) + end })).gate).toBe(gate);
  });

  test('a runaway pattern can be repaired, though it ran away on the old file', () => {
    const data = { 'data.json': json(`${'a'.repeat(60)}!`) };
    const verdict = checkTrees({
      before: { ...data, 'schema.json': json({ pattern: '^(a+)+$' }) },
      after: { 'data.json': json('aaa'), 'schema.json': json({ pattern: '^a+$' }) },
      policy: contractOn('data.json'),
    });
    expect(errorsOf(verdict)).toEqual([]);
  });

  test('a pattern whose automaton explodes is left undecided', () => {
    const patternOf = (count: number) => ({
      type: 'string',
      pattern: `^[ab]*a[ab]{${count}}$`,
      minLength: 40,
    });
    expect(judgeSchemas(patternOf(25), patternOf(26)).violations).toMatchObject([{ rule: 'undecided-spec' }]);
  });

  test('references that double at each level are refused', () => {
    const twice = (at: number) => ({ anyOf: [{ $ref: `#/$defs/${at}` }, { $ref: `#/$defs/${at}` }] });
    const $defs = Object.fromEntries(
      Array.from({ length: 40 }, (_item, at) => [at, at ? twice(at - 1) : { type: 'string' }]),
    );
    expect(errorsOf(judgeData({ $ref: '#/$defs/39', $defs }, 'data.json', '1'))).toEqual([
      'The spec schema.json cannot be used: its references apply over 100000 subschemas to one value.',
    ]);
  });

  test.each(['json', 'yaml', 'edn'])('deep nesting in %s is refused', (extension) => {
    for (const depth of [201, 50_000]) {
      expect(errorsOf(judgeData({}, `data.${extension}`, '['.repeat(depth) + ']'.repeat(depth)))).toEqual([
        'The file is refused because it nests deeper than 200 levels.',
      ]);
    }
  });

  test('a long list that is wrong throughout gives a bounded verdict', () => {
    const rows = Array.from({ length: 5000 }, (_item, at) => ({ name: `s${at}`, port: 80 }));
    const schema = { uniqueItems: true, items: { $ref: '#/$defs/row' }, $defs: { row: ROW } };
    expect(judgeData(schema, 'data.json', json(rows), { unique: ['name'] }).violations).toHaveLength(50);
  });
});

test('a path makes a field unique across the entries of a map', () => {
  const text = 'services:\n  a: { port: 1 }\n  b: { port: 1 }\n';
  expect(errorsOf(judgeData({}, 'data.yaml', text, { unique: ['$.services.*.port'] }))).toEqual([
    '$.services.b.port must be unique, but 1 is also on line 2.',
  ]);
});

test('`format` reads a file whose name does not say', () => {
  expect(errorsOf(judgeData(ROW, '.servicerc', 'name: a\nport: 80', { format: 'yaml' }))).toHaveLength(1);
  expect(judgeData(ROW, '.servicerc', 'name: a\nport: 80').skipped).toMatchObject([
    { rule: 'schema', path: '.servicerc' },
  ]);
});
