/** @module-tag long */
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { openGate, type Verdict } from 'prewrite';
import { describe, expect, onTestFinished, test } from 'vitest';
import { PEERS } from '../support/peers.js';
import { tempProject } from '../support/project.js';

type Files = Record<string, string | null>;

const PEER = join(PEERS, 'node_modules/dependency-cruiser');
const CONFIG = '.dependency-cruiser.cjs';
const json = JSON.stringify;
const configured = (config: object) => ({ [CONFIG]: `module.exports = ${json(config)};` });
const installed = (name: string, manifest = {}) => ({
  [`node_modules/${name}/package.json`]: json({ name, main: 'index.js', ...manifest }),
  [`node_modules/${name}/index.js`]: '',
});
const importing = (...names: string[]) => names.map((name) => `import '${name}';\n`).join('');

function projectWith(files: Files, options?: { git: boolean }) {
  const project = tempProject(
    {
      '.gitignore': 'node_modules\n',
      'prewrite.yaml': `imports: { dependencyCruiser: ${CONFIG} }`,
      ...files,
    },
    options,
  );
  mkdirSync(join(project.root, 'node_modules'), { recursive: true });
  symlinkSync(PEER, join(project.root, 'node_modules/dependency-cruiser'));
  return project;
}

async function gateOn({ root }: { root: string }, base?: string) {
  const gate = await openGate({ root, base });
  onTestFinished(() => gate.close());
  return gate;
}

const mutationsOf = (change: Files) =>
  Object.entries(change).map(([target, content]) =>
    content === null
      ? { operation: 'delete_file' as const, target }
      : { operation: 'write_file' as const, target, content },
  );

const describeViolation = (
  effect: string,
  rule: string,
  from: string,
  to: string,
  cycle?: readonly string[],
) => `${effect} ${rule} ${cycle ? [...new Set(cycle)].sort().join(' ') : `${from} ${to}`}`;

function reported({ violations, warnings }: Verdict) {
  return [
    ...violations.map((found) => ['reject', found] as const),
    ...warnings.map((found) => ['warn', found] as const),
  ]
    .flatMap(([effect, found]) => {
      if (found.rule !== 'dependency-cruiser') return [];
      return 'cruiserRule' in found
        ? describeViolation(effect, found.cruiserRule, found.path, found.resolved ?? found.path, found.cycle)
        : found.error;
    })
    .sort();
}

function depcruise(root: string, ...args: string[]) {
  return spawnSync(process.execPath, [join(PEER, 'bin/dependency-cruise.mjs'), ...args], {
    cwd: root,
    encoding: 'utf8',
  });
}

function cruise(root: string): string[] {
  const { stdout, stderr } = depcruise(root, 'src', '-c', CONFIG, '-T', 'json');
  expect(stderr).toBe('');
  return JSON.parse(stdout).summary.violations.map(({ rule, from, to, cycle }: any) =>
    describeViolation(
      rule.severity === 'error' ? 'reject' : 'warn',
      rule.name,
      from,
      to,
      cycle?.map(({ name }: any) => name),
    ),
  );
}

/** Judges the change unwritten, then writes it and has dependency-cruiser say what is new. */
async function expectAgreement(project: ReturnType<typeof projectWith>, change: Files) {
  const verdict = await (await gateOn(project)).check(mutationsOf(change));
  const old = cruise(project.root);
  project.write(change);
  const theirs = cruise(project.root).filter((violation) => !old.includes(violation));
  expect(reported(verdict)).toEqual(theirs.sort());
  return { verdict, rules: new Set(theirs.map((line) => line.split(' ')[1] ?? '')) };
}

