import { perObject } from '../support/memo.js';
import { type Change, changeBetween } from './change.js';
import { ListedTree, listedTree } from './listed-tree.js';
import { pathsApart } from './listing.js';
import { layersOf, withEdits } from './overlay.js';
import type { Tree } from './tree.js';

function candidatesBetween(left: Tree, right: Tree): string[] {
  const [a, b] = [layersOf(left), layersOf(right)];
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

const overNewBottom = perObject((tree: Tree) =>
  perObject((bottom: Tree) => withEdits(bottom, layersOf(tree).edits)),
);

/** An earlier tree's own files, among the installed and git-ignored files of a later snapshot. */
export function withExternalFilesOf(snapshot: Tree, earlier: Tree): Tree {
  const [now, then] = [layersOf(snapshot).bottom, layersOf(earlier).bottom];
  if (!(now instanceof ListedTree && then instanceof ListedTree) || now.external === then.external)
    return earlier;
  return overNewBottom(earlier)(listedTree(then.listing, now.external));
}

/** Whether two trees have the same links, and the same installed and git-ignored files. */
export function differInOwnFilesOnly(left: Tree, right: Tree): boolean {
  const [a, b] = [layersOf(left).bottom, layersOf(right).bottom];
  if (!(a instanceof ListedTree && b instanceof ListedTree)) return a.constructor === b.constructor;
  const isLink = (path: string): boolean => [a, b].some(({ listing }) => listing.entries.get(path)?.isLink);
  return a.external === b.external && !pathsApart(a.listing, b.listing).some(isLink);
}
