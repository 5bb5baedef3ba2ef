import { expect, test } from 'vitest';
import { tempProject } from '../support/project.js';
import { EVERY_HOST, SETTINGS, stateOf } from './support.js';

const FILES = {
  'package.json': '{ "name": "shop", "version": "1.0.0", "exports": "./index.ts" }',
  'tsconfig.json': '{ "compilerOptions": { "lib": ["es2022"] } }',
  'index.ts': 'export const a = 1;\n',
};

function installed(...args: string[]) {
  const project = tempProject(FILES, { git: true });
  expect(project.prewrite(['init', ...args]).status).toBe(0);
  return project;
}

const statesIn = (output: string) =>
  [...output.matchAll(/^([a-z]+) +(.{15}) /gm)].map(([, state, subject]) => `${subject?.trim()}: ${state}`);

test('it tries the hook of every host, and leaves the project as it was', () => {
  const project = installed(...EVERY_HOST);
  project.write({
    '.github/workflows/ci.yml':
      'jobs: { a: { steps: [{ run: node_modules/.bin/prewrite check --base main }] } }',
    '.github/CODEOWNERS': '* @acme/all\n',
    '.git/hooks/pre-commit': '# node_modules/.bin/prewrite check --staged\n',
  });
  const state = stateOf(project.root);
  const { status, stdout } = project.prewrite(['doctor']);
  expect(statesIn(stdout)).toEqual([
    ...['Claude Code', 'Codex', 'Gemini CLI', 'Cursor', 'GitHub Copilot'].map((host) => `${host}: enforced`),
    'Commit hook: absent',
    'CI: found',
    'Code owners: found',
  ]);
  expect([status, stateOf(project.root)]).toEqual([0, state]);
});

test('observe mode is not called enforced', () => {
  const { status, stdout } = installed('--observe', '--host', 'claude').prewrite(['doctor']);
  expect([status, statesIn(stdout)[0]]).toEqual([0, 'Claude Code: observed']);
});

test('it names each way in which a hook is broken', () => {
  const project = installed('--host', 'claude');
  const settings = project.read(SETTINGS.claude);
  const faults: [string, string, RegExp][] = [
    ['.prewrite/hooks/launch.cjs', '', /syntax error got through/],
    ['.prewrite/hooks/launch.cjs', 'throw new Error("Gone");', /The hook failed: Error: Gone/],
    [
      'package.json',
      '{ "devDependencies": { "prewrite": "*" } }',
      /harmless edit is denied too.*`npm install`/,
    ],
    [SETTINGS.claude, settings.replace('{', '{ "disableAllHooks": true,'), /disableAllHooks in .* switches/],
    [SETTINGS.claude, settings.replace('"Write|', '"'), /no hook before a write/],
    [SETTINGS.claude, settings.replace('"Stop"', '"Other"'), /lacks hooks for Stop\./],
    [SETTINGS.claude, settings.slice(0, -5), /does not parse/],
    ['prewrite.yaml', 'layer: {}', /unknown key 'layer'/],
  ];
  for (const [path, text, message] of faults) {
    const old = project.read(path);
    project.write({ [path]: text });
    const { status, stdout } = project.prewrite(['doctor']);
    expect([status, /^broken.*/.exec(stdout)?.[0]]).toEqual([1, expect.stringMatching(message)]);
    project.write({ [path]: old });
  }
});

test('it fails where nothing runs prewrite', () => {
  const { status, stdout } = tempProject({ 'package.json': '{}' }).prewrite(['doctor']);
  expect([status, stdout]).toEqual([
    1,
    expect.stringMatching(/no signature is guarded.*Nothing runs prewrite here/s),
  ]);
});