describe('agrees with dependency-cruiser', () => {
  test('on what depcruise --init writes', { tags: 'long' }, async () => {
    const manifest = {
      dependencies: { prod: '1', old: '1', twice: '1', demoted: '1' },
      devDependencies: { dev: '1', twice: '1', '@types/typed': '1' },
      optionalDependencies: { optional: '1' },
      peerDependencies: { peer: '1' },
    };
    const project = projectWith({
      'package.json': json(manifest),
      'tsconfig.json': json({ compilerOptions: { module: 'preserve' } }),
      ...Object.assign(
        {},
        ...['prod', 'twice', 'demoted', 'dev', 'optional', 'peer', 'stray'].map((name) => installed(name)),
      ),
      ...installed('old', { deprecated: 'Use prod.' }),
      'node_modules/@types/dev/index.d.ts': 'export {};',
      'src/main.ts': importing('./a', './lonely', './doomed', 'demoted', './was-missing'),
      'src/a.ts': importing('./b'),
      'src/b.ts': 'export {};',
      'src/lonely.ts': 'export const lonely = 1;',
      'src/doomed.ts': 'export const doomed = 1;',
      'src/user.ts': importing('./doomed', 'demoted'),
      'src/a.spec.ts': importing('./a'),
    });
    depcruise(project.root, '--init', 'oneshot');
    const written = existsSync(join(project.root, CONFIG)) ? CONFIG : '.dependency-cruiser.js';
    project.write({ [CONFIG]: project.read(written) });
    const { verdict, rules } = await expectAgreement(project, {
      'package.json': json({
        ...manifest,
        dependencies: { ...manifest.dependencies, demoted: undefined },
        devDependencies: { ...manifest.devDependencies, demoted: '1' },
      }),
      'src/main.ts': importing(
        './a',
        './was-missing',
        './nowhere',
        './a.spec',
        'node:punycode',
        'fs',
        'prod',
        'old',
        'twice',
        'dev',
        'optional',
        'peer',
        'stray',
        'absent',
      ),
      'src/b.ts': `import type {} from 'dev';\n${importing('./a')}`,
      'src/a.spec.ts': importing('./a', 'dev'),
      'src/doomed.ts': null,
      'src/orphan.ts': 'export const orphan = 1;',
    });
    expect(rules.size).toBe(11);
    expect(verdict.skipped.filter(({ rule }) => rule === 'dependency-cruiser')).toEqual([]);
  });

  test('on groups, allowed rules, severities, options and extends', { tags: 'long' }, async () => {
    const project = projectWith({
      'base.json': `// JSON5\n${json({
        forbidden: [
          { name: 'inherited', from: {}, to: { path: 'secret' } },
          { name: 'silenced', from: {}, to: {} },
        ],
      })}`,
      ...configured({
        extends: './base.json',
        forbidden: [
          { name: 'silenced', severity: 'ignore' },
          {
            name: 'apart',
            severity: 'error',
            from: { path: '^src/features/([^/]+)/' },
            to: { path: '^src/features/', pathNot: ['^src/features/$1/', 'index[.]ts$'] },
          },
          { name: 'static', severity: 'info', from: { pathNot: 'routes' }, to: { dynamic: true } },
          { name: 'downward', from: { path: 'cart/view' }, to: { ancestor: true } },
        ],
        allowed: [
          { from: {}, to: { path: '^src/' } },
          { from: { path: 'routes' }, to: { dependencyTypes: ['core'] } },
        ],
        allowedSeverity: 'error',
        options: { exclude: 'legacy', doNotFollow: { path: 'vendor' } },
      }),
      ...Object.fromEntries(
        ['features/cart/model', 'features/till/model', 'features/till/index', 'secret', 'legacy/secret'].map(
          (name) => [`src/${name}.ts`, 'export interface Row {}'],
        ),
      ),
    });
    const { rules } = await expectAgreement(project, {
      'src/features/cart/view.ts': `${importing('./model', '../till/model', '../till', '../../secret', '../../legacy/secret', 'fs')}import('./model.js');`,
      'src/features/cart/types.ts': "import { Row } from '../till/model';\nexport type Line = Row;",
      'src/routes.ts': `${importing('node:fs')}import('./features/till');`,
      'src/legacy/old.ts': importing('fs'),
      'src/vendor/copy.ts': importing('fs'),
    });
    expect([...rules].sort()).toEqual(['apart', 'downward', 'inherited', 'not-in-allowed', 'static']);
  });

  test('on cycles and the forms of an import', async () => {
    const forms = [
      'type-only',
      'type-import',
      'export',
      'require',
      'import-equals',
      'dynamic-import',
      'triple-slash-file-reference',
      'pre-compilation-only',
      'aliased-tsconfig-paths',
      'aliased-subpath-import',
    ];
    const project = projectWith({
      'package.json': json({ imports: { '#t': './src/t.ts' } }),
      'tsconfig.json': json({ compilerOptions: { module: 'preserve', paths: { '@/*': ['./src/*'] } } }),
      ...configured({
        forbidden: [
          { name: 'any-cycle', from: { path: '^src/a' }, to: { circular: true } },
          {
            name: 'running-cycle',
            from: {},
            to: { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } },
          },
          { name: 'via-y', from: {}, to: { circular: true, via: 'y[.]ts' } },
          ...forms.map((form) => ({ name: form, from: { path: 'forms/' }, to: { dependencyTypes: [form] } })),
        ],
        options: { tsPreCompilationDeps: 'specify', tsConfig: { fileName: 'tsconfig.json' } },
      }),
      'src/a.ts': importing('./b'),
      'src/b.ts': 'export {};',
      'src/x.ts': importing('./y'),
      'src/y.ts': 'export {};',
      'src/t.ts': 'export interface T {}',
    });
    const texts = [
      "import type { T } from '../t';",
      "type T = import('../t').T;",
      "export * from '../t';",
      "require('../t');",
      "import t = require('../t');\nexport { t };",
      "import('../t');",
      '/// <reference path="../t.ts" />',
      "import '@/t';",
      "import '#t';",
    ];
    const { rules } = await expectAgreement(project, {
      'src/b.ts': "import type {} from './a';",
      'src/y.ts': importing('./x'),
      ...Object.fromEntries(texts.map((text, at) => [`src/forms/${at}.ts`, text])),
    });
    expect([...rules].sort()).toEqual(['any-cycle', 'running-cycle', 'via-y', ...forms].sort());
  });
});

