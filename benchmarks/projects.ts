import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { PEERS } from '../test/support/peers.js';
import { randomFrom } from './measure.js';
import { sourceOf } from './releases.js';

export type Files = Record<string, string>;

/** A git repository on disk, with all of `files` committed. */
export interface Project {
  readonly name: string;
  readonly root: string;
  readonly files: Readonly<Files>;
  write(changes: Readonly<Record<string, string | undefined>>): void;
  git(...args: string[]): string;
  commit(): void;
  remove(): void;
}

export const CONFIG_PATH = 'config/routes.json';

const COMPILER_OPTIONS = {
  strict: true,
  skipLibCheck: true,
  target: 'es2022',
  module: 'esnext',
  moduleResolution: 'bundler',
  lib: ['esnext', 'dom'],
  types: [],
  declaration: true,
  rootDir: 'src',
  outDir: 'dist',
};

const ROUTES_SCHEMA = {
  type: 'array',
  items: { type: 'object', required: ['path'], properties: { path: { type: 'string' } } },
};

const json = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

const COMMON: Files = {
  '.gitignore': 'node_modules\ndist\ntemp\n*.tsbuildinfo\n',
  'prewrite.yaml': `contracts:\n  - { files: [${CONFIG_PATH}], schema: config/routes.schema.json }\n`,
  'config/routes.schema.json': json(ROUTES_SCHEMA),
  [CONFIG_PATH]: json([{ path: '/' }]),
};

function manifest(name: string, more: object = {}): string {
  return json({ name, version: '1.0.0', type: 'module', exports: { '.': './dist/index.js' }, ...more });
}

export function projectAt(name: string, root: string, files: Files): Project {
  const settings = ['-c', 'user.name=bench', '-c', 'user.email=bench@example.com', '-c', 'gc.auto=0'];
  return {
    name,
    root,
    files,
    write(changes) {
      for (const [path, text] of Object.entries(changes)) {
        mkdirSync(dirname(join(root, path)), { recursive: true });
        if (text === undefined) rmSync(join(root, path), { force: true });
        else writeFileSync(join(root, path), text);
      }
    },
    git: (...args) =>
      execFileSync('git', [...settings, ...args], { cwd: root, encoding: 'utf8', stdio: 'pipe' }),
    commit() {
      this.git('add', '-A');
      this.git('commit', '--allow-empty', '--no-verify', '-qm', 'Edit');
    },
    remove: () => rmSync(root, { recursive: true, force: true }),
  };
}

export function materialise(name: string, own: Files): Project {
  const project = projectAt(name, realpathSync(mkdtempSync(join(tmpdir(), 'prewrite-bench-'))), {
    ...COMMON,
    ...own,
  });
  project.write(project.files);
  mkdirSync(join(project.root, 'node_modules'));
  project.git('init');
  project.commit();
  return project;
}

/** The source that a pinned npm package ships, as a project that publishes its index. */
export function realProject(name: string): Project {
  const source = Object.entries(sourceOf(name)).filter(
    ([path]) => !/\.test\.ts$|Rx\.global|umd\.ts$/.test(path),
  );
  const compilerOptions = {
    ...COMPILER_OPTIONS,
    allowImportingTsExtensions: true,
    rewriteRelativeImportExtensions: true,
  };
  const project = materialise(name, {
    ...Object.fromEntries(source),
    'package.json': manifest(`bench-${name}`),
    'tsconfig.json': json({ compilerOptions, include: ['src'] }),
  });
  for (const dependency of name === 'effect' ? ['fast-check', '@standard-schema'] : []) {
    symlinkSync(join(PEERS, 'node_modules', dependency), join(project.root, 'node_modules', dependency));
  }
  return project;
}

const FILES_PER_FOLDER = 100;

function moduleText(
  index: number,
  imported: readonly (readonly [index: number, specifier: string])[],
): string {
  return `${imported.map(([other, specifier]) => `import { total${other} } from '${specifier}';\n`).join('')}
export interface Item${index} {
  readonly id: number;
  readonly label: string;
  readonly tags?: readonly string[];
}

export function total${index}(amounts: readonly number[]): number {
  let sum = ${imported.map(([other]) => `total${other}(amounts)`).join(' + ') || 0};
  for (const amount of amounts) if (amount > ${index}) sum += amount;
  return sum;
}

export function describe${index}(item: Item${index}): string {
  const tags = item.tags?.join(', ') ?? 'none';
  return \`\${item.id}: \${item.label} (\${tags})\`;
}
`;
}

/** Folders of 100 modules that each import up to three earlier ones, mostly the first, which become hubs. */
export function generatedProject(count: number, layout: 'packages' | 'one tsconfig'): Project {
  const random = randomFrom(count);
  const files: Files = {};
  const folders = Array.from({ length: count / FILES_PER_FOLDER }, (_, folder) => folder);
  const sourceIn = (folder: number): string =>
    layout === 'packages' ? `packages/p${folder}/src` : `src/p${folder}`;
  for (const folder of folders) {
    const first = folder * FILES_PER_FOLDER;
    const indexes = Array.from({ length: FILES_PER_FOLDER - 1 }, (_, offset) => first + offset);
    for (const index of indexes) {
      const earlier = new Set(
        [1, 2, 3]
          .map(() => first + Math.floor(random() ** 2 * (index - first)))
          .filter((other) => other < index),
      );
      const imported = [...earlier].map((other): [number, string] => [other, `./m${other}.js`]);
      if (index === first && folder > 0) imported.push([0, layout === 'packages' ? 'p0' : '../p0/m0.js']);
      files[`${sourceIn(folder)}/m${index}.ts`] = moduleText(index, imported);
    }
    files[`${sourceIn(folder)}/index.ts`] = indexes
      .map((index) => `export * from './m${index}.js';\n`)
      .join('');
    if (layout !== 'packages') continue;
    files[`packages/p${folder}/package.json`] = manifest(
      `p${folder}`,
      folder > 0 ? { dependencies: { p0: '1.0.0' } } : {},
    );
    files[`packages/p${folder}/tsconfig.json`] = json({
      compilerOptions: COMPILER_OPTIONS,
      include: ['src'],
    });
  }
  const name = `${count} files, ${layout}`;
  if (layout === 'packages')
    return materialise(name, {
      ...files,
      'package.json': json({ private: true, workspaces: ['packages/*'] }),
    });
  return materialise(name, {
    ...files,
    'src/index.ts': folders.map((folder) => `export * from './p${folder}/index.js';\n`).join(''),
    'package.json': manifest('generated'),
    'tsconfig.json': json({ compilerOptions: COMPILER_OPTIONS, include: ['src'] }),
  });
}
