import { spawnSync } from 'node:child_process';
import { chmodSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Mutation } from 'prewrite';
import { describe, expect, test } from 'vitest';
import { tempProject } from '../support/project.js';
import { faults, fingerprint, open, write } from './support.js';

const WRITER = join(import.meta.dirname, 'writer.js');
const FILES = Array.from({ length: 12 }, (_, index) => `d${index % 3}/f${index}`);
const allAs = (text: string) => Object.fromEntries(FILES.map((path) => [path, text]));

describe('after a kill among the renames', () => {
  /** `gone` is deleted, and two files are new. */
  function killed(git: boolean) {
    const project = tempProject({ ...allAs('old\n'), gone: 'old\n' }, { git });
    expect(spawnSync(process.execPath, [WRITER, project.root, 'die', '3']).signal).toBe('SIGKILL');
    const files = () =>
      readdirSync(project.root, { recursive: true, encoding: 'utf8' }).filter(
        (path) => !/^\.git\b/.test(path),
      );
    return { ...project, files, written: () => FILES.filter((path) => project.read(path) === 'new\n') };
  }

  test('nothing that only looks undoes it, and the next write does', () => {
    const project = killed(true);
    const before = fingerprint(project.root);
    const mutation = JSON.stringify(write('other', 'text\n'));
    expect(project.prewrite(['check']).status).toBe(0);
    expect(project.prewrite(['apply', '--dry-run'], mutation).status).toBe(0);
    expect(fingerprint(project.root)).toEqual(before);

    project.git('commit', '--allow-empty', '-m', 'Unrelated');
    project.write({ gone: 'old\n' });
    expect(project.prewrite(['apply'], mutation).status).toBe(0);
    expect(project.git('status', '--porcelain', '--ignored')).toBe('?? other\n');
  });

  test.each([['committed'], ['staged']])(
    'what was %s since stays, and git takes no spare file',
    async (how) => {
      const project = killed(true);
      if (how === 'committed') project.commit();
      else project.git('add', '-A');
      await open({ root: project.root });
      expect(project.written()).toEqual(['d0/f0', 'd0/f3']);
      expect(project.git('ls-files').trim().split('\n')).toEqual(FILES.toSorted());
      expect(project.files()).toHaveLength(15);
    },
  );

  test('a write that was finished by hand stays', async () => {
    const project = killed(false);
    for (const path of FILES) if (project.read(path) !== 'new\n') project.write({ [path]: 'new\n' });
    await open({ root: project.root });
    expect([project.written().length, project.files().length]).toEqual([12, 15]);
  });

  test('a file that was saved again with the same text stays', async () => {
    const project = killed(false);
    project.write({ 'd0/f3': 'new\n' });
    await open({ root: project.root });
    expect(project.written()).toEqual(['d0/f3']);
  });
});

describe('bytes and modes', () => {
  const copy = (from: string, to: string, hunk = ''): Mutation => ({
    operation: 'apply_patch',
    patch: `diff --git a/${from} b/${to}\nsimilarity index 90%\ncopy from ${from}\ncopy to ${to}\n${hunk && `--- a/${from}\n+++ b/${to}\n${hunk}`}`,
  });
  const utf16 = (text: string) => Buffer.from(`\uFEFF${text}`, 'utf16le');
  const SECOND_LINE = '@@ -2 +2 @@\n-two\n+2\n';

  test.each([
    ['Latin-1', Buffer.from('caf\xe9\n', 'latin1')],
    ['binary', Buffer.from([0, 0xff, 1])],
    ['UTF-16', utf16('café\n')],
  ])('a copy of a %s file is exact, and a file of its own', async (_, bytes) => {
    const { root } = tempProject({ a: bytes });
    chmodSync(join(root, 'a'), 0o755);
    const gate = await open({ root });
    const moved: Mutation = { operation: 'move_file', target: 'a', to: 'd' };
    expect(faults(await gate.apply([copy('a', 'b'), copy('b', 'sub/c'), moved]))).toEqual([]);
    for (const path of ['b', 'sub/c', 'd'].map((name) => join(root, name))) {
      const { mode, nlink } = statSync(path);
      expect([readFileSync(path), mode & 0o777, nlink]).toEqual([bytes, 0o755, 1]);
    }
  });

  test('an edited copy keeps its encoding, or is refused', async () => {
    const { root } = tempProject({ wide: utf16('é\ntwo\n'), latin: Buffer.from('\xe9\ntwo\n', 'latin1') });
    const gate = await open({ root });
    expect(faults(await gate.apply(copy('wide', 'b', SECOND_LINE)))).toEqual([]);
    expect(readFileSync(join(root, 'b'))).toEqual(utf16('é\n2\n'));
    expect(faults(await gate.apply(copy('latin', 'c', SECOND_LINE)))).toEqual(['MUTATION_INVALID latin']);
  });

  test('a UTF-16 file stays so when it is replaced whole', async () => {
    const { root } = tempProject({ little: utf16('a'), big: utf16('a').swap16(), marked: '\uFEFFa' });
    const gate = await open({ root });
    const paths = ['little', 'big', 'marked'];
    expect(faults(await gate.apply(paths.map((path) => write(path, 'é'))))).toEqual([]);
    expect(paths.map((path) => readFileSync(join(root, path)))).toEqual([
      utf16('é'),
      utf16('é').swap16(),
      Buffer.from('é'),
    ]);
  });
});
