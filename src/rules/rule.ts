import type { AnyFinding, MessageFinding, Severity } from '../verdict/finding.js';
import type { Diff } from '../verdict/verdict.js';
import type { Details, GateName } from '../verdict/violation.js';
import type { RuleContext } from './context.js';

/** What the engine knows about a rule. It knows none by its name. */
export interface RuleInfo {
  /** The name in violations and under the policy's `severity`. */
  readonly name: string;
  readonly gate: GateName;
  /** What a finding does unless the policy says otherwise. Default: reject. */
  readonly severity?: Severity;
  /** Whether a later step of a refactor can mend a finding, which then only warns in a `partial` change. */
  readonly unfinished?: boolean;
  /**
   * Whether a host that can ask puts a finding to its user, as it does a broken signature or a protected file.
   *
   * @internal
   */
  readonly needsPerson?: boolean;
  /** Whether it objects to any edit of a file, so that the `rules` tool can say so beforehand. */
  readonly guardsFile?: boolean;
  /**
   * What it must know about the writer. An earlier write to a file then excuses no later one.
   *
   * @internal
   */
  readonly dependsOn?: 'agent' | 'consulted';
  /**
   * Whether a finding means that other rules cannot read the file.
   *
   * @internal
   */
  readonly meansUnreadable?: boolean;
  /**
   * Whether it is about files as they will be committed, and not about texts that a caller hands in.
   *
   * @internal
   */
  readonly onDiskOnly?: boolean;
  /**
   * Whether a finding is a break that a release must be numbered for.
   *
   * @internal
   */
  readonly affectsVersion?: boolean;
  /**
   * For a guess that an edit of a test hides a failure: its severity once the old test has passed on the new code.
   *
   * @internal
   */
  readonly ifOldTestsPass?: 'warn' | 'off';
}

/** A synchronous function from a change to what it introduces. A rule that throws gives a `GATE_ERROR`. */
export interface Rule<Reported extends AnyFinding = AnyFinding> extends RuleInfo {
  check(context: RuleContext): Iterable<Reported>;
}

/** A built-in finding, with the details that its rule's violations carry. */
export type FindingOf<Reported extends Details> = MessageFinding & Omit<Reported, 'gate' | 'rule'>;

/** A finding that names which of its check's rules reports it. */
export type CheckFinding = AnyFinding & { readonly rule: string };

/** One analysis that reports under one or more rules. A failure is reported under the first. */
export interface Check {
  readonly rules: readonly [RuleInfo, ...RuleInfo[]];
  /** The entry of the policy's `plugins` that it comes from. */
  readonly plugin?: string;
  check(context: RuleContext): Iterable<CheckFinding>;
  /** Its part of the verdict's `diff`. */
  diff?(context: RuleContext): Partial<Diff>;
}

export interface Resource {
  close(): void | Promise<void>;
}

/** What an open gate lends to the checks that need a process or the disk. */
export interface RuleResources {
  /** The project's absolute folder. */
  readonly root: string;
  /** False for a command that judges once and ends. */
  readonly isLasting: boolean;
  /** Calls `open` once for each gate, and closes the result with the gate. `open` is the key, so declare it once. */
  resource<Opened extends Resource>(open: (resources: RuleResources) => Opened): Opened;
}

/** A check that only an open gate can run. The pure functions list its rules in `skipped` where it applies. */
export interface ProcessCheck {
  readonly rules: Check['rules'];
  /** Completes "It needs …". */
  readonly needs: string;
  /** Whether it starts one of the project's own tools, and so runs the code under review. */
  readonly runsTool?: boolean;
  /** Whether its change is to include the git-ignored files that `run.prepare` writes differently for the two sides. */
  readonly seesGenerated?: boolean;
  appliesTo(context: RuleContext): boolean;
  check(context: RuleContext, resources: RuleResources): Promise<Iterable<CheckFinding>>;
}

/** The rules of one folder. */
export interface RuleFamily {
  readonly checks?: readonly (Rule | Check)[];
  readonly processChecks?: readonly ProcessCheck[];
  /** Rules for a mutation's `invariants`. They judge that mutation's step alone, and no policy softens them. */
  readonly invariants?: readonly Rule[];
}

export function asCheck(source: Rule | Check): Check {
  if ('rules' in source) return source;
  return {
    rules: [source],
    *check(context) {
      for (const finding of source.check(context)) yield { ...finding, rule: source.name };
    },
  };
}

export function checksOfFamilies(families: readonly RuleFamily[]): Check[] {
  return families.flatMap(({ checks = [] }) => checks.map(asCheck));
}
