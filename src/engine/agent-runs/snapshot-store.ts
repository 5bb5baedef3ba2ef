import { differingPaths } from '../../files/compare-trees.js';
import { whileUnchanged } from '../../files/file-stats.js';
import { GitError } from '../../files/git.js';
import { memoryTree, withEdits } from '../../files/overlay.js';
import { stashList } from '../../files/stash.js';
import type { Tree } from '../../files/tree.js';
import { headFiles, type HeadMark, markHead } from '../../files/upstream.js';
import type { Checkout } from '../checkout.js';
import { LARGE } from './masks.js';
import type { StoredSnapshot, TextId } from './state.js';
import type { Store } from './store.js';

/** The checkout at one event. */
export interface Snapshot {
  readonly tree: Tree;
  /** Undefined without git. */
  readonly head: HeadMark | undefined;
  readonly stashes: readonly string[] | undefined;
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
  readonly #stashes: (() => readonly string[]) | undefined;
  #committed: { readonly commit: string; readonly tree: Tree } | undefined;
  #hasGarbage = false;
  #last: { readonly view: Snapshot; readonly stored: StoredSnapshot } | undefined;

  constructor(store: Store, checkout: Checkout) {
    this.#store = store;
    this.#checkout = checkout;
    const repository = checkout.history?.repository;
    this.#head = repository
      ? whileUnchanged(headFiles(repository), () => markHead(repository))
      : () => undefined;
    this.#stashes = repository && stashList(repository);
  }

  async look(thorough: boolean): Promise<Snapshot> {
    // Git moves HEAD after the files, so the snapshot holds all of a move that is seen first.
    const head = this.#head();
    return { head, stashes: this.#stashes?.(), tree: await this.#checkout.snapshot({ thorough }) };
  }

  /** Stores as much of a file's text as the rules can need. */
  keep({ head }: Snapshot, path: string, text: string | null | undefined): TextId {
    return this.#store.put(path, text, () => {
      const tree = this.committed(head);
      return tree !== undefined && tree.isFile(path) && tree.paths().includes(path);
    });
  }

  /** Removes the texts that nothing needs any more: always, or only if a file has gone or a large one was replaced. */
  sweep(always: boolean): void {
    if (always || this.#hasGarbage) this.#store.sweep();
    this.#hasGarbage = false;
  }

  /** Undefined before the first event, or once git has lost the commit. */
  lastView(): Snapshot | undefined {
    if (this.#last !== undefined && this.#store.isUnchanged(DOCUMENT)) return this.#last.view;
    this.#last = undefined;
    const stored = this.#store.load<StoredSnapshot>(DOCUMENT, ({ files }) => files instanceof Map);
    const bottom = stored && this.committed(stored.head);
    if (!stored || !bottom) return undefined;
    const texts = new Map([...stored.files].map(([path, id]) => [path, this.#store.text(id)]));
    this.#last = {
      view: { tree: withEdits(bottom, texts), head: stored.head, stashes: stored.stashes },
      stored,
    };
    return this.#last.view;
  }

  record(view: Snapshot): void {
    const last = isSameHead(this.#last?.view.head, view.head) ? this.#last : undefined;
    if (last?.view.tree === view.tree && last.view.stashes === view.stashes) return;
    const files = new Map(last?.stored.files);
    const changed = differingPaths(last?.view.tree ?? this.committed(view.head) ?? NOTHING, view.tree);
    for (const path of changed) {
      const text = view.tree.read(path);
      const [old, id] = [files.get(path), this.keep(view, path, text)];
      this.#hasGarbage ||= Boolean(old) && old !== id && (text === undefined || text.length > LARGE);
      files.set(path, id);
    }
    const stored = { head: view.head, stashes: view.stashes, files };
    this.#store.save(DOCUMENT, stored);
    this.#last = { view, stored };
  }

  committed(head: HeadMark | undefined): Tree | undefined {
    const commit = head?.upstream[0];
    const { history } = this.#checkout;
    if (commit === undefined || !history) return NOTHING;
    try {
      if (this.#committed?.commit !== commit) this.#committed = { commit, tree: history.treeAt(commit) };
      return this.#committed.tree;
    } catch (error) {
      if (error instanceof GitError) return undefined;
      throw error;
    }
  }
}
