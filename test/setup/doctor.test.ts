/** @module-tag long */
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { adapterFor } from '../../src/hosts/hooks/adapters/index.js';
import { codexTrust } from '../hosts/programs.js';
import { runCommand } from '../support/command.js';
import { REPOSITORY, tempProject } from '../support/project.js';
import { commandIn, EVERY_HOST, linkPrewrite, SETTINGS, stateOf } from './support.js';

const FILES = {
  'package.json': '{ "name": "shop", "version": "1.0.0", "exports": "./index.ts" }',
  'tsconfig.json': '{ "compilerOptions": { "lib": ["es2022"] } }',
  'index.ts': 'export const a = 1;\n',
};

/** A project whose user has a home of their own. */
function withHome(files: Record<string, string>) {
  const [project, home] = [tempProject(files, { git: true }), tempProject()];
  const { PATH, XDG_STATE_HOME, NODE_OPTIONS, PREWRITE_TEST_COMPILE_CACHE } = process.env;
  const env = { PATH, XDG_STATE_HOME, NODE_OPTIONS, PREWRITE_TEST_COMPILE_CACHE, HOME: home.root };
  const prewrite = (args: string[], folder = '.') =>
    runCommand(args, { cwd: join(project.root, folder), env });
  return { ...project, home, prewrite };
}

function installed(...args: string[]) {
  const project = withHome(FILES);
  expect(project.prewrite(['init', ...args]).status).toBe(0);
  return project;
}

const statesIn = (output: string) =>
  [...output.matchAll(/^([a-z]+) +(.{15}) /gm)].map(([, state, subject]) => `${subject?.trim()}: ${state}`);

test('it tries the hook of every host, and leaves the project as it was', () => {
  const project = installed(...EVERY_HOST, '--host', 'opencode');
  project.home.write({
    '.codex/config.toml': codexTrust(project.root),
    '.gemini/trustedFolders.json': JSON.stringify({ [project.root]: 'TRUST_FOLDER' }),
    '.copilot/config.json': `// Managed by Copilot.\n${JSON.stringify({ trustedFolders: [project.root] })}`,
  });
  project.write({
    '.github/workflows/ci.yml':
      'jobs: { a: { steps: [{ run: node_modules/.bin/prewrite check --base main }] } }',
    '.github/CODEOWNERS': '* @acme/all\n',
    '.git/hooks/pre-commit': '# node_modules/.bin/prewrite check --staged\n',
  });
  const state = stateOf(project.root);
  const { status, stdout } = project.prewrite(['doctor']);
  expect(statesIn(stdout)).toEqual([
    ...['Claude Code', 'Codex', 'Gemini CLI', 'Cursor', 'GitHub Copilot', 'OpenCode'].map(
      (host) => `${host}: enforced`,
    ),
    'Commit hook: absent',
    'CI: found',
    'Code owners: found',
    'Rules: absent',
  ]);
  expect([status, stateOf(project.root)]).toEqual([0, state]);
});

test('observe mode is not called enforced', () => {
  const { status, stdout } = installed('--observe', '--host', 'claude').prewrite(['doctor']);
  expect([status, statesIn(stdout)[0]]).toEqual([0, 'Claude Code: observed']);
  expect(stdout, 'what is missing takes a line, which says how to add it').toMatch(
    /^absent +Other hosts .*codex, gemini, .*\n.*\nabsent +CI .*Copy node_modules\/prewrite\/examples\//m,
  );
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

test('a hook that the host would not run from here is not called enforced', () => {
  const project = installed('--host', 'claude', '--host', 'codex');
  const doctor = (folder?: string) => project.prewrite(['doctor'], folder);
  expect(doctor().stdout).toMatch(/^enforced +Claude.*\ninactive +Codex .*trust this project/);

  project.home.write({ '.codex/config.toml': codexTrust(project.root) });
  project.write({ [SETTINGS.codex]: project.read(SETTINGS.codex).replace('60', '90'), 'web/.keep': '' });
  expect(doctor('web')).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(
      /^inactive +Claude.*init --here.*\ninactive +Codex .*for SessionStart until/,
    ),
  });

  project.prewrite(['init', '--here'], 'web');
  expect(statesIn(doctor('web').stdout)[0]).toBe('Claude Code: enforced');
  project.home.write({ '.claude/settings.json': '{ "disableAllHooks": true }' });
  expect(doctor().stdout).toMatch(/^broken +Claude.*disableAllHooks in/);
});

test('it says when `init` is due, which upgrades the wiring of 0.1.0 and keeps the rest', () => {
  const { base } = JSON.parse(readFileSync(join(REPOSITORY, 'fixtures/releases/0.1.0/project.json'), 'utf8'));
  const own = { type: 'command', command: 'say done' };
  const tuned = (text: string) => {
    const settings = JSON.parse(text.replaceAll('"timeout": 60', '"timeout": 90'));
    settings.hooks.Stop.unshift({ hooks: [own] });
    return JSON.stringify({ model: 'small', ...settings }, null, 2);
  };
  const project = withHome({ ...base, [SETTINGS.claude]: tuned(base[SETTINGS.claude]) });
  linkPrewrite(project.root);
  expect(project.prewrite(['doctor'])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^outdated +Claude.*Run `prewrite init`/),
  });

  project.prewrite(['init']);
  const fresh = installed(...EVERY_HOST);
  for (const [host, path] of Object.entries(SETTINGS)) {
    const wanted = JSON.parse(host === 'claude' ? tuned(fresh.read(path)) : fresh.read(path));
    if (host === 'claude') wanted.hooks.ConfigChange[0].hooks[0].timeout = 60;
    expect(JSON.parse(project.read(path))).toEqual(wanted);
  }
  expect(project.prewrite(['init']).stdout).toMatch(/^Everything is in place/);
});

test.each(['claude', 'codex', 'copilot'] as const)('with no node on the PATH, %s denies', async (host) => {
  const project = installed('--host', host);
  const options = { cwd: project.root, env: { PATH: project.home.root }, encoding: 'utf8' } as const;
  const result = spawnSync('/bin/sh', ['-c', commandIn(project.read(SETTINGS[host]))], options);
  expect((await adapterFor(host)).denialIn(result)).toContain('no node on the PATH');
});

test('it fails where nothing runs prewrite', () => {
  const { status, stdout } = tempProject({ 'package.json': '{}' }).prewrite(['doctor']);
  expect([status, stdout]).toEqual([
    1,
    expect.stringMatching(/no signature is guarded.*Nothing runs prewrite here/s),
  ]);
});
