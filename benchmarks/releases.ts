import { packageFiles } from '../test/support/peers.js';

export interface Release {
  readonly title: string;
  readonly before: Record<string, string>;
  readonly after: Record<string, string>;
  readonly entryPoints: string[];
}

/** Two installed versions of a package, and the declaration file of each. */
const DECLARED = [
  ['commander-11.1.0', 'typings/index', 'commander-12.0.0', 'typings/index'],
  ['immer-9.0.21', 'dist/immer', 'immer-10.0.0', 'dist/immer'],
  ['redux-4.2.1', 'index', 'redux-5.0.0', 'dist/redux'],
  ['zod-3.22.5', 'index', 'zod-3.23.0', 'index'],
  ['yaml-2.3.4', 'dist/index', 'yaml-2.4.0', 'dist/index'],
  ['superstruct-0.16.7', 'lib/index', 'superstruct-1.0.0', 'lib/index'],
  ['neverthrow-4.4.2', 'dist/index', 'neverthrow-5.0.0', 'dist/index'],
  ['kysely-0.26.3', 'dist/esm/index', 'kysely-0.27.0', 'dist/esm/index'],
] as const;

const RXJS = ['src/index.ts', 'src/{ajax,fetch,operators,testing,webSocket}/index.ts'];
const ZOD = ['src/index.ts', 'src/{mini,v3,v4}/index.ts', 'src/v4/core/index.ts'];

/** Two versions that ship their source, and its entry points. */
const WITH_SOURCE = [
  ['rxjs-6.6.7', 'rxjs-7.0.0', RXJS],
  ['rxjs-7.8.1', 'rxjs', RXJS],
  ['zod-4.6.5', 'zod-4.6.6', ZOD],
  ['zod-4.6.6', 'zod', ZOD],
] as const;

/** One entry file for both versions, since a witness imports by path and packages move their declarations. */
function declarationsOf(name: string, entry: string): Record<string, string> {
  const files = packageFiles(name, '.', /^(?!dist\/cjs).*\.d\.ts$/);
  if (!files[`${entry}.d.ts`]) throw new Error(`${name} has no ${entry}.d.ts.`);
  return { ...files, 'entry.ts': `export * from './${entry}.js';\n` };
}

export function sourceOf(name: string): Record<string, string> {
  return packageFiles(name, 'src', /^(?!.*\/(tests|benchmarks)\/).*\.ts$/);
}

export function* releases(): Generator<Release> {
  for (const [before, after, entryPoints] of WITH_SOURCE) {
    yield {
      title: `${before} → ${after}`,
      before: sourceOf(before),
      after: sourceOf(after),
      entryPoints: [...entryPoints],
    };
  }
  for (const [before, oldEntry, after, newEntry] of DECLARED) {
    yield {
      title: `${before} → ${after}`,
      before: declarationsOf(before, oldEntry),
      after: declarationsOf(after, newEntry),
      entryPoints: ['entry.ts'],
    };
  }
}
