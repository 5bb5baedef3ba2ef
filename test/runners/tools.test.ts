import { Validator } from '@cfworker/json-schema';
import { ArgumentError } from 'prewrite';
import { openTools } from 'prewrite/tool';
import { expect, onTestFinished, test } from 'vitest';
import { packageFiles } from '../support/peers.js';
import { tempProject } from '../support/project.js';
import { BREAK_PRICE, edit, PRICE, SHOP, WIDEN_PRICE, write } from './shop.js';

async function toolsOn(files: Record<string, string | Uint8Array>, settings = {}) {
  const project = tempProject(files);
  const { tools, close } = await openTools({ root: project.root, ...settings });
  onTestFinished(close);
  const rules = async (path: string) => (await tools.rules.handler({ path })).data;
  return { project, tools, close, rules };
}

const POLICY = `${SHOP['prewrite.yaml']}
imports: { forbidden: [left-pad] }
generated: ["src/gen/**"]
contracts: [{ files: [config/*.json], schema: schemas/config.json }]
dependencies: { allow: ["@acme/*"] }
patterns:
  restricted: [{ use: fetch, files: ["src/domain/**"], message: Pass a client in. }]
overrides: [{ files: ["src/infra/**"], complexity: { max: 9 }, severity: { complexity: warn } }]
`;

const RECORD = `---
status: accepted
scope: [src/domain/price.ts]
---
# Prices are simple

## Decision

A price function MUST stay simple.

\`\`\`yaml prewrite
complexity: { max: 2 }
\`\`\`
`;

test('the schema takes what the gate takes, in forms that every provider reads', async () => {
  const { inputSchema } = (await toolsOn({})).tools.apply;
  const isValid = (input: object) => new Validator({ ...inputSchema }).validate(input).valid;
  expect(isValid({ mutations: [WIDEN_PRICE, write('a', '')], partial: true })).toBe(true);
  expect(isValid({ mutations: [{ ...WIDEN_PRICE, operation: 'write_file' }] })).toBe(false);
  expect(isValid({ mutations: [], approve: [] })).toBe(false);
  expect(JSON.stringify(inputSchema)).not.toMatch(/"(oneOf|const|\$ref|\$schema)"/);
});

test('`rules` gives what governs each file, and nothing else', async () => {
  const { tools, rules, project } = await toolsOn({
    ...SHOP,
    'prewrite.yaml': POLICY,
    'docs/adr/0001-simple.md': RECORD,
  });
  expect(await rules(`${project.root}/src/domain/price.ts`)).toEqual({
    path: 'src/domain/price.ts',
    exists: true,
    layer: { name: 'domain', mayImport: {}, mayNotImport: { infra: ['src/infra/**'] } },
    imports: { forbidden: ['left-pad'] },
    complexity: { max: 2, severity: 'reject' },
    patterns: { restricted: [{ use: 'fetch', files: ['src/domain/**'], message: 'Pass a client in.' }] },
    publicSymbols: ['price'],
    decisions: [
      {
        id: '0001',
        path: 'docs/adr/0001-simple.md',
        title: 'Prices are simple',
        mustBeListed: true,
        text: RECORD,
      },
    ],
  });
  expect(await rules('./src\\infra\\new.ts')).toEqual({
    path: 'src/infra/new.ts',
    exists: false,
    layer: { name: 'infra', mayImport: { domain: ['src/domain/**'] }, mayNotImport: {} },
    imports: { forbidden: ['left-pad'] },
    complexity: { max: 9, severity: 'warn' },
    severity: { complexity: 'warn' },
  });
  expect(await rules('README.md')).toEqual({ path: 'README.md', exists: false });
  expect(await rules('src/gen/a.ts')).toEqual({ path: 'src/gen/a.ts', exists: false, generated: true });
  expect(await rules('config/a.json')).toMatchObject({ contracts: [{ schema: 'schemas/config.json' }] });
  expect(await rules('package.json')).toMatchObject({ dependencies: { allow: ['@acme/*'] } });

  const { text } = await tools.rules.handler({ path: 'src/domain/price.ts' });
  for (const part of [
    "'infra' (src/infra/**)",
    'left-pad',
    'may be 2',
    'Do not use fetch',
    'list "0001"',
    'MUST stay',
  ])
    expect(text).toContain(part);
  expect((await tools.check.handler({ mutations: [WIDEN_PRICE] })).data.gate).toBe('DECISION_VIOLATED');
  expect((await tools.check.handler({ mutations: [{ ...WIDEN_PRICE, decisions: ['0001'] }] })).isError).toBe(
    false,
  );
});

