import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { groupOf } from '../mcp/processes.js';
import { PRICE, SHOP } from '../runners/shop.js';
import { tempProject } from '../support/project.js';
import { openEditor, PATIENCE } from './editor.js';

const [PRICE_PATH, ROUND, TOTAL] = [
  'src/domain/price.ts',
  'src/domain/round.ts',
  'src/infra/total.ts',
] as const;
const BROKEN_PRICE = PRICE.replace('cents: number', 'cents: number, unit: string');
const NEW_ROUND = SHOP[ROUND].replace('value: number', 'value: number, digits: number');

test('unsaved buffers are judged together, and each finding is in its own file', async () => {
  const project = tempProject(SHOP);
  const editor = await openEditor(project.root);
  await editor.open(ROUND, SHOP[ROUND]);
  await editor.answered(ROUND);
  expect(editor.problems()).toEqual([]);

  const afterValue = { line: 0, character: 35 };
  await editor.type(ROUND, ', digits: number', { start: afterValue, end: afterValue });
  await editor.answered(ROUND);
  await expect
    .poll(() => editor.problems({ ranges: true }), PATIENCE)
    .toEqual([`${TOTAL} type-check 1:21-1:26`]);

  await editor.open(TOTAL, SHOP[TOTAL].replace('1.5', '1.5, 0'));
  await editor.answered(TOTAL);
  expect(editor.problems()).toEqual([]);
  await editor.close(TOTAL);
  await expect.poll(editor.problems, PATIENCE).toEqual([`${TOTAL} type-check`]);
  await editor.close(ROUND);
  await expect.poll(editor.problems, PATIENCE).toEqual([]);
  expect(project.read(ROUND)).toBe(SHOP[ROUND]);
});

test('a finding is that of `prewrite check`, outlives a save, and goes with an approval or a commit', async () => {
  const project = tempProject(SHOP, { git: true });
  const editor = await openEditor(project.root);
  await editor.open(PRICE_PATH, BROKEN_PRICE);
  await editor.answered(PRICE_PATH);
  project.write({ [PRICE_PATH]: BROKEN_PRICE });
  await editor.save(PRICE_PATH);
  const [violation] = JSON.parse(project.prewrite(['check', '--format', 'json']).stdout).violations;
  await editor.type(PRICE_PATH, BROKEN_PRICE);
  await editor.answered(PRICE_PATH);
  expect(editor.shown.get(PRICE_PATH)?.diagnostics).toMatchObject([
    {
      source: 'prewrite',
      codeDescription: { href: expect.stringMatching(/^file:.*docs.rules.signature.md$/) },
      severity: 1,
      data: violation,
      message: expect.stringContaining(violation.hint),
    },
  ]);

  project.prewrite(['approve', violation.id, '--reason', 'Version 2']);
  await expect.poll(editor.problems, PATIENCE).toEqual([]);
  project.write({ 'migrations/1.sql': 'drop table prices;\n' });
  await expect.poll(editor.problems, PATIENCE).toEqual(['migrations/1.sql protected-path']);
  project.commit();
  await expect.poll(editor.problems, PATIENCE).toEqual([]);
});

test('a saved buffer does not hide what happens to its file', async () => {
  const project = tempProject(SHOP);
  const editor = await openEditor(project.root);
  await editor.open(ROUND, SHOP[ROUND]);
  await editor.answered(ROUND);
  project.write({ [ROUND]: null });
  await expect.poll(editor.problems, PATIENCE).toEqual([`${TOTAL} type-check`]);
  await editor.type(ROUND, `// Kept.\n${SHOP[ROUND]}`);
  await expect.poll(editor.problems, PATIENCE).toEqual([]);
});

test('with --base, committed work still shows', async () => {
  const project = tempProject(SHOP, { git: true });
  project.git('switch', '-c', 'work');
  project.write({ [PRICE_PATH]: BROKEN_PRICE });
  project.commit();
  const editor = await openEditor(project.root, ['--base', 'main']);
  await editor.open(PRICE_PATH, BROKEN_PRICE);
  await editor.answered(PRICE_PATH);
  expect(editor.problems()).toEqual([`${PRICE_PATH} signature`]);
});

test('ranges hold under CRLF, a byte-order mark, line separators and wide characters', async () => {
  const editor = await openEditor(tempProject(SHOP).root);
  const path = 'src/domain/new.ts';
  await editor.open(path, '');
  for (const lead of [
    '',
    '\uFEFF',
    '// é\r\n\r\n',
    '/* 😀 日本語 */ ',
    '/* a\u2028b */\n/* \u2029 */ ',
    '// a\r',
    '\t',
  ]) {
    const text = `${lead}import '../infra/total.js'; export const size: number = '😀';\r\n`;
    await editor.type(path, text);
    await editor.answered(path);
    const lines = text.split(/\r\n|\r|\n/);
    const marked = editor.shown
      .get(path)
      ?.diagnostics.map(({ range: { start, end } }) =>
        lines[start.line]?.slice(start.character, end.character),
      );
    expect([lead, marked]).toEqual([lead, ["'../infra/total.js'", 'size']]);
  }
});

