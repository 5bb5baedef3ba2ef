import { execFile, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { openGate } from 'prewrite';
import { expect, test } from 'vitest';
import { BIN, tempProject } from '../support/project.js';
import { faults, open, write } from './support.js';

const WRITER = join(import.meta.dirname, 'writer.js');
const KILLS = Number(process.env.PREWRITE_TEST_KILLS ?? 6);
const filesIn = (root: string) => readdirSync(root, { recursive: true, encoding: 'utf8' }).sort();

test(
  `${KILLS} kills leave all of a write or none`,
  { tags: 'long', timeout: 180_000 + KILLS * 5000 },
  async () => {
    const project = tempProject();
    let cutShort = 0;
    for (let kill = 0; kill < KILLS; kill++) {
      const writer = spawn(process.execPath, [WRITER, project.root, 'loop'], {
        stdio: ['ignore', 'pipe', 'inherit'],
      });
      await once(writer.stdout, 'data');
      await sleep((kill * 7) % 53);
      writer.kill('SIGKILL');
      await once(writer, 'exit');
      if (existsSync(join(project.root, '.prewrite-write/undo.json'))) cutShort++;
      await (await openGate({ root: project.root })).close();
      const paths = filesIn(project.root);
      expect(paths).toHaveLength(15);
      expect(new Set(paths.filter((path) => path.includes('/')).map(project.read)).size).toBe(1);
    }
    if (KILLS >= 100) console.log(`${cutShort} of ${KILLS} kills fell among the renames`);
  },
);

test('8 competing writers lose nothing', { tags: 'long' }, async () => {
  const project = tempProject({ a: 'END', b: 'END' });
  await Promise.all(
    '01234567'
      .split('')
      .map((name) => promisify(execFile)(process.execPath, [WRITER, project.root, 'append', name])),
  );
  expect(new Set(project.read('a').split('\n')).size).toBe(41);
  expect([project.read('b'), filesIn(project.root)]).toEqual([project.read('a'), ['a', 'b']]);
});

test('overlapping calls on two gates lose nothing', async () => {
  const project = tempProject({ a: 'END' });
  const gates = [await open({ root: project.root }), await open({ root: project.root })];
  await Promise.all(
    '012345'.split('').map((name, index) =>
      gates[index % 2]!.apply({
        operation: 'edit',
        target: 'a',
        old_string: 'END',
        new_string: `${name}\nEND`,
      }),
    ),
  );
  expect(project.read('a').split('\n').sort().join('')).toBe('012345END');
});

test('a write that runs out of room changes nothing', () => {
  const project = tempProject({ a: 'old\n', z: 'old\n' });
  const input = JSON.stringify([
    write('a', 'new\n'),
    write('new/b', 'new\n'),
    write('z', 'x\n'.repeat(100_000)),
  ]);
  const { stdout } = spawnSync(
    'sh',
    ['-c', 'ulimit -f 64; exec "$@"', 'sh', process.execPath, BIN, 'apply', '--format', 'json'],
    { cwd: project.root, input, encoding: 'utf8' },
  );
  expect(faults(JSON.parse(stdout))).toEqual(['GATE_ERROR z']);
  expect([filesIn(project.root), project.read('a'), project.read('z')]).toEqual([
    ['a', 'z'],
    'old\n',
    'old\n',
  ]);
});

test('an unwritable file stops the whole write', async ({ skip }) => {
  const project = tempProject({ a: 'old\n', z: 'old\n' });
  const file = join(project.root, 'z');
  chmodSync(file, 0o444);
  const isRoot = process.getuid?.() === 0;
  if (isRoot && spawnSync('chattr', ['+i', file]).status !== 0) skip('Nothing here is unwritable for root.');
  const verdict = await (
    await open({ root: project.root })
  ).apply([write('a', 'new\n'), write('z', 'new\n')]);
  if (isRoot) spawnSync('chattr', ['-i', file]);
  expect([faults(verdict), filesIn(project.root), project.read('a')]).toEqual([
    ['GATE_ERROR z'],
    ['a', 'z'],
    'old\n',
  ]);
});

test.each([1, 7])(
  'a kill before rename %i is undone, except in a file that was edited since',
  async (rename) => {
    const project = tempProject({ 'd0/f0': 'old\n', 'd0/f3': 'old\n', gone: 'old\n' });
    expect(spawnSync(process.execPath, [WRITER, project.root, 'die', String(rename)]).signal).toBe('SIGKILL');
    expect(existsSync(join(project.root, 'gone'))).toBe(false);
    project.write({ 'd0/f3': 'theirs\n' });
    await open({ root: project.root });
    expect(filesIn(project.root)).toEqual(['d0', 'd0/f0', 'd0/f3', 'gone']);
    expect(['d0/f0', 'd0/f3', 'gone'].map(project.read)).toEqual(['old\n', 'theirs\n', 'old\n']);
  },
);

test('a file that changes during the last judgement is not overwritten from a stale copy', async () => {
  const project = tempProject({ a: 'END' });
  const intrusions = ['one\ntwo\nEND', 'one\nEND'];
  const check = () => {
    const a = intrusions.pop();
    if (a) project.write({ a });
    return [];
  };
  const gate = await open({
    root: project.root,
    rules: [{ name: 'intruder', gate: 'UNSAFE_PATTERN', check }],
  });
  await gate.apply({ operation: 'edit', target: 'a', old_string: 'END', new_string: 'mine' });
  expect(project.read('a')).toBe('one\ntwo\nmine');
});
