import { once } from '../support/memo.js';
import { sorted } from '../support/order.js';
import { ancestorsOf, isInstalledPath } from './paths.js';
import type { Tree } from './tree.js';

/** New texts by path; null deletes the file. */
export type Edits = ReadonlyMap<string, string | null>;

const EMPTY: Tree = {
  root: '/project',
  paths: () => [],
  read: () => undefined,
  isFile: () => false,
  isDirectory: (path) => path === '',
  realPath: (path) => path,
};

/** The tree as it would be after the edits. */
export function overlayTree(under: Tree, edits: Edits): Tree {
  if (edits.size === 0) return under;
  const written = once(() => [...edits.keys()].filter((path) => edits.get(path) !== null));
  const directories = once(() => new Set(written().flatMap(ancestorsOf)));
  return {
    root: under.root,
    paths: once(() => {
      const kept = under.paths().filter((path) => !edits.has(path));
      return sorted([...kept, ...written().filter((path) => !isInstalledPath(path))]);
    }),
    read: (path) => (edits.has(path) ? (edits.get(path) ?? undefined) : under.read(path)),
    isFile: (path) => (edits.has(path) ? edits.get(path) !== null : under.isFile(path)),
    isDirectory: (path) => directories().has(path) || under.isDirectory(path),
    realPath: (path) => under.realPath(path),
  };
}

export function memoryTree(files: Edits): Tree {
  return overlayTree(EMPTY, files);
}
