import ignore, { type Ignore } from 'ignore';
import { perObject, remember } from '../support/memo.js';
import { IGNORE_FILE } from './ignore-rules.js';
import { ListedTree } from './listed-tree.js';
import { layersOf } from './overlay.js';
import { ancestorsOf, joinPath } from './paths.js';
import type { Tree } from './tree.js';

const patternsByFolder = perObject((_tree: Tree) => new Map<string, Ignore>());

/** Whether git leaves a file out. For one that is not on disk, the tree's own .gitignore files decide. */
export function isIgnored(tree: Tree, path: string): boolean {
  const { bottom } = layersOf(tree);
  if (bottom instanceof ListedTree && bottom.isFile(path))
    return !bottom.listing.entries.has(bottom.realPath(path));
  for (const folder of ancestorsOf(path)) {
    const patterns = remember(patternsByFolder(tree), folder, () =>
      ignore({ ignorecase: false, allowRelativePaths: true }).add(
        tree.read(joinPath(folder, IGNORE_FILE)) ?? '',
      ),
    );
    const { ignored, unignored } = patterns.test(folder === '' ? path : path.slice(folder.length + 1));
    if (ignored || unignored) return ignored;
  }
  return false;
}
