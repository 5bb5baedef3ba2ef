import { join } from 'node:path';
import type { Verdict } from 'prewrite';
import { expect, test } from 'vitest';
import { tempProject } from '../support/project.js';
import { BREAK, faults, LIBRARY, open, write } from './support.js';

type Project = ReturnType<typeof tempProject>;

const check = (project: Project, ...args: string[]): Verdict =>
  JSON.parse(project.prewrite(['check', '--format', 'json', ...args]).stdout);
const approve = (project: Project, { violations }: Verdict) =>
  expect(project.prewrite(['approve', violations[0]!.id, '--reason', 'Planned for 2.0']).status).toBe(0);
const CONFLICT = '<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n';

test('the index is judged apart from the working tree, also before the first commit', () => {
  const project = tempProject({
    'a.txt': CONFLICT,
    'prewrite.yaml': '{}\n',
    '.claude/settings.json': '{}\n',
  });
  expect(project.prewrite(['check']).status).toBe(2);
  project.git('init');
  project.git('add', '-A');
  project.write({ 'a.txt': 'a\n', 'untracked.txt': CONFLICT });
  expect(faults(check(project, '--staged'))).toEqual(['SYNTAX_INVALID a.txt']);
  expect(faults(check(project))).toEqual(['SYNTAX_INVALID untracked.txt']);
});

test('a root below the top of a linked worktree, with a rename and a nested ignore file', () => {
  const project = tempProject(
    { 'app/package.json': '{}', 'app/old.txt': CONFLICT, '.gitignore': 'out/\n*.log\n' },
    { git: true },
  );
  project.git('worktree', 'add', 'tree');
  project.git('-C', 'tree', 'mv', 'app/old.txt', 'app/new.txt');
  project.write({
    'tree/other.txt': CONFLICT,
    'tree/app/a.log': CONFLICT,
    'tree/app/.gitignore': '!out/\n',
    'tree/app/out/b': CONFLICT,
  });
  expect(faults(check(project, '--root', join(project.root, 'tree/app')))).toEqual(['SYNTAX_INVALID out/b']);
});

test('an intended break, from edit to merge', async () => {
  const project = tempProject(LIBRARY, { git: true });
  project.git('switch', '-c', 'work');
  const gate = await open({ root: project.root });
  const edit = write('src/index.ts', BREAK['src/index.ts']);
  approve(project, await gate.apply(edit));
  expect(
    (await gate.check(write('src/index.ts', BREAK['src/index.ts'].replace('unit: string', 'unit: 1')))).gate,
  ).toBe('SIGNATURE_CHANGED');
  expect(faults(await gate.apply(edit))).toEqual([]);
  expect(faults(await gate.finish())).toEqual([]);
  project.git('add', '-A');
  expect(faults(check(project, '--staged'))).toEqual([]);
  project.commit();
  expect(check(project, '--base', 'main').violations.map(({ gate: name }) => name)).toEqual([
    'PROTECTED_PATH',
    'SIGNATURE_CHANGED',
  ]);
  const reviewed = project.prewrite([
    'check',
    '--base',
    'main',
    '--approvals-reviewed',
    '--format',
    'markdown',
  ]);
  expect([reviewed.status, reviewed.stdout]).toEqual([0, expect.stringContaining('Planned for 2')]);
  project.git('switch', 'main');
  project.git('merge', '--no-ff', '--no-commit', 'work');
  expect(faults(check(project, '--staged'))).toEqual([]);
});

test('an approved policy governs the rest of its change, and a forged record counts for nothing', () => {
  const project = tempProject({ 'prewrite.yaml': 'protect: [a]\n' }, { git: true });
  project.git('switch', '-c', 'work');
  project.write({ 'prewrite.yaml': '{}\n', a: 'a\n' });
  const { id, rule, path, error } = check(project).violations[1]!;
  project.write({
    [`.prewrite/approvals/${id}.json`]: JSON.stringify({ version: 1, id, rule, path, error, reason: 'Mine' }),
  });
  expect(check(project).violations).toHaveLength(3);
  expect(project.prewrite(['approve', 'unknown', '--reason', 'x']).status).toBe(2);
  expect(project.prewrite(['approve', id, '--reason', 'Opened up']).status).toBe(0);
  expect(faults(check(project))).toEqual([]);
  project.commit();
  expect(faults(check(project, '--base', 'main', '--approvals-reviewed'))).toEqual([]);
  project.write({ 'prewrite.yaml': 'protect: []\n' });
  expect(faults(check(project))).toEqual(['PROTECTED_PATH prewrite.yaml']);
});
