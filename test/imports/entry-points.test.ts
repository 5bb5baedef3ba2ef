import { expect, test } from 'vitest';
import { codebaseOf } from '../../src/project/codebase.js';
import { publishedEntries } from '../../src/project/entry-points.js';
import { memoryTree } from '../../src/files/overlay.js';

type Files = Record<string, string | object>;

const textOf = (content: string | object) =>
  typeof content === 'string' ? content : JSON.stringify(content);
const treeOf = (files: Files) =>
  memoryTree(new Map(Object.entries(files).map(([path, content]) => [path, textOf(content)])));
const empty = (paths: string) => Object.fromEntries(paths.split(' ').map((path) => [path, '']));
const shop = (manifest: object, paths: string, more: Files = {}) => ({
  'package.json': { name: 'shop', ...manifest },
  ...empty(paths),
  ...more,
});
const emitting = (compilerOptions: object, rest: object = {}) => ({ compilerOptions, ...rest });

test.each<[string, Files, Record<string, string>]>([
  [
    'source that is published as it is',
    shop({ exports: './src/index.ts' }, 'src/index.ts'),
    { shop: 'src/index.ts' },
  ],
  ['a .js name for a .ts file', shop({ main: 'index.js' }, 'index.ts'), { shop: 'index.ts' }],
  [
    'outDir and rootDir',
    shop({ main: 'target/main.js', types: 'target/main.d.ts' }, 'code/main.ts src/main.ts', {
      'tsconfig.json': emitting({ outDir: 'target', rootDir: 'code' }),
    }),
    { shop: 'code/main.ts' },
  ],
  [
    'declarationDir of a build tsconfig that inherits its rootDir',
    shop({ types: 'api/main.d.ts' }, 'code/main.ts', {
      'tsconfig.json': emitting({ rootDir: 'code' }),
      'tsconfig.build.json': emitting({ declarationDir: 'api' }, { extends: './tsconfig.json' }),
    }),
    { shop: 'code/main.ts' },
  ],
  [
    'the folder that the inputs share',
    shop({ exports: './target/main.js' }, 'code/main.ts', {
      'tsconfig.json': emitting({ outDir: 'target' }, { include: ['code/**/*'] }),
    }),
    { shop: 'code/main.ts' },
  ],
  [
    'output that mirrors the package',
    shop({ exports: './dist/src/index.js' }, 'src/index.ts'),
    { shop: 'src/index.ts' },
  ],
  [
    'source at the top of the package',
    shop({ exports: './dist/index.js' }, 'index.ts'),
    { shop: 'index.ts' },
  ],
  [
    'source before committed output',
    shop({ main: 'lib/index.js', types: 'lib/index.d.ts' }, 'lib/index.js lib/index.d.ts src/index.ts'),
    { shop: 'src/index.ts' },
  ],
  [
    'JavaScript source before its generated types',
    shop({ types: 'dist/index.d.ts' }, 'dist/index.d.ts src/index.js'),
    { shop: 'src/index.js' },
  ],
  [
    'declarations written by hand',
    shop({ main: 'src/index.js', types: 'types/index.d.ts' }, 'types/index.d.ts src/index.js'),
    { shop: 'types/index.d.ts' },
  ],
  [
    'declarations among the source',
    shop({ types: 'lib/types/api.d.ts' }, 'lib/types/api.d.ts lib/api.js'),
    { shop: 'lib/types/api.d.ts' },
  ],
  [
    'declarations beside the JavaScript',
    shop({ main: 'index.js' }, 'index.js index.d.ts'),
    { shop: 'index.d.ts' },
  ],
  [
    'plain JavaScript, named without an extension',
    shop({ main: 'lib/shop' }, 'lib/shop.js'),
    { shop: 'lib/shop.js' },
  ],
  [
    'a package that is only output',
    shop({ types: 'dist/index.d.ts' }, 'dist/index.d.ts'),
    { shop: 'dist/index.d.ts' },
  ],
  [
    'the conventions of bundlers',
    shop(
      {
        exports: {
          '.': './dist/shop.esm.min.js',
          './cart': { import: './dist/esm/cart.mjs', require: './dist/cjs/cart.cjs' },
          './view': './build/modern/view/index.js',
        },
      },
      'src/index.ts src/cart/index.ts src/view.tsx',
    ),
    { shop: 'src/index.ts', 'shop/cart': 'src/cart/index.ts', 'shop/view': 'src/view.tsx' },
  ],
  [
    'a folder of declarations beside a source folder of that name',
    shop(
      {
        exports: {
          '.': { types: './dist/types/index.d.ts' },
          './types': { types: './dist/types/types/index.d.ts' },
        },
      },
      'src/index.ts src/types/index.ts',
      { 'tsconfig.json': emitting({ outDir: 'dist', rootDir: 'src' }) },
    ),
    { shop: 'src/index.ts', 'shop/types': 'src/types/index.ts' },
  ],
  [
    'a source folder that is named like an output folder',
    shop(
      {
        exports: {
          './node': './dist/node/index.js',
          './types': './dist/types/index.d.ts',
          './browser': './dist/browser/index.js',
        },
      },
      'src/index.ts src/node/index.ts src/types/index.ts',
    ),
    { 'shop/browser': '', 'shop/node': 'src/node/index.ts', 'shop/types': 'src/types/index.ts' },
  ],
  [
    'a source condition',
    shop(
      { exports: { '@shop/source': './src/main.ts', types: './dist/index.d.ts' } },
      'src/main.ts src/index.ts',
    ),
    { shop: 'src/main.ts' },
  ],
  [
    'the source field',
    shop({ source: 'src/main.js', main: 'dist/bundle.js' }, 'src/main.js'),
    { shop: 'src/main.js' },
  ],
  [
    'conditions with sources of their own',
    shop({ exports: { browser: './dist/web.js', default: './dist/server.js' } }, 'src/web.ts src/server.ts'),
    { shop: 'src/server.ts src/web.ts' },
  ],
  [
    'a pattern, less what null hides and what no build ships',
    shop(
      { exports: { './*': './dist/*.js', './internal/*': null } },
      'src/a.ts src/deep/b.ts src/internal/c.ts src/a.test.ts src/draft.ts dist/stale.js',
      { 'tsconfig.json': emitting({ outDir: 'dist' }, { include: ['src'], exclude: ['src/draft.ts'] }) },
    ),
    { 'shop/a': 'src/a.ts', 'shop/deep/b': 'src/deep/b.ts' },
  ],
  [
    'patterns with an extension or a folder',
    shop(
      {
        exports: {
          './a/*.js': './dist/a/*.js',
          './b/*': './dist/b/*/index.js',
          './c/*': './dist/c/*',
          './d/*': './src/d/*.ts',
        },
      },
      'src/a/one.ts src/b/two/index.ts src/b/two/part.ts src/c/three.ts src/d/four.ts',
    ),
    {
      'shop/a/one.js': 'src/a/one.ts',
      'shop/b/two': 'src/b/two/index.ts',
      'shop/c/three.js': 'src/c/three.ts',
      'shop/d/four': 'src/d/four.ts',
    },
  ],
  [
    'a pattern over source does not reach further',
    shop({ exports: { './*': './lib/*.js' } }, 'lib/a.js scripts/b.js'),
    { 'shop/a': 'lib/a.js' },
  ],
  [
    'what cannot be mapped',
    shop(
      { exports: { '.': './dist/bundle.js', './icons/*': './dist/icons/*.js' } },
      'src/index.ts dist/bundle.js',
    ),
    { shop: '', 'shop/icons/*': '' },
  ],
  [
    'what is not code',
    shop(
      {
        exports: {
          './package.json': './package.json',
          './theme': './dist/theme.css',
          './assets/*': './assets/*',
          './gone': null,
        },
      },
      'src/theme.ts assets/logo.svg',
    ),
    {},
  ],
  [
    'publishConfig',
    shop({ publishConfig: { exports: './dist/index.js' } }, 'src/index.ts'),
    { shop: 'src/index.ts' },
  ],
  ["Node's default entry", shop({ files: ['index.js'] }, 'index.js'), { shop: 'index.js' }],
  ['a private package', shop({ private: true, exports: './src/index.ts' }, 'src/index.ts'), {}],
  ['a package that names no entry', shop({ bin: 'dist/index.js' }, 'src/index.ts'), {}],
  ['a server', shop({ main: 'dist/index.js', scripts: { start: 'node .' } }, 'src/index.ts'), {}],
  ['a command', shop({ main: 'dist/cli.js', bin: { shop: './dist/cli.js' } }, 'src/cli.ts'), {}],
  ['what npm init writes', shop({ main: 'index.js' }, 'src/index.ts'), {}],
  [
    'a comment and a stray comma',
    { 'package.json': '// Ours\n{ "name": "shop", "types": "index.ts", }', 'index.ts': '' },
    { shop: 'index.ts' },
  ],
  ['a package.json that does not parse', { 'package.json': '{ "main": ', 'index.ts': '' }, {}],
  ['fields of the wrong type', shop({ name: 1, main: 2, exports: [3], workspaces: 4 }, 'index.ts'), {}],
  [
    'the members of a workspace, and no other package.json',
    {
      'package.json': { private: true, workspaces: ['./packages/*/', '!packages/old'] },
      ...Object.fromEntries(
        ['packages/a', 'packages/old', 'packages/a/fixture', 'examples/b'].flatMap((folder) => [
          [`${folder}/package.json`, { name: folder, types: 'dist/index.d.ts' }],
          [`${folder}/src/index.ts`, ''],
        ]),
      ),
    },
    { 'packages/a': 'packages/a/src/index.ts' },
  ],
  [
    'a pnpm workspace, saved on Windows',
    {
      'pnpm-workspace.yaml': '\uFEFFpackages:\r\n  - "libs/**"\r\n',
      'libs/x/a/package.json': '\uFEFF{ "name": "a", "exports": "./dist/index.js" }\r\n',
      'libs/x/a/src/index.ts': '',
    },
    { a: 'libs/x/a/src/index.ts' },
  ],
])('entry points: %s', (_title, files, expected) => {
  const entries = publishedEntries(codebaseOf(treeOf(files)));
  expect(Object.fromEntries(entries.map(({ specifier, sources }) => [specifier, sources.join(' ')]))).toEqual(
    expected,
  );
});

