/** @module-tag long */
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { PEERS } from '../support/peers.js';
import { REPOSITORY, tempProject } from '../support/project.js';
import { npm, NPM_ENVIRONMENT, packedFile, runnerIn, toolOf } from './source.js';

const OWN = '5.9.3';
const pin = { typescript: OWN };

const MANAGERS = {
  npm: { install: ['npm', 'install'], overrides: { overrides: pin } },
  pnpm: {
    install: [join(PEERS, 'node_modules/.bin/pnpm'), 'install', '--no-frozen-lockfile'],
    overrides: { pnpm: { overrides: pin } },
  },
  Yarn: {
    install: [join(PEERS, 'node_modules/.bin/yarn'), 'install', '--no-immutable'],
    overrides: { resolutions: pin },
  },
};

test.each(Object.entries(MANAGERS))(
  "in a workspace of %s, prewrite and the project's own TypeScript leave each other alone",
  { timeout: 600_000 },
  (_name, { install: [program, ...args], overrides }) => {
    const manifest = {
      name: 'root',
      private: true,
      workspaces: ['app'],
      devDependencies: { prewrite: `file:${packedFile()}` },
    };
    const project = tempProject({
      '.gitignore': 'node_modules\n.yarn\n',
      'package.json': JSON.stringify(manifest),
      'pnpm-workspace.yaml': 'packages: [app]\n',
      '.yarnrc.yml': `nodeLinker: node-modules\nnpmRegistryServer: ${npm('/', 'config', 'get', 'registry')}`,
      'app/package.json': JSON.stringify({ name: 'app', private: true, devDependencies: pin }),
      'app/tsconfig.json': '{}',
      'app/index.ts': 'export {};\n',
    });
    const run = runnerIn(project.root, NPM_ENVIRONMENT);
    const versionsOfTypeScript = () =>
      readdirSync(project.root, { recursive: true, encoding: 'utf8' })
        .filter((path) => path.endsWith('node_modules/typescript/package.json'))
        .map((path) => JSON.parse(project.read(path)).version);

    expect(run(program, ...args)).toMatch(/exit 0$/);
    expect(new Set(versionsOfTypeScript())).toEqual(new Set([OWN]));
    expect(run('sh', '-c', 'PATH=node_modules/.bin:app/node_modules/.bin:$PATH tsc -v')).toBe(
      `Version ${OWN}\nexit 0`,
    );

    project.write({ 'package.json': JSON.stringify({ ...manifest, ...overrides }) });
    expect(run(program, ...args)).toMatch(/exit 0$/);
    project.git('init');
    project.commit();
    project.write({ 'app/rate.ts': "export const rate: number = 'two';\n" });
    expect(run('node_modules/.bin/prewrite', 'check')).toMatch(/rate.ts:1:14 TYPE_CHECK_FAILED.*exit 1$/s);
  },
);

const PROGRAMS: [string, () => string][] = [
  ['npm', () => 'npm'],
  ['pnpm', () => join(PEERS, 'node_modules/.bin/pnpm')],
  ['pnpm', () => toolOf('pnpm@12.31.0', 'pnpm')],
  ['Yarn', () => join(PEERS, 'node_modules/.bin/yarn')],
];

test.each(PROGRAMS)(
  "what docs/guides/setup.md says for %s works in CI's fresh clone (%#)",
  { timeout: 600_000 },
  (name, locate) => {
    const read = (path: string) => readFileSync(join(REPOSITORY, path), 'utf8');
    const [, add = '', install = ''] =
      new RegExp(`^\\| ${name} \\| \`(.+)\` \\| \`(.+)\` \\|$`, 'm').exec(read('docs/guides/setup.md')) ?? [];
    expect(read('examples/github-actions/prewrite.yml')).toContain(install);
    const [program, packed] = [locate(), packedFile()];
    const project = tempProject({
      '.gitignore': 'node_modules\n.yarn\n',
      '.yarnrc.yml': `nodeLinker: node-modules\nnpmRegistryServer: ${npm('/', 'config', 'get', 'registry')}`,
      'package.json': '{ "name": "app", "private": true }',
      'tsconfig.json': '{}',
      [`vendor/${basename(packed)}`]: readFileSync(packed),
    });
    const run = runnerIn(project.root, NPM_ENVIRONMENT);
    expect(run(program, ...add.split(' ').slice(1))).toMatch(/exit 0$/);
    project.git('init');
    project.commit();
    rmSync(join(project.root, 'node_modules'), { recursive: true });

    expect(run(program, ...install.split(' ').slice(1))).toMatch(/exit 0$/);
    project.write({ 'rate.ts': "export const rate: number = 'two';\n" });
    expect(run('node', 'node_modules/prewrite/dist/bin.js', 'check')).toMatch(
      /rate.ts:1:14 TYPE_CHECK_FAILED.*exit 1$/s,
    );
  },
);