test('`rules` foretells a refusal exactly where the gate refuses', async () => {
  const { tools, rules } = await toolsOn({ ...SHOP, 'docs/adr/0001-simple.md': RECORD });
  const paths = [
    'migrations/1.sql',
    'prewrite.yaml',
    '.claude/settings.json',
    '.git/hooks/a',
    'docs/adr/0001-simple.md',
  ];
  for (const path of [...paths, 'notes.txt', 'docs/adr/0002-new.md']) {
    const { isError } = await tools.check.handler({
      mutations: [write(path, path.endsWith('json') ? '{}' : '# A\n')],
    });
    expect([path, 'refusals' in (await rules(path)), isError]).toEqual([path, isError, paths.includes(path)]);
  }
});

test('`rules` goes by the base, as the verdicts do', async () => {
  const { project, tools, rules } = await toolsOn(SHOP);
  await tools.apply.handler({ mutations: [edit('src/index.ts', '\n', '\nexport const young = 1;\n')] });
  project.write({ 'prewrite.yaml': 'complexity: { max: 99 }\n' });
  expect(await rules('src/index.ts')).toEqual({
    path: 'src/index.ts',
    exists: true,
    complexity: { max: 4, severity: 'reject' },
  });
});

test.each([
  "export * from './middle.js';",
  "export * as prices from './domain/price.js';",
  "export { price as cost } from './middle.js';",
  "import { price } from './middle.js'; export { price };",
  "import * as all from './middle.js'; export { all };",
  "import { price } from './middle.js'; export default price;",
])('`rules` finds what is public through %s', async (index) => {
  const files = { ...SHOP, 'src/index.ts': index, 'src/middle.ts': "export * from './domain/price.js';" };
  const { rules } = await toolsOn(files);
  expect(await rules('src/domain/price.ts')).toMatchObject({ publicSymbols: ['price'] });
  expect(await rules('src/domain/round.ts')).not.toHaveProperty('publicSymbols');
});

test('the text of a break shows a witness, and the data stays the plain verdict', async () => {
  const { project, tools } = await toolsOn(SHOP);
  const refused = await tools.apply.handler({ mutations: [BREAK_PRICE] });
  expect(project.read('src/domain/price.ts')).toBe(PRICE);
  project.write({ 'src/domain/price.ts': PRICE.replace(BREAK_PRICE.old_string, BREAK_PRICE.new_string) });
  for (const { text, data } of [refused, await tools.finish.handler({})]) {
    expect(text).toMatch(/witness: [^]*price\([^]*fails with: /);
    expect(data.violations).toEqual([expect.not.objectContaining({ witness: expect.anything() })]);
  }
});

test('a policy that does not parse is pointed at', async () => {
  const { tools } = await toolsOn({ 'prewrite.yml': 'protect: []\nprotect: []\n' });
  const { violations } = (await tools.finish.handler({})).data;
  expect(violations).toMatchObject([
    { gate: 'GATE_ERROR', rule: 'invalid-policy', path: 'prewrite.yml', line: 2 },
  ]);
});

const CART = `export class Cart<Item> {
  #items: Item[] = [];
  private clear() {}
  constructor(owner: string, size = 2) {}
  /** Adds some. */
  add(...items: Item[]) {
    return items.filter((item) => item ?? false).length;
  }
}
export type Id = string;
export const Id = { parse: (text: string) => text, prefix: 'é' };
function pick(key: string): string;
function pick(key: number): number;
function pick(key: string | number) {
  return key || 0;
}
export * from './domain/price.js';
`;

test.each([CART, `\uFEFF${CART.replaceAll('\n', '\r\n')}`])(
  '`symbols` describes a file as saved (%#)',
  async (text) => {
    const { tools } = await toolsOn({ ...SHOP, 'src/index.ts': text });
    expect((await tools.symbols.handler({ path: 'src/index.ts' })).text.split('\n')).toEqual([
      'Symbols of src/index.ts (complexity limit 4):',
      '- Cart [lines 1-9, public] class Cart<Item>',
      '- Cart.#items [lines 2-2] Item[]',
      '- Cart.clear [lines 3-3, complexity 1] () => void',
      '- Cart.constructor [lines 4-4, public, complexity 2] <Item>(owner: string, size?: number): Cart<Item>',
      '- Cart.add [lines 6-8, public, complexity 1] (...items: Item[]) => number',
      '- Id [lines 10-11, public] type Id = string; { parse: (text: string) => string; prefix: string; }',
      '- Id.parse [lines 11-11, public, complexity 1] (text: string) => string',
      '- pick [lines 12-16, complexity 2] (key: string): string; (key: number): number',
      '- Cart.add.<items.filter callback> [line 7, complexity 2]',
      "- export * from './domain/price.js';",
    ]);
    expect((await tools.symbols.handler({ path: 'src/index.ts', symbol: 'Cart.add' })).data).toMatchObject({
      symbols: [{ name: 'Cart.add' }],
      source: expect.stringMatching(/^\/\*\* Adds some. \*\/\n {2}add[^]*\n {2}}$/),
    });
  },
);

