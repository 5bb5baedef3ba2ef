import { spawnSync } from 'node:child_process';
import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { REPOSITORY, tempProject } from '../support/project.js';
import { lacks } from './programs.js';
import { linkPrewrite } from './support.js';

const RECIPE = join(REPOSITORY, 'examples/github-actions/prewrite.yml');
const workflow = parse(readFileSync(RECIPE, 'utf8'));
const { steps } = workflow.jobs.prewrite;

/** Runs a step's script as a runner does, with a `gh` that gives these reviews. */
function runStep(id: string, cwd: string, variables: object, nodes: object[] = []) {
  const answer = { data: { repository: { pullRequest: { latestOpinionatedReviews: { nodes } } } } };
  const runner = tempProject({
    gh: `#!/bin/sh\necho '${JSON.stringify(answer)}'\n`,
    npm: '#!/bin/sh\necho npm "$1"\n',
    corepack: '#!/bin/sh\necho "$1" "$2"\n',
    output: '',
    summary: '',
  });
  for (const program of ['gh', 'npm', 'corepack']) chmodSync(join(runner.root, program), 0o755);
  const env = {
    PATH: `${runner.root}:${process.env.PATH}`,
    RUNNER_TEMP: runner.root,
    GITHUB_OUTPUT: join(runner.root, 'output'),
    GITHUB_STEP_SUMMARY: join(runner.root, 'summary'),
    BASE: 'main',
    ...variables,
  };
  const { run } = steps.find((step: any) => step.id === id);
  return { ...spawnSync('bash', ['-e', '-c', run], { cwd, env, encoding: 'utf8' }), read: runner.read };
}

test.skipIf(lacks('actionlint'))('actionlint has no complaint', () => {
  expect(spawnSync('actionlint', [RECIPE], { encoding: 'utf8' })).toMatchObject({ status: 0, stdout: '' });
});

test('a merge queue starts the job, which then reads nothing from a pull request', () => {
  expect(workflow.on).toHaveProperty('merge_group');
  expect(workflow.jobs.prewrite.env.BASE).toMatch(/^\$\{\{ github.event.merge_group.base_sha \|\|/);
  const unguarded = steps.filter((step: any) => !step.if?.includes('!github.event.merge_group'));
  expect(JSON.stringify(unguarded)).not.toMatch(/(?<!\|\| )github.event.pull_request|\$NUMBER|HEAD_SHA/);
});

test.each([
  ['package-lock.json', 'npm ci\n'],
  ['pnpm-lock.yaml', 'pnpm install\n'],
  ['.yarnrc.yml', 'yarn install\n'],
])('a project with %s is installed by its own manager', (file, command) => {
  expect(runStep('install', tempProject({ [file]: '' }).root, {}).stdout).toBe(command);
});

test('no expression is pasted into a script', () => {
  expect(steps.filter(({ run = '' }) => run.includes('${{'))).toEqual([]);
});

test.skipIf(lacks('jq'))("only the approval of this commit by one of the base's code owners counts", () => {
  const project = tempProject(
    { CODEOWNERS: '* @general\r\n/.prewrite/ @first\t@Owner\r\n/src/ @coder # @noted\r\n' },
    { git: true },
  );
  project.git('checkout', '-b', 'change');
  project.write({ '.github/CODEOWNERS': '/.prewrite/ @friend\n' });
  project.commit();
  const flagFor = (login: string, state = 'APPROVED', oid = 'head', BASE = 'main') =>
    runStep('review', project.root, { HEAD_SHA: 'head', BASE }, [
      { state, commit: { oid }, author: { login } },
    ]).read('output');
  expect([flagFor('owner'), flagFor('first')]).toEqual(Array(2).fill('flag=--approvals-reviewed\n'));
  expect([
    ...['friend', 'general', 'coder', 'noted', 'own'].map((login) => flagFor(login)),
    flagFor('owner', 'CHANGES_REQUESTED'),
    flagFor('owner', 'APPROVED', 'earlier'),
    flagFor('owner', 'APPROVED', 'head', 'no-owners'),
  ]).toEqual(Array(8).fill('flag=\n'));
});

test("the change's own approval counts once it is reviewed, and each report is written either way", () => {
  const project = tempProject(
    {
      '.gitignore': 'node_modules\n',
      'prewrite.yaml': 'api: { entryPoints: [a.ts] }',
      'a.ts': 'export const a = 1;\n',
    },
    { git: true },
  );
  linkPrewrite(project.root);
  project.git('checkout', '-b', 'change');
  project.write({ 'a.ts': 'export const b = 1;\n' });
  const [{ id }] = JSON.parse(project.prewrite(['check', '--format', 'json']).stdout).violations;
  expect(project.prewrite(['approve', id, '--reason', 'Renamed']).status).toBe(0);
  project.commit();

  const unreviewed = runStep('check', project.root, { REVIEWED: '' });
  expect([unreviewed.status, unreviewed.stdout]).toEqual([1, expect.stringMatching(/^::error file=a.ts/m)]);
  expect(unreviewed.read('summary')).toContain('REJECTED');
  expect(JSON.parse(unreviewed.read('prewrite.sarif')).runs[0].results).toHaveLength(2);
  expect(unreviewed.read('output')).toMatch(/^sarif=/);
  expect(runStep('check', project.root, { REVIEWED: '--approvals-reviewed' }).status).toBe(0);
  const failed = runStep('check', project.root, { BASE: 'gone' });
  expect([failed.status, failed.read('output')]).toEqual([2, '']);
  expect(project.prewrite(['check', '--save', 'html=a']).stderr).toContain('Give FORMAT=FILE');
});
