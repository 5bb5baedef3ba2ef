import { spawn } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { gateAt, projectWith, SVELTE, VUE } from '../components/support.js';
import { hookedProject, isAlive } from '../hooks/scripted-host.js';
import { BIN } from '../support/project.js';
import { findingsOf, toolProject } from './support.js';

const SOON = { timeout: 30_000, interval: 20 };
const APP = {
  'prewrite.yaml': 'run: { prepare: node generate.cjs }',
  'tsconfig.json': '{ "compilerOptions": { "strict": true, "types": [] }, "include": ["src"] }',
  'generate.cjs': `const fs = require('node:fs');
fs.appendFileSync(process.env.RUN_LOG, 'prepare\\n');
fs.mkdirSync('gen', { recursive: true });
const names = fs.readFileSync('routes.txt', 'utf8').trim().split('\\n');
fs.writeFileSync('gen/routes.ts', 'export type Route = ' + names.map((name) => JSON.stringify(name)).join(' | ') + ';');`,
  'routes.txt': 'home\n',
  'gen/routes.ts': 'export type Route = "home";',
  'src/home.ts': "import type { Route } from '../gen/routes';\nexport const home: Route = 'home';\n",
};
const FAQ = {
  'routes.txt': 'home\nfaq\n',
  'src/faq.ts': "import type { Route } from '../gen/routes';\nexport const faq: Route = 'faq';\n",
};
const writes = (files: Record<string, string>) =>
  Object.entries(files).map(([target, content]) => ({ target, operation: 'write_file' as const, content }));

test('a step warns of what stale types explain, and the finish generates them once', async () => {
  const project = toolProject(APP);
  const gate = await project.open();
  expect(findingsOf(await gate.apply(writes(FAQ)))).toEqual(['warn type-check src/faq.ts:2']);
  const plain = await gate.check(writes({ 'src/n.ts': "export const n: number = '';\n" }));
  expect([plain.violations.map(({ path }) => path), project.runs()]).toEqual([['src/n.ts'], []]);
  expect([findingsOf(await gate.finish()), findingsOf(await gate.finish())]).toEqual([[], []]);
  expect(project.runs(), 'for the base and for the change').toHaveLength(2);

  project.write({ 'routes.txt': 'home\n' });
  expect(findingsOf(await gate.finish())).toEqual(['reject type-check src/faq.ts:2']);
});

test('in Next.js, only what `next typegen` declares is blamed on it', async () => {
  const project = toolProject({
    'prewrite.yaml': 'run: { prepare: next typegen }',
    'tsconfig.json': '{ "compilerOptions": { "strict": true, "types": [] } }',
    'package.json': '{ "private": true, "dependencies": { "next": "16.0.0" } }',
    'node_modules/next/link.d.ts': 'export declare const size: number;\n',
  });
  const route = [
    "import slug from 'slugify';",
    "import { size } from 'next/link';",
    'export const a: RouteContext = slug;',
    'export const b = Button;',
    'export const c: string = size;',
  ];
  const gate = await project.open();
  const { violations, warnings } = await gate.check(writes({ 'app/a/route.ts': route.join('\n') }));
  expect([violations.map(({ line }) => line), warnings.map(({ line }) => line)]).toEqual([[1, 4, 5], [3]]);
  expect(violations[0]?.hint).toContain('add that package with the package manager');
});

test.each([true, false])(
  'code that the new types break is not taken for broken already (generated: %s)',
  async (isGenerated) => {
    const project = toolProject({
      ...APP,
      'prewrite.yaml': 'run: { prepare: git rev-parse HEAD && node generate.cjs }',
    });
    if (!isGenerated) rmSync(join(project.root, 'gen'), { recursive: true });
    const verdict = await project.finish({ 'routes.txt': 'start\n' });
    expect(findingsOf(verdict)).toEqual(['reject type-check src/home.ts:2']);
    expect([await project.finish(), project.read('gen/routes.ts')]).toEqual([
      verdict,
      expect.stringContaining('start'),
    ]);
  },
);

test('a generator that refuses a folder it does not recognise, as Prisma does, is run for the base', async () => {
  const project = toolProject({
    ...APP,
    'prewrite.yaml': 'run: { prepare: test -e gen/routes.ts && node generate.cjs }',
  });
  const verdict = await project.finish({ 'routes.txt': 'start\n' });
  expect([findingsOf(verdict), verdict.skipped]).toEqual([['reject type-check src/home.ts:2'], []]);
});

test('a change may mend the command, and is told that the old types are unknown', async () => {
  const project = toolProject({ ...APP, 'generate.cjs': 'process.exit(1);' });
  const verdict = await project.finish({ 'generate.cjs': APP['generate.cjs'] });
  expect([findingsOf(verdict), verdict.skipped]).toEqual([
    [],
    [{ rule: 'prepare', reason: expect.stringContaining('fails on the base') }],
  ]);
});

test('a client that is generated among the installed packages is compared too, and ends as the change has it', async () => {
  const client = 'node_modules/.prisma/client/index.d.ts';
  const project = toolProject({
    'prewrite.yaml': `run: { prepare: cp schema.prisma ${client} }`,
    'tsconfig.json': APP['tsconfig.json'],
    'schema.prisma': 'export interface User { name: string }\n',
    [client]: '',
    'node_modules/@prisma/client/index.d.ts': "export * from '../../.prisma/client/index';\n",
    'src/name.ts':
      "import type { User } from '@prisma/client';\nexport const name = (user: User) => user.name;\n",
  });
  const verdict = await project.finish({ 'schema.prisma': 'export interface User { title: string }\n' });
  expect([findingsOf(verdict), project.read(client)]).toEqual([
    ['reject type-check src/name.ts:2'],
    project.read('schema.prisma'),
  ]);
});