const NO_FS = { name: 'no-fs', severity: 'error', comment: 'Use the store.', from: {}, to: { path: '^fs$' } };
const USES_FS = { 'src/a.ts': importing('fs') };
const FOUND = ['reject no-fs src/a.ts fs'];

test('names what it does not enforce, and enforces the rest', async () => {
  const project = projectWith(
    configured({
      forbidden: [NO_FS, { name: 'stable', from: {}, to: { moreUnstable: true } }],
      required: [{ name: 'logs', module: { path: '.' }, to: { path: 'log' } }],
      options: { exoticRequireStrings: ['want'] },
    }),
  );
  const verdict = await (await gateOn(project)).check(mutationsOf(USES_FS));
  expect(reported(verdict)).toEqual(FOUND);
  expect(verdict.violations[0]).toMatchObject({
    error: "The dependency-cruiser rule 'no-fs' is broken: 'fs' leads to fs (core, import).",
    hint: 'Use the store.',
  });
  expect(verdict.skipped.filter(({ path }) => path === CONFIG).map(({ reason }) => reason)).toEqual([
    "The rule 'logs' is not enforced, as it is a 'required' rule.",
    "The rule 'stable' is not enforced, as it uses to.moreUnstable.",
    'options.exoticRequireStrings is not applied.',
  ]);
});

test("judges only the folders that the project's script cruises", async () => {
  const project = projectWith({
    ...configured({ forbidden: [NO_FS] }),
    'package.json': json({ scripts: { lint: 'tsc && depcruise src --cache' } }),
    'src/b.ts': '',
  });
  const verdict = await (
    await gateOn(project)
  ).check(mutationsOf({ ...USES_FS, 'scripts/build.ts': importing('fs') }));
  expect(reported(verdict)).toEqual(FOUND);
});

test.each([
  ['throws', { [CONFIG]: "throw new Error('no rules today');" }, 'could not be loaded: no rules today'],
  ['exits', { [CONFIG]: 'process.exit(0);' }, 'ended without an answer'],
  [
    'is invalid',
    configured({ forbidden: [{ from: {}, to: { circular: 'yes' } }] }),
    'forbidden.0.to.circular',
  ],
  ['is missing', {}, 'does not exist'],
])('a configuration that %s is a gate error', async (_title, files, message) => {
  const verdict = await (await gateOn(projectWith(files))).check(mutationsOf(USES_FS));
  expect(verdict).toMatchObject({ gate: 'GATE_ERROR', error: expect.stringContaining(message) });
});

test('a missing dependency-cruiser is a gate error that says how to install it', async () => {
  const project = tempProject({
    'prewrite.yaml': `imports: { dependencyCruiser: ${CONFIG} }`,
    ...configured({}),
  });
  const verdict = await (await gateOn(project)).check(mutationsOf(USES_FS));
  expect(verdict).toMatchObject({
    gate: 'GATE_ERROR',
    error: expect.stringContaining('npm install --save-dev dependency-cruiser'),
  });
});

