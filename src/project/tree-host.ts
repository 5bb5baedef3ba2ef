import { perObject, remember } from '../support/memo.js';
import { plainText } from '../support/text.js';
import { absolutePath, directoryOf, relativePath } from '../files/paths.js';
import type { Tree } from '../files/tree.js';
import { ts } from '../syntax/ts.js';

interface Entries {
  readonly files: string[];
  readonly directories: string[];
}

/** How the compiler expands `include` and `exclude`. Not in its declarations. */
const { matchFiles } = ts as unknown as {
  matchFiles: (
    directory: string,
    extensions: readonly string[],
    excludes: readonly string[] | undefined,
    includes: readonly string[],
    caseSensitive: boolean,
    currentDirectory: string,
    depth: number | undefined,
    entriesOf: (directory: string) => Entries,
    realpath: (path: string) => string,
  ) => string[];
};

const entriesByDirectory = perObject((tree: Tree) => {
  const entries = new Map<string, Entries>([['', { files: [], directories: [] }]]);
  const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);
  const entriesOf = (directory: string): Entries =>
    remember(entries, directory, () => {
      entriesOf(directoryOf(directory)).directories.push(nameOf(directory));
      return { files: [], directories: [] };
    });
  for (const path of tree.paths()) entriesOf(directoryOf(path)).files.push(nameOf(path));
  return entries;
});

export type TreeHost = ts.ModuleResolutionHost & ts.ParseConfigHost;

/** A tree as the compiler's file system, which speaks in absolute paths. */
export const treeHost: (tree: Tree) => TreeHost = perObject((tree: Tree) => {
  const inTree = (absolute: string): string => relativePath(tree.root, absolute);
  const entriesOf = (directory: string): Entries =>
    entriesByDirectory(tree).get(inTree(directory)) ?? { files: [], directories: [] };
  return {
    useCaseSensitiveFileNames: true,
    getCurrentDirectory: () => tree.root,
    fileExists: (path: string) => tree.isFile(inTree(path)),
    directoryExists: (path: string) => tree.isDirectory(inTree(path)),
    realpath: (path: string) => absolutePath(tree.root, tree.realPath(inTree(path))),
    readFile: (path: string) => {
      const text = tree.read(inTree(path));
      return text === undefined ? undefined : plainText(text);
    },
    readDirectory: (directory, extensions, excludes, includes, depth) =>
      matchFiles(
        directory,
        extensions,
        excludes,
        includes,
        true,
        tree.root,
        depth,
        entriesOf,
        (path) => path,
      ),
  } satisfies TreeHost;
});
