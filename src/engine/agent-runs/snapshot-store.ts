import { differingPaths } from '../../files/compare-trees.js';
import { whileUnchanged } from '../../files/file-stats.js';
import { GitError } from '../../files/git.js';
import { memoryTree, withEdits } from '../../files/overlay.js';
import type { Tree } from '../../files/tree.js';
import { headFiles, type HeadMark, markHead } from '../../files/upstream.js';
import type { Checkout } from '../checkout.js';
import type { StoredSnapshot } from './state.js';
import type { Store } from './store.js';

/** The checkout at one event. */
export interface Snapshot {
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
export class SnapshotStore {
  readonly #store: Store;
  readonly #checkout: Checkout;
  readonly #head: () => HeadMark | undefined;
  #last: { readonly view: Snapshot; readonly stored: StoredSnapshot } | undefined;

  constructor(store: Store, checkout: Checkout) {
    this.#store = store;
    this.#checkout = checkout;
    const repository = checkout.history?.repository;
    this.#head = repository
      ? whileUnchanged(headFiles(repository), () => markHead(repository))
      : () => undefined;
  }

  async look(thorough: boolean): Promise<Snapshot> {
    // Git moves HEAD after the files, so the snapshot holds all of a move that is seen first.
    const head = this.#head();
    return { head, tree: await this.#checkout.snapshot({ thorough }) };
  }

  /** Undefined before the first event, or once git has lost the commit. */
  lastView(): Snapshot | undefined {
    if (this.#last !== undefined && this.#store.isUnchanged(DOCUMENT)) return this.#last.view;
    this.#last = undefined;
    const stored = this.#store.load<StoredSnapshot>(DOCUMENT);
    const bottom = stored && this.committed(stored.head);
    if (!stored || !bottom) return undefined;
    const texts = new Map([...stored.files].map(([path, id]) => [path, this.#store.text(id)]));
    this.#last = { view: { tree: withEdits(bottom, texts), head: stored.head }, stored };
    return this.#last.view;
  }

  record(view: Snapshot): void {
    const last = isSameHead(this.#last?.view.head, view.head) ? this.#last : undefined;
    if (last?.view.tree === view.tree) return;
    const files = new Map(last?.stored.files);
    const changed = differingPaths(last?.view.tree ?? this.committed(view.head) ?? NOTHING, view.tree);
    for (const path of changed) files.set(path, this.#store.put(view.tree.read(path)));
    const stored = { head: view.head, files };
    if (!last || changed.length > 0) this.#store.save(DOCUMENT, stored);
    this.#last = { view, stored };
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
