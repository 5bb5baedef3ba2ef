import { ArgumentError } from '../support/errors.js';
import { GitError } from '../tree/git.js';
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