describe('with the change already on disk, the base gives the rules and no changed code runs', () => {
  const rules = json({ forbidden: [NO_FS] });
  const marks = (root: string) =>
    `process.getBuiltinModule('fs').writeFileSync(${json(join(root, 'ran'))}, '');\n`;

  test.each<[string, Files, (mark: string) => Files]>([
    [
      'the configuration',
      configured({ forbidden: [NO_FS] }),
      (mark) => ({ [CONFIG]: `${mark}module.exports = {};` }),
    ],
    ['a deleted configuration', configured({ forbidden: [NO_FS] }), () => ({ [CONFIG]: null })],
    [
      'a file that it requires by a computed name',
      {
        [CONFIG]: "module.exports = require(__dirname + '/rules.cjs');",
        'rules.cjs': `module.exports = ${rules};`,
      },
      (mark) => ({ 'rules.cjs': `${mark}module.exports = {};` }),
    ],
    [
      'an ES module behind one that it extends',
      {
        ...configured({ extends: './shared.mjs' }),
        'shared.mjs': "export { default } from './rules.mjs';",
        'rules.mjs': `export default ${rules};`,
      },
      (mark) => ({ 'rules.mjs': `${mark}export default {};` }),
    ],
    [
      'code that it reads and evaluates',
      {
        [CONFIG]: "eval(require('fs').readFileSync('rules.js', 'utf8'));",
        'rules.js': `module.exports = ${rules};`,
      },
      (mark) => ({ 'rules.js': `${mark}module.exports = {};` }),
    ],
    [
      'a new file that would be found first',
      { [CONFIG]: "module.exports = require('./rules');", 'rules/index.js': `module.exports = ${rules};` },
      (mark) => ({ 'rules.js': `${mark}module.exports = {};` }),
    ],
    [
      'JSON that it requires',
      { [CONFIG]: "module.exports = require('./rules.json');", 'rules.json': rules },
      () => ({ 'rules.json': '{}' }),
    ],
    [
      'JSON that it extends',
      { ...configured({ extends: './rules.json' }), 'rules.json': rules },
      () => ({ 'rules.json': '{}' }),
    ],
  ])('%s', async (_title, files, change) => {
    const project = projectWith(files, { git: true });
    project.write({ ...USES_FS, ...change(marks(project.root)) });
    expect(reported(await (await gateOn(project, 'HEAD')).finish())).toEqual(FOUND);
    expect(existsSync(join(project.root, 'ran'))).toBe(false);
  });

  test('a configuration that the change adds', async () => {
    const project = projectWith({}, { git: true });
    project.write({ ...USES_FS, [CONFIG]: `${marks(project.root)}module.exports = ${rules};` });
    const verdict = await (await gateOn(project, 'HEAD')).finish();
    expect(reported(verdict)).toEqual([]);
    expect(verdict.skipped).toContainEqual({
      rule: 'dependency-cruiser',
      path: CONFIG,
      reason: expect.stringContaining('not run'),
    });
    expect(existsSync(join(project.root, 'ran'))).toBe(false);
  });
});

test('the configuration is protected like the policy', async () => {
  const gate = await gateOn(projectWith(configured({ forbidden: [NO_FS] })));
  const verdict = await gate.check({
    operation: 'write_file',
    target: CONFIG,
    content: 'module.exports = {};',
  });
  expect(verdict.violations).toMatchObject([{ gate: 'PROTECTED_PATH', path: CONFIG }]);
});

test('a configuration runs once, and again when the base has a new one', async () => {
  const counting = (config: object) => ({
    [CONFIG]: `require('fs').appendFileSync('node_modules/runs', '.');\nmodule.exports = ${json(config)};`,
  });
  const project = projectWith({ ...counting({}), 'node_modules/runs': '' });
  const gate = await gateOn(project);
  expect(reported(await gate.check(mutationsOf(USES_FS)))).toEqual([]);
  await gate.check(mutationsOf({ 'src/b.ts': 'export {};' }));
  expect(project.read('node_modules/runs')).toBe('.');
  project.write(counting({ forbidden: [NO_FS] }));
  await gate.rebase();
  expect(reported(await gate.check(mutationsOf(USES_FS)))).toEqual(FOUND);
});
