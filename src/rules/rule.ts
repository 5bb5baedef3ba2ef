import type { Finding, Severity } from '../verdict/finding.js';
import type { Details, PlainDetails } from '../verdict/violation.js';
import type { RuleContext } from './context.js';

/** A finding with the details that its rule's violations carry. */
export type FindingOf<Reported extends Details> = Finding & Omit<Reported, 'gate' | 'rule'>;

export interface RuleIdentity<Reported extends Details = Details> {
  /** The name in violations and under the policy's `severity`. */
  readonly name: Reported['rule'];
  readonly gate: Reported['gate'];
  /** What a finding does unless the policy says otherwise. Default: reject. */
  readonly severity?: Severity;
  /** Whether a later step of a refactor can mend a finding, which then only warns in a `partial` change. */
  readonly unfinished?: boolean;
}

/** A synchronous function from a change to what it introduces. A rule that throws gives a `GATE_ERROR`. */
export interface Rule<Reported extends Details = PlainDetails> extends RuleIdentity<Reported> {
  check(context: RuleContext): Iterable<FindingOf<Reported>>;
}

export interface Resource {
  close(): void | Promise<void>;
}

/** What an open gate lends to the rules that need a process or the disk. */
export interface Workshop {
  /** The project's absolute folder. */
  readonly root: string;
  /** False for a command that judges once and ends. */
  readonly isLasting: boolean;
  /** Calls `open` once for each gate, and closes the result with the gate. `open` is the key, so declare it once. */
  resource<Opened extends Resource>(open: (workshop: Workshop) => Opened): Opened;
}

/** A rule that only an open gate can run. The pure functions list it in `skipped` where it applies. */
export interface ProcessRule<Reported extends Details = PlainDetails> extends RuleIdentity<Reported> {
  /** Completes "It needs …". */
  readonly needs: string;
  appliesTo(context: RuleContext): boolean;
  check(context: RuleContext, workshop: Workshop): Promise<Iterable<FindingOf<Reported>>>;
}

/** The rules of one folder. */
export interface RuleFamily {
  readonly rules?: readonly Rule<Details>[];
  readonly processRules?: readonly ProcessRule<Details>[];
  /** Rules for a mutation's `invariants`. They judge that mutation's step alone, and no policy softens them. */
  readonly invariantRules?: readonly Rule<Details>[];
}
