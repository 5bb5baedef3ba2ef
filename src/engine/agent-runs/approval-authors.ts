import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { digest, plainText } from '../../support/text.js';
import { checkoutFolder } from '../../support/user-state.js';
import { Background } from './background.js';
import { loadCalls } from './calls.js';
import { DamagedStore, Store } from './store.js';

/** `prompt` is a yes at a host's prompt, and `person` a `prewrite approve` that no agent ran. */
export type Author = 'agent' | 'prompt' | 'person';

/** What `prewrite approve` leaves for the next hook event, which knows what was running. */
export interface ApprovalNote {
  readonly at: number;
  /** The digest of each record, by its path. */
  readonly records: Map<string, string>;
  /** It was typed at a terminal that is no agent's. */
  readonly isTyped: boolean;
}

const DOCUMENTS: Readonly<Record<Author, string>> = {
  agent: 'planted',
  prompt: 'prompted',
  person: 'vouched',
};
const NOTE = 'note-';
const MOST_RECORDS = 1000;

export function recordDigest(text: string): string {
  return digest(plainText(text));
}

/** Tells the hooks of records that `prewrite approve` has just made. Returns whether they may be taken for an agent's. */
export function noteApprovals(root: string, paths: readonly string[], isTyped: boolean): boolean {
  const records = new Map(paths.map((path) => [path, recordDigest(readFileSync(join(root, path), 'utf8'))]));
  try {
    const store = new Store(checkoutFolder(root));
    if (store.names().length === 0) return false;
    store.save(NOTE + randomUUID(), { at: Date.now(), records, isTyped } satisfies ApprovalNote);
    const isRunning = loadCalls(store).some(
      // One with an `approval` was put to the person, whose yes then counts.
      ({ writes, mayApprove, approval }) => !writes && !approval && (mayApprove || !isTyped),
    );
    return isRunning || (!isTyped && new Background(store).takeApprover() !== undefined);
  } catch (error) {
    // An agent's sandbox may bar the state folder. With no note, a record is the work of the command that is running.
    if (error instanceof DamagedStore || (error as NodeJS.ErrnoException).syscall) return false;
    throw error;
  }
}

/** Who made each approval record that is new in a checkout. It outlasts the file, which a stash may take and give back. */
export class ApprovalAuthors {
  readonly #store: Store;
  readonly #records: Map<Author, Map<string, string>>;
  #notesRead: string[] = [];

  constructor(store: Store) {
    this.#store = store;
    const load = (name: string): Map<string, string> =>
      store.load<Map<string, string>>(name, (records) => records instanceof Map) ?? new Map();
    this.#records = new Map(
      Object.entries(DOCUMENTS).map(([author, name]) => [author as Author, load(name)]),
    );
  }

  /** `record` is its digest. */
  authorOf(path: string, record: string): Author | undefined {
    return [...this.#records].find(([, records]) => records.get(path) === record)?.[0];
  }

  pathsBy(author: Author): string[] {
    return [...(this.#records.get(author)?.keys() ?? [])];
  }

  credit(path: string, record: string, author: Author): void {
    for (const [other, records] of this.#records) {
      if (records.get(path) === record) records.delete(path);
      if (other === author) records.set(path, record);
    }
  }

  /** The oldest first. `save` removes them. */
  takeNotes(): ApprovalNote[] {
    this.#notesRead = this.#store.names(NOTE);
    return this.#notesRead
      .flatMap((name) => this.#store.load<ApprovalNote>(name, ({ records }) => records instanceof Map) ?? [])
      .sort((a, b) => a.at - b.at);
  }

  save(): void {
    for (const [author, records] of this.#records) {
      const name = DOCUMENTS[author];
      if (records.size > 0 || this.#store.has(name))
        this.#store.save(name, new Map([...records].slice(-MOST_RECORDS)));
    }
    for (const name of this.#notesRead.splice(0)) this.#store.remove(name);
  }
}
