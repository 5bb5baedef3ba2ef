import { type DirectoryEntries, matchFiles } from '../checker/internals/configuration.js';
import { absolutePath, directoryOf, relativePath } from '../files/paths.js';
import type { Tree } from '../files/tree.js';
import { perObject, remember } from '../support/memo.js';
import { plainText } from '../support/text.js';
import type { ts } from '../syntax/ts.js';

const entriesByDirectory = perObject((tree: Tree) => {
  const entries = new Map<string, DirectoryEntries>([['', { files: [], directories: [] }]]);
  const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);
  const entriesOf = (directory: string): DirectoryEntries =>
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
  const entriesOf = (directory: string): DirectoryEntries =>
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
