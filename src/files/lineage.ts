import { perObject } from '../support/memo.js';
import { type Change, changeBetween } from './change.js';
import { ListedTree, listedTree } from './listed-tree.js';
import { pathsApart } from './listing.js';
import { type Edits, overlayTree } from './overlay.js';
import type { Tree } from './tree.js';

interface Layer {
  /** Never itself a layer. */
  readonly bottom: Tree;
  readonly edits: Edits;
}

const NO_EDITS: Edits = new Map();
const layers = new WeakMap<Tree, Layer>();

function layerOf(tree: Tree): Layer {
  return layers.get(tree) ?? { bottom: tree, edits: NO_EDITS };
}

/** An overlay that is also seen through links, and whose difference from its relatives is cheap to find. */
export function withEdits(under: Tree, newEdits: Edits): Tree {
  if (newEdits.size === 0) return under;
  const { bottom, edits: oldEdits } = layerOf(under);
  const edits = new Map([...oldEdits, ...newEdits]);
  const overlay = overlayTree(bottom, edits);
  const realPath = (path: string): string => (edits.has(path) ? path : bottom.realPath(path));
  const tree: Tree = {
    ...overlay,
    read: (path) => overlay.read(realPath(path)),
    isFile: (path) => overlay.isFile(realPath(path)),
    isDirectory: (path) => overlay.isDirectory(realPath(path)),
    realPath,
  };
  layers.set(tree, { bottom, edits });
  return tree;
}

function candidatesBetween(left: Tree, right: Tree): string[] {
  const [a, b] = [layerOf(left), layerOf(right)];
  const edited = [...a.edits.keys(), ...b.edits.keys()];
  if (a.bottom === b.bottom) return edited;
  return a.bottom instanceof ListedTree && b.bottom instanceof ListedTree
    ? [...edited, ...pathsApart(a.bottom.listing, b.bottom.listing)]
    : [...edited, ...left.paths(), ...right.paths()];
}

/** It reads only the files that differ, among snapshots, trees from git and what `withEdits` makes of them. */
export function differingPaths(left: Tree, right: Tree): string[] {
  return [...new Set(candidatesBetween(left, right))].filter((path) => left.read(path) !== right.read(path));
}

export function changeOf(before: Tree, after: Tree): Change {
  return changeBetween(before, after, candidatesBetween(before, after));
}

const resettled = perObject((tree: Tree) =>
  perObject((bottom: Tree) => withEdits(bottom, layerOf(tree).edits)),
);

/** An earlier tree's own files, among the installed and git-ignored files of a later snapshot. */
export function withExternalFilesOf(snapshot: Tree, earlier: Tree): Tree {
  const [now, then] = [layerOf(snapshot).bottom, layerOf(earlier).bottom];
  if (!(now instanceof ListedTree && then instanceof ListedTree) || now.external === then.external)
    return earlier;
  return resettled(earlier)(listedTree(then.listing, now.external));
}
