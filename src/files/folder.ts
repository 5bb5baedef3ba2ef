import type { Tree } from './tree.js';

/** The files below a folder, found without a walk over the others. */
export function pathsUnder(tree: Tree, folder: string): readonly string[] {
  if (!tree.isDirectory(folder)) return [];
  const paths = tree.paths();
  // `0` is the character after `/`.
  return folder === '' ? paths : paths.slice(rankOf(paths, `${folder}/`), rankOf(paths, `${folder}0`));
}

function rankOf(sorted: readonly string[], text: string): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((sorted[middle] ?? '') < text) low = middle + 1;
    else high = middle;
  }
  return low;
}
