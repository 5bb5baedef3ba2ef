import type { History } from '../files/history.js';
import { withExternalFilesOf, withEdits } from '../files/lineage.js';
import { carriedEdits } from '../files/merge.js';
import { whileUnchanged } from '../files/file-stats.js';
import type { Tree } from '../files/tree.js';
import { headFiles, type HeadMark, markHead, type UpstreamMove, upstreamMove } from '../files/upstream.js';
import type { Checkout } from './checkout.js';

/** The base after others' work has come or gone. A file that stayed as it was, as in a soft reset, keeps its base. */
export function movedBase(
  { repository }: History,
  base: Tree,
  { from, to }: UpstreamMove,
  current: Tree,
): Tree {
  const edits = [...carriedEdits(repository, base, from, to)];
  return withEdits(base, new Map(edits.filter(([path]) => base.read(path) !== current.read(path))));
}

/** The tree as it stood when the work began. */
export class Base {
  readonly #checkout: Checkout;
  #tree: Tree;
  #mark: HeadMark | undefined;
  #nextMove: () => UpstreamMove | undefined = () => undefined;

  private constructor(checkout: Checkout, tree: Tree) {
    this.#checkout = checkout;
    this.#tree = tree;
  }

  /** A base that stays where it is. */
  static fixed(checkout: Checkout, tree: Tree): Base {
    return new Base(checkout, tree);
  }

  /** The tree as it stands, which moves along with a pull, merge, rebase or switch. */
  static async now(checkout: Checkout, thorough: boolean): Promise<Base> {
    const base = new Base(checkout, await checkout.snapshot({ thorough }));
    const { history } = checkout;
    if (history) {
      const start = markHead(history.repository);
      base.#mark = start;
      base.#nextMove = whileUnchanged(headFiles(history.repository), () =>
        upstreamMove(history, base.#mark ?? start),
      );
      base.#nextMove();
    }
    return base;
  }

  /** The base and the tree as it stands, among the same installed and git-ignored files. */
  async trees(thorough: boolean = false): Promise<{ base: Tree; current: Tree }> {
    // Git moves HEAD after the files, so the snapshot holds all of a move that is seen first.
    const move = this.#nextMove();
    const current = await this.#checkout.snapshot({ thorough });
    const { history } = this.#checkout;
    this.#tree = withExternalFilesOf(current, this.#tree);
    if (history && move && move.mark !== this.#mark) {
      this.#tree = movedBase(history, this.#tree, move, current);
      this.#mark = move.mark;
    }
    return { base: this.#tree, current };
  }
}
