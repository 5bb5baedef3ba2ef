import type { Intent } from '../mutation/intent.js';
import type { History } from '../files/history.js';
import type { Transaction } from '../files/transaction.js';
import type { Tree } from '../files/tree.js';
import type { Verdict } from '../verdict/verdict.js';

/** One question to a checkout. Make its trees from snapshots with `withEdits`, so that they compare cheaply. */
export interface Trial {
  /** The tree as it stood when the work began. The policy, schemas, records and approvals come from here. */
  readonly base: Tree;
  readonly proposed: Tree;
  /** The tree that a write starts from. What is wrong in it already does not reject; invariants start here. */
  readonly current?: Tree;
  readonly intent?: Intent;
  readonly partial?: boolean;
  /** Violation ids that a person approved, beside those on record. */
  readonly approve?: readonly string[];
  /** Whether a person stands behind an approval record that the base lacks, or behind a deletion (null). Default: no. */
  readonly trusts?: (path: string, text: string | null) => boolean;
  /** The change is a commit, which may bring a project's first policy and its hooks. An agent's write may not. */
  readonly mayAdopt?: boolean;
  /** As `api.witnesses` in the policy. */
  readonly explain?: boolean;
  /** Leave the verdict's `diff` empty, for a host that shows none. */
  readonly withoutDiff?: boolean;
  /** Told the name of each rule that the verdict is waiting for. */
  readonly onRule?: (name: string) => void;
}

/** A project on disk, kept warm. `openGate`, the commands and the hooks differ only in the trees that they bring. */
export interface Checkout {
  /** A real path, with forward slashes. */
  readonly root: string;
  /** Undefined where git does not keep the folder. */
  readonly history: History | undefined;
  /**
   * The files as they are now. It is the same object for as long as nothing has changed. `thorough` compares every
   * file's times, and so also finds a write through a memory map or a hard link, which raises no event.
   */
  snapshot(options?: { readonly thorough?: boolean }): Promise<Tree>;
  /** Runs every rule. Throws only a `PolicyError`. Calls may overlap, and are answered in turn. */
  judge(trial: Trial): Promise<Verdict>;
  /** Runs an action while no other gate, in any process, can write. */
  exclusively<Result>(
    action: (write: (transaction: Transaction) => void) => Promise<Result>,
  ): Promise<Result>;
  close(): Promise<void>;
}
