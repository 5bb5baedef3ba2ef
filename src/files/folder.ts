import { firstIndexWhere } from '../support/collections.js';
import type { Tree } from './tree.js';

/** The files below a folder, found without a walk over the others. */
export function pathsUnder(tree: Tree, folder: string): readonly string[] {
  if (!tree.isDirectory(folder)) return [];
  const paths = tree.paths();
  const rankOf = (text: string): number =>
    firstIndexWhere(paths.length, (index) => (paths[index] ?? '') >= text);
  // `0` is the character after `/`.
  return folder === '' ? paths : paths.slice(rankOf(`${folder}/`), rankOf(`${folder}0`));
}
