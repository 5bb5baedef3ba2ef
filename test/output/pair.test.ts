import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { checkPair } from 'prewrite';
import { expect, test } from 'vitest';
import { readCases } from '../support/cases.js';
import { BIN, tempProject } from '../support/project.js';

const GOOD = 'export const é = 1;\n';
const BROKEN = 'export const é = ;\n';

test("prints the manual's example", () => {
  const [{ before, after, blocks }] = readCases('docs/commands.md');
  const project = tempProject({ 'old.ts': before['src/index.ts'], 'src/index.ts': after['src/index.ts'] });
  const { status, stdout } = project.prewrite(['pair', 'old.ts', 'src/index.ts']);
  expect(stdout.replace(/\b[\da-f]{12}\b/, 'ID')).toContain(blocks.output);
  expect(status).toBe(1);
});

test.each([
  ['plain', Buffer.from(BROKEN)],
  ['UTF-16', Buffer.from(`\uFEFF${BROKEN.replace('\n', '\r\n')}`, 'utf16le')],
])("gives the library's verdict for a %s file", (_name, bytes) => {
  const project = tempProject({ old: GOOD, now: bytes });
  const { stdout } = project.prewrite(['pair', 'old', 'now', '--path', 'src/a.ts', '--format', 'json']);
  expect(JSON.parse(stdout)).toEqual(checkPair({ path: 'src/a.ts', before: GOOD, after: BROKEN }));
});

test('takes /dev/null for a missing side', () => {
  const { status, stdout } = tempProject({ 'a.ts': GOOD }).prewrite(['pair', '/dev/null', 'a.ts']);
  expect([status, stdout.trimEnd().split('\n').at(-1)]).toEqual([0, 'ACCEPTED']);
});

test("judges folders by the old one's policy, past what is not source", () => {
  const project = tempProject({
    'old/prewrite.yaml': 'severity: { syntax: warn }',
    'new/prewrite.yaml': 'severity: { syntax: warn }',
    'new/src/a.ts': BROKEN,
    'new/node_modules/x/a.ts': BROKEN,
    'new/logo.png': new Uint8Array([0x89, 0x50, 0, 0xff, 0xfe]),
    'strict.yaml': '{}',
  });
  symlinkSync('.', join(project.root, 'new/loop'));
  symlinkSync('nowhere', join(project.root, 'new/dangling.ts'));
  const { status, stdout } = project.prewrite(['pair', 'old', 'new', '--format', 'json', '--explain']);
  expect([status, JSON.parse(stdout).warnings.map(({ path }: { path: string }) => path)]).toEqual([
    0,
    ['src/a.ts'],
  ]);
  expect(project.prewrite(['pair', 'old', 'new', '--policy', 'strict.yaml']).status).toBe(1);
});

test.each([
  [['a.ts', 'typo.ts'], "'typo.ts' does not exist"],
  [['a.ts', '.'], 'two files or two folders'],
  [['nameless', 'nameless'], '--path'],
  [['a.ts', 'a.ts', '--policy', 'bad.yaml'], "unknown key 'nope'"],
])('cannot run with %j', (args, cause) => {
  const project = tempProject({ 'a.ts': GOOD, nameless: GOOD, 'bad.yaml': 'nope: 1' });
  const { status, stderr } = project.prewrite(['pair', ...args]);
  expect([status, stderr]).toEqual([2, expect.stringContaining(cause)]);
});

test('keeps its exit status when the reader has gone', async () => {
  const { root } = tempProject({ 'a.ts': GOOD });
  const child = spawn(process.execPath, [BIN, 'pair', 'a.ts', 'a.ts'], { cwd: root });
  child.stdout.destroy();
  const [stderr, [status]] = await Promise.all([child.stderr.toArray(), once(child, 'exit')]);
  expect([status, stderr]).toEqual([0, []]);
});
