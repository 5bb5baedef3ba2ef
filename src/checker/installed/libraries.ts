import { readdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { absolutePath, relativePath } from '../../files/paths.js';
import type { Tree } from '../../files/tree.js';
import { executable } from '../native/process.js';
import { type InstalledPackage, installedAt } from './package.js';

/** The TypeScript that a tsconfig is checked with, if that is one with a JavaScript interface: any before 7. */
export function olderCompilerAt(tree: Tree, path: string): InstalledPackage | undefined {
  const found = installedAt(tree, path, 'typescript');
  return found &&
    tree.isFile(`${found.folder}/lib/lib.es5.d.ts`) &&
    tree.isFile(`${found.folder}/lib/typescript.js`)
    ? found
    : undefined;
}

/**
 * The standard library of the project's TypeScript, at the paths of the native compiler's. A process has one library,
 * so in a workspace with several versions it is that of the topmost tsconfig.
 */
export function projectLibraries(tree: Tree, configs: readonly string[]): Map<string, string> {
  const depthOf = (path: string): number => path.split('/').length;
  const topmost = configs
    .toSorted((a, b) => depthOf(a) - depthOf(b))
    .find((path) => olderCompilerAt(tree, path));
  const compiler = olderCompilerAt(tree, topmost ?? 'tsconfig.json');
  if (!compiler) return new Map();
  const folder = dirname(executable()).replaceAll('\\', '/');
  const names = readdirSync(folder).filter((name) => name.endsWith('.d.ts'));
  const theirs = (name: string): string => `${compiler.folder}/lib/${name}`;
  const textOf = (name: string): string =>
    // What has since got a year, the older compiler knew as esnext, if at all.
    (tree.read(theirs(name)) ?? tree.read(theirs(name.replace(/es\d{4}/, 'esnext'))) ?? '').replace(
      // The native compiler refuses the name of a library that has since been dropped.
      /(?<=<reference )lib="(es\d{4}[^"]*)"/g,
      (reference, library: string) =>
        names.includes(`lib.${library}.d.ts`)
          ? reference
          : `path="${absolutePath(tree.root, theirs(`lib.${library}.d.ts`))}"`,
    );
  return new Map(names.map((name) => [relativePath(tree.root, `${folder}/${name}`), textOf(name)]));
}