const workspace = (manifest: object, more: Files = {}, range = '*') => ({
  'package.json': { workspaces: ['packages/*'] },
  'packages/app/package.json': { name: 'app', dependencies: { lib: range } },
  'packages/lib/package.json': { name: 'lib', version: '2.0.0', ...manifest },
  ...empty('packages/lib/src/index.ts packages/lib/src/cart.ts packages/lib/theme.css'),
  ...more,
});
const installed = empty('node_modules/lib/index.d.ts');

test.each<[string, Files, string, string | undefined]>([
  [
    'exports',
    workspace({ exports: { './*': { types: './dist/*.d.ts' } } }),
    'lib/cart',
    'packages/lib/src/cart.ts',
  ],
  [
    'stale output',
    workspace({ types: 'dist/index.d.ts' }, empty('packages/lib/dist/index.d.ts')),
    'lib',
    'packages/lib/src/index.ts',
  ],
  ['a deep import', workspace({ main: 'dist/index.js' }), 'lib/dist/cart', 'packages/lib/src/cart.ts'],
  ['a deep import of source', workspace({}), 'lib/src/cart.js', 'packages/lib/src/cart.ts'],
  ['an asset', workspace({ exports: { './theme': './theme.css' } }), 'lib/theme', 'packages/lib/theme.css'],
  ['a subpath that is not exported', workspace({ exports: './dist/index.js' }), 'lib/cart', undefined],
  [
    'a subpath that null hides',
    workspace({ exports: { './*': './dist/*.js', './cart': null } }),
    'lib/cart',
    undefined,
  ],
  [
    'a copy of the member in node_modules',
    workspace({ main: 'dist/index.js' }, installed, '^2.0.0'),
    'lib',
    'packages/lib/src/index.ts',
  ],
  [
    'another version, from the registry',
    workspace({ main: 'dist/index.js' }, installed, '^1.0.0'),
    'lib',
    'node_modules/lib/index.d.ts',
  ],
  [
    'paths that lead to output',
    workspace(
      { types: 'dist/index.d.ts' },
      {
        'tsconfig.json': emitting({ paths: { lib: ['./packages/lib'] } }),
        ...empty('packages/lib/dist/index.d.ts'),
      },
    ),
    'lib',
    'packages/lib/src/index.ts',
  ],
])('a workspace package: %s', (_title, files, specifier, expected) => {
  expect(codebaseOf(treeOf(files)).resolver.resolve('packages/app/src/main.ts', specifier)).toBe(expected);
});
