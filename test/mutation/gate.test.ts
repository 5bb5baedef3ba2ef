import { chmodSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { type Mutation, openGate, type Policy } from 'prewrite';
import { describe, expect, onTestFinished, test } from 'vitest';
import { readCases, summarise } from '../support/cases.js';
import { tempProject } from '../support/project.js';
import { windows } from './plan.js';

async function open(files: Parameters<typeof tempProject>[0], policy?: Policy) {
  const project = tempProject(files);
  const gate = await openGate({ root: project.root, policy });
  onTestFinished(() => gate.close());
  return { project, gate };
}

test.each(readCases('docs/mutations.md'))('docs: $title', async ({ before, after, blocks }) => {
  const { project, gate } = await open(before);
  expect(summarise(await gate.apply(JSON.parse(blocks.mutation!)))).toBe(blocks.verdict);
  for (const [path, text] of Object.entries({ ...before, ...after })) expect(project.read(path)).toBe(text);
});

describe('on disk', () => {
  const source = '/** Café. */\nexport function f() {\n  return 1;\n}\n';
  const modify: Mutation = {
    target: 'a.ts',
    operation: 'modify_symbol',
    symbol: 'f',
    patch: 'export function f() {\n  return 2;\n}',
  };

  test('the command keeps the mark, the line endings and the mode, also through a move', () => {
    const project = tempProject({ 'a.ts': windows(source) });
    chmodSync(join(project.root, 'a.ts'), 0o755);
    const list = [modify, { target: 'a.ts', operation: 'move_file', to: 'lib/b.ts' }];
    expect(project.prewrite(['apply'], JSON.stringify(list)).status).toBe(0);
    expect(project.read('lib/b.ts')).toBe(windows(source.replace('1', '2')));
    expect(statSync(join(project.root, 'lib/b.ts')).mode & 0o777).toBe(0o755);
  });

  test('a UTF-16 file stays one', async () => {
    const { project, gate } = await open({ 'a.ts': Buffer.from(windows(source), 'utf16le') });
    expect(summarise(await gate.apply(modify))).toBe('accepted\n');
    expect(readFileSync(join(project.root, 'a.ts'), 'utf16le')).toBe(windows(source.replace('1', '2')));
  });

  test('bytes that are not UTF-8 are not lost', async () => {
    const bytes = Buffer.from(source, 'latin1');
    const { project, gate } = await open({ 'a.ts': bytes });
    expect((await gate.apply(modify)).status).toBe('REJECTED');
    expect(readFileSync(join(project.root, 'a.ts'))).toEqual(bytes);
  });

  test('deleting a link leaves the file behind it', async () => {
    const { project, gate } = await open({ 'a.ts': source });
    symlinkSync('a.ts', join(project.root, 'link.ts'));
    await gate.apply({ target: 'link.ts', operation: 'delete_file' });
    expect(project.read('a.ts')).toBe(source);
  });
});
