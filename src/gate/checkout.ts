import type { Intent } from '../rules/intent.js';
import type { Tree } from '../tree/tree.js';
import type { Verdict } from '../verdict/verdict.js';

/** One question to a checkout. */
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
}

/** A project on disk, kept warm. `openGate`, the commands and the hooks differ only in the trees that they bring. */
export interface Checkout {
  readonly root: string;
  /** The files as they are now. It is the same object for as long as nothing has changed. */
  snapshot(): Promise<Tree>;
  /** Runs every rule. Throws only a `PolicyError`. */
  judge(trial: Trial): Promise<Verdict>;
  close(): Promise<void>;
}
