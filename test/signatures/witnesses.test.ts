import { checkTrees, type Verdict } from 'prewrite';
import { describe, expect, it } from 'vitest';
import { casesIn, summarise } from '../support/cases.js';
import { faultsOf } from '../support/consumer.js';
import { tempProject } from '../support/project.js';

const policy = { api: { entryPoints: ['src/index.ts'], witnesses: true } };

const breaksIn = ({ violations, warnings }: Verdict) =>
  [...violations, ...warnings].filter((found) => found.gate === 'SIGNATURE_CHANGED');

it(
  'proves at least 90% of the breaking fixtures, and none wrongly',
  { tags: 'long', timeout: 300_000 },
  () => {
    const breaking = casesIn('fixtures/signatures').filter(({ blocks }) => blocks.verdict !== 'accepted\n');
    const proved = breaking.filter((fixture) => {
      const { before, after, title, blocks } = fixture;
      const api = { ...fixture.policy?.api, witnesses: true };
      const verdict = checkTrees({ before, after, policy: { ...fixture.policy, api } });
      const witnesses = breaksIn(verdict).flatMap(({ witness }) => witness ?? []);
      expect(summarise(verdict), title).toBe(blocks.verdict);
      // One that imports by a published name needs the conditions of its consumer, which a plain project lacks.
      const byPath = witnesses.filter((text) => text.includes("'./"));
      expect(faultsOf(fixture, byPath), title).toEqual([]);
      return witnesses.length > 0;
    });
    expect(proved.length / breaking.length).toBeGreaterThanOrEqual(0.9);
  },
);

describe('a parameter that narrows', () => {
  const before = {
    'src/index.ts': "export { pad } from './pad.js';\n",
    'src/pad.ts': 'export function pad(value: string | number): string {\n  return `${value} `;\n}\n',
    'src/table.ts': "import { pad as padded } from './index.js';\n\nexport const cell = padded(1);\n",
    'src/title.ts':
      "import * as text from './pad.js';\n\nconst pad = 1;\nexport const title = text.pad(pad);\n",
  };
  const edit = { 'src/pad.ts': before['src/pad.ts'].replace('string | number', 'string') };
  const after = { ...before, ...edit };
  const witness = "import { pad } from './src/index.js';\n\npad(42);\n";

  it('has a witness, its error, and the uses in the project', () => {
    expect(breaksIn(checkTrees({ before, after, policy }))).toMatchObject([
      {
        witness,
        witnessError: "TS2345: Argument of type 'number' is not assignable to parameter of type 'string'.",
        uses: ['src/table.ts:3', 'src/title.ts:4'],
      },
    ]);
  });

  it('lists only the first few uses', () => {
    const many = { 'src/many.ts': `import { pad } from './pad.js';\n${'pad(1);\n'.repeat(20)}` };
    const [found] = breaksIn(
      checkTrees({ before: { ...before, ...many }, after: { ...after, ...many }, policy }),
    );
    expect(found?.uses).toEqual([2, 3, 4, 5, 6].map((line) => `src/many.ts:${line}`));
  });

  it('has none of them unless asked, and the same id either way', () => {
    const [plain] = breaksIn(
      checkTrees({ before, after, policy: { api: { entryPoints: ['src/index.ts'] } } }),
    );
    const [proved] = breaksIn(checkTrees({ before, after, policy }));
    expect({ ...proved, witness: undefined, witnessError: undefined, uses: undefined }).toEqual(plain);
  });

  it.each(['text', 'markdown'])('is explained by the command as %s', { timeout: 120_000 }, (format) => {
    const under = (side: string, tree: Record<string, string>) =>
      Object.entries(tree).map(([path, text]) => [`${side}/${path}`, text]);
    const project = tempProject(Object.fromEntries([...under('old', before), ...under('new', after)]));
    const { status, stdout } = project.prewrite([
      'pair',
      'old',
      'new',
      '--entry',
      'src/index.ts',
      '--explain',
      '--format',
      format,
    ]);
    expect(status).toBe(1);
    for (const part of ['pad(42);', 'TS2345', 'src/table.ts:3']) expect(stdout).toContain(part);
  });
});

it('keeps a break that no consumer can show', () => {
  const before = { 'src/index.ts': 'export function reset(): void {}\n' };
  const after = { 'src/index.ts': `/** @internal */\n${before['src/index.ts']}` };
  const { violations } = checkTrees({ before, after, policy });
  expect(violations).toMatchObject([{ symbol: 'reset' }]);
  expect(violations[0]).not.toHaveProperty('witness');
});

it('proves each of several breaks by an error of its own', () => {
  const source = (more: string, id: string, result: string) => ({
    'src/index.ts': `export interface Options { id: ${id}${more} }\nexport declare function load(options: Options): ${result};\n`,
  });
  const [before, after] = [source('', 'string', 'string'), source('; url: URL', 'number', 'Date')];
  const errors = breaksIn(checkTrees({ before, after, policy })).map((found) => [
    found.typePath,
    found.witnessError,
  ]);
  expect(Object.fromEntries(errors)).toEqual({
    'Options.id': expect.stringMatching(/^TS2322: Type '(number|string)' is not assignable/),
    'Options.url': expect.stringContaining("'url'"),
    'load()': expect.stringContaining("Type 'Date' is not assignable to type 'string'."),
  });
});

it('proves a break whose path, member or value is spelled like a keyword', () => {
  const path = 'src/infer/any.ts';
  const source = (kinds: string) => ({
    [path]: `export declare const is: { any(kind: ${kinds}): boolean };\n`,
  });
  const [before, after] = [source("'any' | 'all'"), source("'all'")];
  const { violations } = checkTrees({
    before,
    after,
    policy: { api: { entryPoints: [path], witnesses: true } },
  });
  expect(violations).toMatchObject([{ witness: expect.stringContaining("is.any('any');") }]);
});

it('reports a mismatch that a million ways lead to', () => {
  const levels = Array.from(
    { length: 20 },
    (_, level) => `type L${level + 1}<T> = { [K in 'a' | 'b']: L${level}<T> };`,
  );
  const source = (leaf: string) => ({
    'src/index.ts': ['type L0<T> = { leaf: T };', ...levels, `export declare const tree: L20<${leaf}>;`].join(
      '\n',
    ),
  });
  const verdict = checkTrees({ before: source('string'), after: source('number'), policy });
  expect(verdict.diff.bump).toBe('major');
  expect(verdict.violations.map(({ gate }) => gate)).not.toContain('GATE_ERROR');
});
