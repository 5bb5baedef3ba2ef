import { compareText } from '../support/order.js';
import { GATE_NAMES, type GateName, type Violation } from './violation.js';

/** Something that applies to the change and was not checked. */
export interface Skipped {
  readonly rule?: string;
  readonly path?: string;
  readonly reason: string;
}

export interface ExportChange {
  /** The entry point. */
  readonly path: string;
  readonly symbol: string;
  readonly change: 'added' | 'removed' | 'changed';
  readonly breaking: boolean;
  readonly before?: string;
  readonly after?: string;
}

/** The complexity of a function that the change touched; null where it does not exist. */
export interface FunctionChange {
  readonly path: string;
  readonly name: string;
  readonly before: number | null;
  readonly after: number | null;
}

export interface ImportChange {
  readonly path: string;
  readonly specifier: string;
  readonly change: 'added' | 'removed';
  readonly resolved?: string;
}

export interface Diff {
  readonly bump: 'major' | 'minor' | 'patch' | 'none';
  readonly exports: readonly ExportChange[];
  readonly functions: readonly FunctionChange[];
  readonly imports: readonly ImportChange[];
}

export interface Verdict {
  readonly status: 'ACCEPTED' | 'REJECTED';
  /** When rejected: the gate, path and error of the first violation. */
  readonly gate?: GateName;
  readonly path?: string;
  readonly error?: string;
  /** Why the change is rejected. */
  readonly violations: readonly Violation[];
  /** Worth knowing, and not blocking. */
  readonly warnings: readonly Violation[];
  /** Violations that a person approved. Absent when there are none. */
  readonly approved?: readonly Violation[];
  readonly skipped: readonly Skipped[];
  readonly diff: Diff;
}

export type VerdictParts = Partial<
  Pick<Verdict, 'violations' | 'warnings' | 'approved' | 'skipped' | 'diff'>
>;

export const NO_DIFF: Diff = { bump: 'none', exports: [], functions: [], imports: [] };

/** Sorts and freezes the parts, so that the same findings always give the same bytes. */
export function makeVerdict(parts: VerdictParts): Verdict {
  const violations = inOrder(parts.violations);
  const [first] = violations;
  const skipped = new Map(
    parts.skipped?.map(({ rule, path, reason }) => [
      JSON.stringify([path, rule, reason]),
      { rule, path, reason },
    ]),
  );
  const verdict: Verdict = {
    status: first ? 'REJECTED' : 'ACCEPTED',
    gate: first?.gate,
    path: first?.path,
    error: first?.error,
    violations,
    warnings: inOrder(parts.warnings),
    approved: parts.approved?.length ? inOrder(parts.approved) : undefined,
    skipped: [...skipped].sort(([a], [b]) => compareText(a, b)).map(([, entry]) => entry),
    diff: parts.diff ?? NO_DIFF,
  };
  // The round trip drops undefined fields, and copies what it freezes.
  return JSON.parse(JSON.stringify(verdict), (_key, value: unknown) => Object.freeze(value)) as Verdict;
}

function inOrder(violations: readonly Violation[] = []): Violation[] {
  return violations.toSorted(
    (a, b) =>
      GATE_NAMES.indexOf(a.gate) - GATE_NAMES.indexOf(b.gate) ||
      compareText(a.path, b.path) ||
      a.line - b.line ||
      a.column - b.column ||
      compareText(a.rule, b.rule) ||
      compareText(a.error, b.error) ||
      compareText(a.id, b.id),
  );
}

/** `isTouched` says whether any file's text changed. */
export function bumpOf(exports: readonly ExportChange[], isTouched: boolean): Diff['bump'] {
  if (exports.some((change) => change.breaking)) return 'major';
  if (exports.length > 0) return 'minor';
  return isTouched ? 'patch' : 'none';
}

/** The findings of several verdicts, as one. */
export function combinedVerdict(...parts: readonly VerdictParts[]): Verdict {
  return makeVerdict({
    violations: parts.flatMap(({ violations = [] }) => violations),
    warnings: parts.flatMap(({ warnings = [] }) => warnings),
    approved: parts.flatMap(({ approved = [] }) => approved),
    skipped: parts.flatMap(({ skipped = [] }) => skipped),
  });
}
