import { checkTrees } from 'prewrite';
import { describe, expect, test } from 'vitest';
import { tempProject } from '../support/project.js';
import { BREAK, faults, LIBRARY, open, write } from './support.js';

const INDEX = LIBRARY['src/index.ts'];

test('a file that somebody else left unparsable does not stop the type check', async () => {
  const project = tempProject(LIBRARY);
  const gate = await open({ root: project.root });
  project.write({ 'src/draft.ts': 'export const draft = (;\n' });
  const wrong = await gate.check(write('src/tax.ts', 'export const tax: string = 1;\n'));
  expect(faults(wrong)).toEqual(['TYPE_CHECK_FAILED src/tax.ts']);
  const right = await gate.check(write('src/tax.ts', 'export const tax = 1;\n'));
  expect(right).toMatchObject({ status: 'ACCEPTED', warnings: [{ rule: 'syntax', path: 'src/draft.ts' }] });
  expect(faults(await gate.finish())).toEqual(['SYNTAX_INVALID src/draft.ts']);
});

test('a patch inside a Markdown fence is told so', async () => {
  const gate = await open({ root: tempProject(LIBRARY).root });
  const patch = '```ts\nexport function formatPrice() {}\n```';
  const verdict = await gate.check({
    operation: 'modify_symbol',
    target: 'src/index.ts',
    symbol: 'formatPrice',
    patch,
  });
  expect(verdict.error).toBe("The patch for 'formatPrice' is inside a Markdown fence.");
});

describe('runs of prewrite apply', () => {
  const applier =
    (project: ReturnType<typeof tempProject>) =>
    (content: string, ...flags: string[]) =>
      project.prewrite(['apply', ...flags], JSON.stringify(write('src/index.ts', content))).status;

  test('can undo each other, and cannot break an export in two steps', () => {
    const apply = applier(tempProject(LIBRARY, { git: true }));
    expect(apply(`${INDEX}export const fresh = 1;\n`)).toBe(0);
    expect(apply(INDEX)).toBe(0);
    expect(apply('export {};\n', '--partial')).toBe(0);
    expect(apply(BREAK['src/index.ts'])).toBe(1);
  });

  test('uphold a package that is not committed yet', () => {
    const project = tempProject({ 'README.md': 'Shop\n' }, { git: true });
    project.write(LIBRARY);
    expect(applier(project)(BREAK['src/index.ts'])).toBe(1);
  });
});

describe('an old import across layers', () => {
  const policy = { layers: { domain: { paths: ['domain/**'] }, infra: { paths: ['infra/**'] } } };
  const IMPORT = "import { db } from '../infra/db.js';\n";
  const LOAD = 'export function load() {\n  return db + 1;\n}\n';
  const REST = 'export const rest = 1;\n';
  const judge = (before: object, after: object) => {
    const infra = { 'infra/db.ts': 'export const db = 1;\n' };
    return faults(checkTrees({ before: { ...infra, ...before }, after: { ...infra, ...after }, policy }));
  };
  const before = { 'domain/a.ts': IMPORT + LOAD + REST };

  test('moves with a small file whose path to it changes', () => {
    const after = { 'domain/deep/b.ts': "import '../../infra/db.js';\n" };
    expect(judge({ 'domain/a.ts': "import '../infra/db.js';\n" }, after)).toEqual([]);
  });

  test.each([LOAD, LOAD.replace('load', 'fetchOne')])('moves with its function: %j', (moved) => {
    expect(judge(before, { 'domain/a.ts': REST, 'domain/b.ts': IMPORT + moved })).toEqual([]);
  });

  test.each([
    ['a copy', { ...before, 'domain/b.ts': IMPORT + LOAD }],
    ['a new use', { 'domain/a.ts': REST, 'domain/b.ts': `${IMPORT}${LOAD}export const more = db;\n` }],
    ['other code', { 'domain/a.ts': REST, 'domain/b.ts': `${IMPORT}export const more = db;\n` }],
  ])('does not excuse %s', (_title, after) => {
    expect(judge(before, after)).toEqual(['BOUNDARY_VIOLATED domain/b.ts']);
  });
});

describe('settings as people leave them', () => {
  const edit = (settings: Record<string, string>) =>
    checkTrees({ before: { ...settings, 'a.ts': '' }, after: { ...settings, 'a.ts': INDEX } });

  test('a pnpm-workspace.yaml that does not parse is named', () => {
    const note = expect.objectContaining({ path: 'pnpm-workspace.yaml' });
    expect(edit({ 'pnpm-workspace.yaml': 'packages:\n  - "p/*\n' }).skipped).toContainEqual(note);
    expect(edit({ 'pnpm-workspace.yaml': 'packages:\n  - "p/*"\n' }).skipped).not.toContainEqual(note);
  });

  test('a policy whose lines end in CR is read', () => {
    expect(edit({ 'prewrite.yaml': '# Ours\rprotect: [a.ts]\r' }).gate).toBe('PROTECTED_PATH');
  });

  test('a section of the policy may be commented out, but not misspelled', () => {
    expect(edit({ 'prewrite.yaml': 'complexity:\n  # max: 5\n' }).status).toBe('ACCEPTED');
    expect(() => edit({ 'prewrite.yaml': 'complexty:\n' })).toThrow("unknown key 'complexty'");
  });
});

test('a public file can be moved one step at a time', async () => {
  const files = { ...LIBRARY, 'src/index.ts': "export { formatPrice } from './a.js';\n", 'src/a.ts': INDEX };
  const gate = await open({ root: tempProject(files).root });
  const move = { operation: 'move_file', target: 'src/a.ts', to: 'src/b.ts' } as const;
  expect(faults(await gate.apply(move, { partial: true }))).toEqual([]);
  expect((await gate.finish()).status).toBe('REJECTED');
  await gate.apply(write('src/index.ts', "export { formatPrice } from './b.js';\n"));
  expect(await gate.finish()).toMatchObject({ status: 'ACCEPTED', warnings: [] });
});

describe('edits in any order', () => {
  const label = (type: string, use: string) =>
    `export function label(\n  id: ${type},\n): string {\n  return id.${use}();\n}\n`;
  const [old, done] = [label('number', 'toFixed'), label('string', 'trim')];

  test.each([
    ['the parameter first', label('string', 'toFixed')],
    ['its use first', label('number', 'trim')],
  ])('%s only warns, also in a function that an earlier step wrote', async (_order, halfway) => {
    for (const isInBase of [true, false]) {
      const gate = await open({
        root: tempProject({ ...LIBRARY, ...(isInBase && { 'src/label.ts': old }) }).root,
      });
      expect(faults(await gate.apply(write('src/label.ts', old), { partial: true }))).toEqual([]);
      expect(await gate.apply(write('src/label.ts', halfway), { partial: true })).toMatchObject({
        status: 'ACCEPTED',
        warnings: [{ rule: 'type-check' }],
      });
      expect(faults(await gate.finish())).toEqual(['TYPE_CHECK_FAILED src/label.ts']);
      await gate.apply(write('src/label.ts', done), { partial: true });
      expect(faults(await gate.finish())).toEqual([]);
    }
  });

  test('a step whose own lines disagree is rejected', async () => {
    const gate = await open({ root: tempProject(LIBRARY).root });
    const verdict = await gate.check(write('src/label.ts', label('string', 'toFixed')), { partial: true });
    expect(faults(verdict)).toEqual(['TYPE_CHECK_FAILED src/label.ts']);
  });
});