test('URIs may be spelled in any way, and lead through a link', async () => {
  const odd = 'src/infra/@a b/[id] é#%.ts';
  const text = "import { round } from '../../domain/round.js';\r\nexport const one = round(1);\r\n";
  const project = tempProject({ ...SHOP, [TOTAL]: '', [odd]: `\uFEFF${text}` });
  const link = join(tempProject().root, 'my shop');
  symlinkSync(project.root, link);
  const editor = await openEditor(link);
  await editor.open(ROUND, NEW_ROUND);
  await expect
    .poll(() => editor.problems({ ranges: true }), PATIENCE)
    .toEqual([`${odd} type-check 1:19-1:24`]);

  const uri = `file://${join(link, odd).split('/').map(encodeURIComponent).join('/')}`;
  await editor.open(odd, text, uri);
  await editor.answered(odd);
  expect(editor.shown.get(odd)?.uri).toBe(uri);
  expect(editor.problems()).toEqual([`${odd} type-check`]);
  await editor.type(ROUND, SHOP[ROUND]);
  await expect.poll(editor.problems, PATIENCE).toEqual([]);
});

test("what is not the project's own is left alone", async () => {
  const ignored = { 'dist/a.ts': '', 'node_modules/a/index.ts': '' };
  const project = tempProject({ ...SHOP, ...ignored, '.gitignore': 'dist\nnode_modules\n' }, { git: true });
  const outside = tempProject(SHOP);
  const editor = await openEditor(project.root);
  for (const path of [...Object.keys(ignored), '.git/COMMIT_EDITMSG', '.git/new'])
    await editor.open(path, 'let (');
  for (const uri of [
    'untitled:Untitled-1',
    `git:${project.root}/${ROUND}?HEAD`,
    'file:///%E0%A4%A',
    'file:///a%00b',
  ])
    await editor.open(uri, 'let (', uri);
  await editor.open('outside', 'let (', pathToFileURL(join(outside.root, ROUND)).href);
  await editor.open(PRICE_PATH, PRICE.replaceAll('\n', '\r\n'));
  await editor.answered(PRICE_PATH);
  expect(editor.problems()).toEqual([]);

  const folder = [{ uri: pathToFileURL(outside.root).href, name: 'outside' }];
  const changeFolders = (added: object[], removed: object[]) =>
    editor.connection.sendNotification('workspace/didChangeWorkspaceFolders', { event: { added, removed } });
  await changeFolders(folder, []);
  await expect.poll(editor.problems, PATIENCE).toContain(`${outside.root}/${ROUND} syntax`);
  await changeFolders([], folder);
  await expect.poll(editor.problems, PATIENCE).toEqual([]);
});

test('a broken policy is said once, shown in its file, and mended from a buffer', async () => {
  const project = tempProject({ ...SHOP, 'prewrite.yaml': 'complexty: { max: 4 }\n' }, { git: true });
  const editor = await openEditor(project.root);
  await editor.open(PRICE_PATH, PRICE);
  await editor.answered(PRICE_PATH);
  await editor.type(PRICE_PATH, BROKEN_PRICE);
  await editor.answered(PRICE_PATH);
  expect(editor.problems()).toEqual(['prewrite.yaml invalid-policy']);
  expect(editor.messages).toEqual([expect.stringContaining("unknown key 'complexty'")]);

  await editor.open('prewrite.yaml', 'complexity: { max: 4 }\n');
  await expect
    .poll(editor.problems, PATIENCE)
    .toEqual(['prewrite.yaml protected-path', `${PRICE_PATH} signature`]);
  expect(editor.shown.get('prewrite.yaml')?.diagnostics[0]?.severity).toBe(2);
});

test('a base that cannot be found never looks clean', async () => {
  const editor = await openEditor(tempProject(SHOP, { git: true }).root, ['--base', 'gone']);
  await editor.open(PRICE_PATH, PRICE);
  await editor.answered(PRICE_PATH);
  expect(editor.problems()).toEqual([`${PRICE_PATH} gate`]);
  expect(editor.messages).toEqual([expect.stringContaining("'gone'")]);
});

test.each(['shutdown', 'closed input'])('after fast typing, it leaves no process on %s', async (ending) => {
  const editor = await openEditor(tempProject(SHOP).root);
  await editor.open(ROUND, '');
  for (let length = 1; length <= NEW_ROUND.length; length++)
    await editor.type(ROUND, NEW_ROUND.slice(0, length));
  await editor.answered(ROUND);
  await expect.poll(editor.problems, PATIENCE).toEqual([`${TOTAL} type-check`]);
  expect(groupOf(editor.server).length).toBeGreaterThan(1);

  const exit = once(editor.server, 'exit');
  if (ending === 'shutdown') {
    await editor.connection.sendRequest('shutdown');
    await editor.connection.sendNotification('exit');
  } else editor.server.stdin.end();
  expect(await exit).toEqual([ending === 'shutdown' ? 0 : 1, null]);
  await expect.poll(() => groupOf(editor.server), PATIENCE).toEqual([]);
});
