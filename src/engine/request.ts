import type { Change } from '../files/change.js';
import type { Edits } from '../files/overlay.js';
import type { Tree } from '../files/tree.js';
import type { Intent } from '../mutation/intent.js';
import type { Policy } from '../policy/schema.js';
import type { RuleInfo } from '../rules/rule.js';
import type { Verdict } from '../verdict/verdict.js';
import type { Violation } from '../verdict/violation.js';
import type { Trust } from './approvals/trust.js';

/** One question to the engine. Make its trees with `withEdits` from snapshots, so that they compare cheaply. */
export interface CheckRequest {
  /** The tree as it stood when the work began. The policy, plugins, schemas, records and approvals come from here. */
  readonly base: Tree;
  readonly proposed: Tree;
  /** The change between the two, from a caller that asks about it more than once. */
  readonly change?: Change;
  /** The tree that a write starts from. What is wrong in it already does not reject; invariants start here. */
  readonly current?: Tree;
  readonly intent?: Intent;
  /** One step of a longer refactor: what a later step can mend only warns. */
  readonly partial?: boolean;
  /** Set for finished work: whether the tools under the policy's `run` are run, or listed as skipped. */
  readonly tools?: 'run' | 'skip';
  /** What `run.prepare` writes for the base, or null if it fails there. Both trees read what it wrote for the change. */
  readonly generatedAtBase?: Edits | null;
  /** Violation ids that a person approved, beside those on record. */
  readonly approve?: readonly string[];
  /** Which approval records count, beside those of the base. Default: none. */
  readonly trust?: Trust;
  /** The change is a commit, which may bring a project's first policy and its hooks. An agent's write may not. */
  readonly isCommit?: boolean;
  /** Attach a proof to each break, as `api.witnesses` does. `few` does so only in `Outcome.explained`. */
  readonly explain?: boolean | 'few';
  /** Leave the verdict's `diff` empty, for a host that shows none. */
  readonly withoutDiff?: boolean;
  /** Run only these rules. */
  readonly only?: (rule: RuleInfo) => boolean;
  /** Adjusts the policy that governs the change. */
  readonly amendPolicy?: (policy: Policy) => Policy;
  /** Limits the API comparison to one package. */
  readonly packageName?: string;
  /** Told the name of each rule that the verdict is waiting for. */
  readonly onRule?: (name: string) => void;
}

export interface Outcome {
  readonly verdict: Verdict;
  /** The verdict to tell a model: with proofs, where `explain` asked for them and it rejects only a few breaks. */
  readonly explained: Verdict;
  /** The tree that the verdict's positions are in. */
  readonly proposed: Tree;
  /** The verdict's findings that a person can approve. */
  readonly approvable: readonly Violation[];
}

/** The outcome of a change that no rule got to judge. */
export function refused(proposed: Tree, verdict: Verdict): Outcome {
  return { verdict, explained: verdict, proposed, approvable: [] };
}
