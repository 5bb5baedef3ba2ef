import type { Checkout } from '../../../gate/checkout.js';
import { GitError } from '../../../tree/git.js';
import { differingPaths, withEdits } from '../../../tree/lineage.js';
import { memoryTree } from '../../../tree/overlay-tree.js';
import { whileUnchanged } from '../../../tree/stamp.js';
import type { Tree } from '../../../tree/tree.js';
import { headFiles, type HeadMark, markHead } from '../../../tree/upstream.js';
import type { Sighting } from './state.js';
import type { Store } from './store.js';

/** The checkout at one event. */
export interface View {
  readonly tree: Tree;
  /** Undefined without git. */
  readonly head: HeadMark | undefined;
}

const DOCUMENT = 'seen';
const NOTHING = memoryTree(new Map());

export function isSameHead(left: HeadMark | undefined, right: HeadMark | undefined): boolean {
  return JSON.stringify(left) === JSON.stringify(right);
}

/** Keeps the checkout as it was at the last event, so that any later process can tell what a command changed. */
export class Lookout {
  readonly #store: Store;
  readonly #checkout: Checkout;
  readonly #head: () => HeadMark | undefined;
  #last: { readonly view: View; readonly sighting: Sighting } | undefined;

  constructor(store: Store, checkout: Checkout) {
    this.#store = store;
    this.#checkout = checkout;
    const repository = checkout.history?.repository;
    this.#head = repository
      ? whileUnchanged(headFiles(repository), () => markHead(repository))
      : () => undefined;
  }

  async look(thorough: boolean): Promise<View> {
    // Git moves HEAD after the files, so the snapshot holds all of a move that is seen first.
    const head = this.#head();
    return { head, tree: await this.#checkout.snapshot({ thorough }) };
  }

  /** Undefined before the first event, or once git has lost the commit. */
  lastView(): View | undefined {
    if (this.#last !== undefined && this.#store.isUnchanged(DOCUMENT)) return this.#last.view;
    this.#last = undefined;
    const sighting = this.#store.load<Sighting>(DOCUMENT);
    const ground = sighting && this.committed(sighting.head);
    if (!sighting || !ground) return undefined;
    const texts = new Map([...sighting.files].map(([path, id]) => [path, this.#store.text(id)]));
    this.#last = { view: { tree: withEdits(ground, texts), head: sighting.head }, sighting };
    return this.#last.view;
  }

  record(view: View): void {
    const last = isSameHead(this.#last?.view.head, view.head) ? this.#last : undefined;
    if (last?.view.tree === view.tree) return;
    const files = new Map(last?.sighting.files);
    const changed = differingPaths(last?.view.tree ?? this.committed(view.head) ?? NOTHING, view.tree);
    for (const path of changed) files.set(path, this.#store.put(view.tree.read(path)));
    const sighting = { head: view.head, files };
    if (!last || changed.length > 0) this.#store.save(DOCUMENT, sighting);
    this.#last = { view, sighting };
  }

  committed(head: HeadMark | undefined): Tree | undefined {
    const commit = head?.upstream[0];
    try {
      return commit === undefined ? NOTHING : this.#checkout.history?.treeAt(commit);
    } catch (error) {
      if (error instanceof GitError) return undefined;
      throw error;
    }
  }
}
