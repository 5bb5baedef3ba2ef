import { ArgumentError } from '../support/errors.js';
import { GitError } from '../files/git.js';
import { differingPaths, withEdits } from '../files/lineage.js';
import { isSourcePath } from '../files/paths.js';
import type { Tree } from '../files/tree.js';
import { Base } from './base.js';
import type { Checkout } from './checkout.js';
import { historyOf } from './open-checkout.js';

/** The base that a piece of work starts from. It closes the checkout if there is none. */
export async function startingBase(checkout: Checkout, revision: string | undefined): Promise<Base> {
  try {
    if (revision === undefined) return await Base.now(checkout, false);
    const history = historyOf(checkout);
    return Base.fixed(checkout, history.treeAt(history.repository.commit(revision)));
  } catch (error) {
    await checkout.close();
    throw error instanceof GitError ? new ArgumentError(`base: ${error.message}`, { cause: error }) : error;
  }
}

/**
 * The base of a command that keeps nothing between steps: committed code as it was committed, so that an earlier
 * step can be undone. Settings and new files count as they stand, so an uncommitted policy or package is upheld.
 */
export function committedBase(checkout: Checkout, current: Tree): Base {
  const { history } = checkout;
  const head = history ? history.treeAt(...history.repository.heads()) : current;
  const edited = differingPaths(head, current).filter((path) => isSourcePath(path) && head.isFile(path));
  return Base.fixed(
    checkout,
    withEdits(current, new Map(edited.map((path) => [path, head.read(path) ?? null]))),
  );
}