test('generated types that are missing are made', async () => {
  const project = toolProject(APP);
  rmSync(join(project.root, 'gen'), { recursive: true });
  expect(findingsOf(await project.finish(FAQ))).toEqual([]);
});

test('nothing runs under --no-run, for prose, or because the change asks for it', async () => {
  const project = toolProject(APP);
  expect(findingsOf(await project.finish({ 'README.md': 'Hello\n' }))).toEqual([]);
  project.write(FAQ);
  expect(project.prewrite(['check', '--no-run']).status).toBe(1);
  project.write({ 'prewrite.yaml': 'broken: true' });
  project.commit();
  await project.finish({ 'prewrite.yaml': APP['prewrite.yaml'], 'routes.txt': 'other\n' });
  expect(project.runs()).toEqual([]);
});

test('a command that fails is a GATE_ERROR with its output', async () => {
  const { violations } = await toolProject(APP).finish({ 'routes.txt': null });
  expect(violations).toMatchObject([{ gate: 'GATE_ERROR', rule: 'prepare' }]);
  expect(violations[0]?.error).toMatch(/`node generate.cjs` exited with 1[^]*ENOENT.*routes\.txt/);
});

const LEAVES_CHILD = 'sleep 600 & echo $! >>"$RUN_LOG"; echo started';

test.each([
  ['ends', { prepare: LEAVES_CHILD }, undefined],
  [
    'passes its limit',
    { prepare: `${LEAVES_CHILD}; wait`, timeoutSeconds: 1 },
    expect.stringMatching(/after 1 seconds[^]*started$/),
  ],
])('no process outlives a command that %s', async (_how, run, error) => {
  const project = toolProject({ 'prewrite.yaml': JSON.stringify({ run }) });
  expect((await project.finish({ 'a.txt': '' })).error).toEqual(error);
  await expect.poll(() => project.runs().map(Number).map(isAlive), SOON).toEqual([false]);
});

test('no process outlives a check that is killed', async () => {
  const project = toolProject({
    'prewrite.yaml': JSON.stringify({ run: { prepare: `sleep 0.3; ${LEAVES_CHILD}; wait` } }),
  });
  project.write({ 'a.txt': '' });
  const check = spawn(process.execPath, [BIN, 'check'], { cwd: project.root });
  await expect.poll(() => project.runs().map(Number).map(isAlive), SOON).toEqual([true]);
  check.kill('SIGKILL');
  await expect.poll(() => project.runs().map(Number).map(isAlive), SOON).toEqual([false]);
});

test("a tool that outlasts a hook's deadline runs once, and the retry gets its verdict", async () => {
  const prepare = 'echo run >>gen/log; until [ -e gen/go ]; do sleep 0.05; done; echo No schema; exit 1';
  const project = hookedProject({
    '.gitignore': 'gen',
    'gen/log': '',
    'prewrite.yaml': JSON.stringify({ run: { prepare } }),
  });
  const agent = project.agent();
  await agent.write('a.txt', 'a');
  const hurried = project.agent('claude', {
    session: agent.session,
    env: { PREWRITE_DEADLINE_SECONDS: '2' },
  });
  expect([await hurried.finish(), await hurried.finish()]).toMatchObject([
    { decision: 'block' },
    { decision: 'block' },
  ]);
  project.write({ 'gen/go': '' });
  expect([(await agent.finish()).toModel, project.read('gen/log')]).toEqual([
    expect.stringContaining('No schema'),
    'run\n',
  ]);
});

test('init proposes the tools that a project has', () => {
  const project = toolProject({
    'package.json': JSON.stringify({
      workspaces: ['site', 'old'],
      scripts: { lint: 'oxlint', test: 'tsx --test' },
      devDependencies: { oxlint: '1', eslint: '9' },
    }),
    'site/package.json': JSON.stringify({ devDependencies: { '@sveltejs/kit': '2', prisma: '6' } }),
    'site/svelte.config.js': '',
    'old/package.json': JSON.stringify({ dependencies: { next: '^14.2.0' } }),
    'old/app/page.js': '',
  });
  project.prewrite(['init']);
  expect(project.read('prewrite.yaml')).toContain(
    '\nrun:\n  prepare: cd site && svelte-kit sync\n  lint: oxlint\n  tests: node\n',
  );
});

test.each([
  [{ vitest: '4' }, true],
  [{ vitest: '4', '@vitest/browser-playwright': '4' }, false],
])('init proposes vitest only where it needs no browser: %o', (devDependencies, isProposed) => {
  const project = toolProject({ 'package.json': JSON.stringify({ devDependencies }) });
  project.prewrite(['init']);
  expect(/^ {2}tests: vitest$/m.test(project.read('prewrite.yaml'))).toBe(isProposed);
});

test.each([
  { prepare: 'nuxt prepare', path: 'app/components/Card.vue', packages: VUE },
  { prepare: 'svelte-kit sync', path: 'src/routes/+page.svelte', packages: SVELTE },
])('an edit to $path outdates no types, so its step is rejected', async ({ prepare, path, packages }) => {
  const component = (use: string) =>
    `<script setup lang="ts">\nimport { n } from '../n';\n${use};\n</script>\n`;
  const { root } = projectWith(packages, {
    'tsconfig.json': '{ "compilerOptions": { "module": "preserve", "skipLibCheck": true, "types": [] } }',
    [join(path, '../../n.ts')]: 'export const n = 1;\n',
    [path]: component('n.toFixed()'),
  });
  const gate = await gateAt(root, { run: { prepare } });
  const verdict = await gate.check(writes({ [path]: component('n.trim()') }));
  expect(findingsOf(verdict)).toEqual([`reject type-check ${path}:3`]);
});
