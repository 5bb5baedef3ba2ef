import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runnerIn } from '../package/source.js';
import { BIN, tempProject } from '../support/project.js';
import { lacks } from './programs.js';

const CONFLICT = { 'notes.txt': '<<<<<<< HEAD\n' };
const REJECTED = /notes.txt:1:1 SYNTAX_INVALID.*exit 1$/s;

test('file names from lint-staged are taken, and a revision in their place is refused', () => {
  const project = tempProject({}, { git: true });
  project.write({ ...CONFLICT, 'a b.ts': 'export {};\n' });
  project.git('add', 'a b.ts');
  const staged = () => project.prewrite(['check', '--staged', join(project.root, 'a b.ts')]).status;
  expect(staged()).toBe(0);
  project.git('add', '-A');
  expect(staged(), 'the whole change is judged').toBe(1);
  expect(project.prewrite(['check', 'main'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('--base'),
  });
});

test.skipIf(lacks('pre-commit'))(
  "pre-commit's runs over all files and over a range judge the commits",
  { tags: 'long' },
  () => {
    const hook = {
      id: 'prewrite',
      name: 'prewrite',
      entry: `node ${BIN} check --staged`,
      language: 'system',
      pass_filenames: false,
      always_run: true,
    };
    const project = tempProject(
      { '.pre-commit-config.yaml': JSON.stringify({ repos: [{ repo: 'local', hooks: [hook] }] }) },
      { git: true },
    );
    const env = { PATH: process.env.PATH, HOME: tempProject().root };
    const run = (root: string, ...args: string[]) => runnerIn(root, env)('pre-commit', 'run', ...args);
    expect(run(project.root, '--all-files')).toMatch(/Passed.*exit 0$/s);

    project.git('switch', '-c', 'work');
    project.write(CONFLICT);
    project.commit();
    project.commit('Later');
    expect(run(project.root, '--all-files')).toMatch(REJECTED);
    expect(run(project.root, '--from-ref', 'HEAD~1', '--to-ref', 'HEAD')).toMatch(/Passed.*exit 0$/s);

    const shallow = tempProject();
    shallow.git('clone', '--depth=1', `file://${project.root}`, '.');
    expect(run(shallow.root, '--all-files')).toMatch(/nothing to compare with.*fetch-depth.*exit 1$/s);

    project.git('switch', 'main');
    expect(run(project.root, '--from-ref', 'main', '--to-ref', 'work')).toMatch(REJECTED);
    project.git('merge', '--no-ff', 'work');
    expect(run(project.root, '--all-files'), 'the last commit of the main branch').toMatch(REJECTED);
  },
);