test('`symbols` is bounded, and keeps the top level', async () => {
  const members = Array.from({ length: 300 }, (_, index) => `m${index}: string;`).join('\n');
  const { tools } = await toolsOn({ 'a.ts': `interface Wide {\n${members}\n}\nfunction last() {}\n` });
  const { data, text } = await tools.symbols.handler({ path: 'a.ts' });
  expect(data).toMatchObject({ omitted: 102 });
  expect(text).toContain('- last [');
});

test('in real code, each source that `symbols` gives is a patch that `modify_symbol` takes', async () => {
  const { tools } = await toolsOn(packageFiles('rxjs'));
  let count = 0;
  for (const path of ['src/internal/Subscription.ts', 'src/internal/operators/map.ts']) {
    const { data } = await tools.symbols.handler({ path });
    for (const { name: symbol } of 'symbols' in data ? data.symbols : []) {
      const { data: one } = await tools.symbols.handler({ path, symbol });
      const mutations = [
        { operation: 'modify_symbol', target: path, symbol, patch: 'source' in one && one.source },
      ];
      expect([symbol, (await tools.check.handler({ mutations })).data.violations]).toEqual([symbol, []]);
      count++;
    }
  }
  expect(count).toBeGreaterThan(10);
});

test.each([
  [{ path: '../secret.ts' }, 'not a file inside the project'],
  [{ path: 'src' }, 'is a folder'],
  [{ path: 'gone.ts' }, "no file 'gone.ts'"],
  [{ path: 'package.json' }, 'neither TypeScript nor JavaScript'],
  [{ path: 'video.ts' }, 'it is binary'],
  [{ path: 'src/index.ts', symbol: 'gone' }, "declares no 'gone'"],
  [{ file: 'src/index.ts' }, 'Allowed keys: path, symbol'],
])('`symbols` says what is wrong with %j', async (input, cause) => {
  const { tools } = await toolsOn({ ...SHOP, 'video.ts': Uint8Array.of(0x47, 0, 0xff) });
  const error = expect.stringContaining(cause);
  expect(await tools.symbols.handler(input)).toEqual({ isError: true, text: error, data: { error } });
});

test("the caller's policy and rules hold", async () => {
  const rule = {
    name: 'never',
    gate: 'POLICY_DENIED',
    check: () => [{ path: 'a', error: 'No.', hint: 'Stop.' }],
  };
  const { tools, rules } = await toolsOn(SHOP, { policy: { complexity: { max: 7 } }, rules: [rule] });
  expect(await rules('a.ts')).toMatchObject({ complexity: { max: 7 } });
  expect((await tools.apply.handler({ mutations: [WIDEN_PRICE] })).data.error).toBe('No.');
  await expect(openTools({ root: '.', agent: '' })).rejects.toThrow(ArgumentError);
});

test('a call that is cancelled while it waits writes nothing, and neither does one after close', async () => {
  const { project, tools, close } = await toolsOn(SHOP);
  const controller = new AbortController();
  const first = tools.check.handler({ mutations: [BREAK_PRICE] });
  const second = tools.apply.handler({ mutations: [WIDEN_PRICE] }, { signal: controller.signal });
  controller.abort();
  await expect(second).rejects.toThrow('aborted');
  expect((await first).data.gate).toBe('SIGNATURE_CHANGED');
  await close();
  await expect(tools.apply.handler({ mutations: [WIDEN_PRICE] })).rejects.toThrow(ArgumentError);
  expect(project.read('src/domain/price.ts')).toBe(PRICE);
});
