import { digest } from '../support/text.js';
import { type Message, messageKey, type Wording } from './message.js';
import type { GateName, Position, Violation } from './violation.js';

export type Severity = 'reject' | 'warn' | 'off';

/** All of a finding but its sentences. */
export interface FindingFacts extends Partial<Position> {
  readonly path: string;
  /** The old and the new form, where a rule compares the two. */
  readonly before?: string;
  readonly after?: string;
  /** The offending form, free of line numbers. The id is made from it; left out, from the message's facts or `error`. */
  readonly form?: string;
  /** Replaces the rule's default for this finding. The policy's `severity` still has the last word. */
  readonly severity?: 'reject' | 'warn';
  /** Replaces the rule's `unfinished` for this finding. */
  readonly unfinished?: boolean;
  /**
   * Replaces the rule's `ifOldTestsPass` for this finding.
   *
   * @internal
   */
  readonly ifOldTestsPass?: Severity;
  /**
   * Whether it gives way to another rule's finding at the same place, if that is at least as severe.
   *
   * @internal
   */
  readonly isFallback?: boolean;
  /**
   * What caused it, for `withGroupedWarnings`. Warnings of one group become one, however few they are.
   *
   * @internal
   */
  readonly group?: string;
  /**
   * The form that version 0.1.0 made the id from, where that held wording. Its approval records are matched by it.
   *
   * @internal
   */
  readonly legacyForm?: (error: string) => string;
  /**
   * Further details, which cost too much to work out unless they are asked for.
   *
   * @internal
   */
  readonly proof?: () => object;
}

/** A finding that spells its sentences out. */
export interface Finding extends FindingFacts, Wording {}

/** A finding whose sentences come from a message table, as those of the built-in rules do. */
export interface MessageFinding extends FindingFacts {
  readonly message: Message;
}

export type AnyFinding = Finding | MessageFinding;

const ID_LENGTH = 12;

export function wordingOf(finding: AnyFinding): Wording {
  return 'error' in finding ? finding : finding.message.text();
}

export function faultFormOf(finding: AnyFinding): string {
  return finding.form ?? ('error' in finding ? finding.error : messageKey(finding.message));
}

export function legacyFormOf(finding: AnyFinding): string {
  const { error, legacyError = error } = wordingOf(finding);
  return finding.legacyForm?.(legacyError) ?? finding.form ?? legacyError;
}

/** `occurrence` tells apart the findings of one rule that have the same form in the same file. */
export function violationId(rule: string, path: string, form: string, occurrence: number = 0): string {
  return digest(rule, path, form, occurrence).slice(0, ID_LENGTH);
}

const NOT_DETAILS =
  /^(message|form|legacyForm|legacyError|proof|severity|unfinished|ifOldTestsPass|isFallback|group|rule|gate|id)$/;

export function toViolation(
  rule: { readonly gate: GateName; readonly name: string },
  finding: AnyFinding,
  occurrence: number = 0,
): Violation {
  const { path, line = 1, column = 1 } = finding;
  const { error, hint } = wordingOf(finding);
  const id = violationId(rule.name, path, faultFormOf(finding), occurrence);
  const stated = { id, gate: rule.gate, rule: rule.name, path, line, column, error, hint };
  const details = Object.entries(finding).filter(([key]) => !NOT_DETAILS.test(key) && !(key in stated));
  return { ...stated, ...Object.fromEntries(details) } as Violation;
}
