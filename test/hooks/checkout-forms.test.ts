import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { faults, open } from '../gate/support.js';
import { tempProject } from '../support/project.js';
import { residentIn } from './in-process.js';
import { NET, VM } from './shop.js';

const POLICY =
  "imports:\n  forbidden: ['node:vm', 'node:net']\nprotect: ['locked/**']\nseverity: { type-check: off }\n";
const RECORD = '---\nstatus: accepted\nscope: [locked]\n---\n# Plain\n\n## Decision\n\nKeep it plain.\n';
const ROT13 = 'tr a-zA-Z n-za-mN-ZA-M';
const CONFLICT = '<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n';
const SILENT = { toModel: '', toPerson: '' };

const violationsIn = async (root: string) => faults(await (await open({ root, base: 'HEAD' })).finish());

test.each([
  ['core.autocrlf', '', { 'core.autocrlf': 'true' }],
  ['an eol attribute', 'text eol=crlf', {}],
  ['ident', 'ident', {}],
  ['a filter that encrypts', 'filter=x', { 'filter.x.clean': ROT13, 'filter.x.smudge': ROT13 }],
  [
    'a filter that adds a line',
    'filter=x',
    { 'filter.x.clean': 'sed 1d', 'filter.x.smudge': 'echo //; cat' },
  ],
])('under %s, a pull is nobody’s change and an old fault stays old', async (_, attributes, settings) => {
  const [team, project] = [tempProject(), tempProject()];
  for (const clone of [team, project]) {
    clone.git('init', '-b', 'main');
    for (const setting of Object.entries(settings)) clone.git('config', ...setting);
  }
  const old = `//\n// $Id$\n${VM}export const one = 1;\n`;
  team.write({
    '.gitattributes': `*.ts ${attributes}\n`,
    'prewrite.yaml': POLICY,
    'docs/adr/0001-plain.md': RECORD,
    'locked/a.ts': old,
    'b.ts': old,
  });
  team.commit();
  project.git('pull', team.root, 'main');
  const resident = residentIn(project);
  const agent = resident.agent();
  await agent.prompt();

  team.write({ 'locked/a.ts': old + NET, 'locked/new.ts': old });
  team.commit();
  await resident.restart();
  expect(await agent.shell(`git pull ${team.root} main`)).toBe('');
  expect(await agent.finish()).toEqual(SILENT);
  expect(await violationsIn(project.root)).toEqual([]);

  await resident.restart();
  await agent.shell(`echo "${NET.trim()}" >> b.ts`);
  expect(await agent.blamed()).toEqual(['b.ts:forbidden-import']);
  expect(await violationsIn(project.root)).toEqual(['BOUNDARY_VIOLATED b.ts']);
  await agent.shell('git checkout b.ts');
  expect(await agent.finish()).toEqual(SILENT);
});

describe.each([
  ['core.ignorecase', 'locked', 'Locked', 'build', 'Build'],
  ['core.precomposeUnicode', 'locked/café', 'locked/cafe\u0301', 'é', 'e\u0301'],
])('under %s', (setting, inGit, onDisk, ignored, ignoredOnDisk) => {
  function respelled(isOn: boolean) {
    const files = { 'prewrite.yaml': POLICY, '.gitignore': `${ignored}/\n`, [`${inGit}/a.ts`]: VM };
    const project = tempProject(files, { git: true });
    project.git('config', setting, String(isOn));
    renameSync(join(project.root, inGit), join(project.root, onDisk));
    project.write({ [`${ignoredOnDisk}/out.txt`]: CONFLICT });
    return project;
  }

  test('another spelling on disk is no change, and is ignored as git ignores it', async () => {
    const project = respelled(true);
    expect(await violationsIn(project.root)).toEqual([]);
    project.write({ [`${onDisk}/a.ts`]: VM + NET });
    expect((await violationsIn(project.root)).sort()).toEqual([
      `BOUNDARY_VIOLATED ${onDisk}/a.ts`,
      `PROTECTED_PATH ${onDisk}/a.ts`,
    ]);
  });

  test('with the setting off, both count', async () => {
    expect(await violationsIn(respelled(false).root)).toEqual(
      expect.arrayContaining([`PROTECTED_PATH ${inGit}/a.ts`, `SYNTAX_INVALID ${ignoredOnDisk}/out.txt`]),
    );
  });
});

test('a glob covers a name in either Unicode form', async () => {
  const project = tempProject({ 'prewrite.yaml': "protect: ['café/**']\n" }, { git: true });
  project.write({ 'cafe\u0301/menu': 'tea\n' });
  expect(await violationsIn(project.root)).toEqual(['PROTECTED_PATH cafe\u0301/menu']);
});

test('a filter below the top of the worktree', async () => {
  const project = tempProject({ '.gitattributes': 'app/*.ts filter=x\n' }, { git: true });
  for (const way of ['clean', 'smudge']) project.git('config', `filter.x.${way}`, ROT13);
  project.write({ 'app/prewrite.yaml': POLICY, 'app/a.ts': VM, 'app/b.ts': VM });
  project.commit();
  project.write({ 'app/a.ts': VM + NET, 'app/b.ts': VM });
  expect(await violationsIn(join(project.root, 'app'))).toEqual(['BOUNDARY_VIOLATED a.ts']);
});
