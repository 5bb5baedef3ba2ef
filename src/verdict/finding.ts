import { digest } from '../support/text.js';
import type { GateName, Message, Position, Violation } from './violation.js';

export type Severity = 'reject' | 'warn' | 'off';

/** What a rule reports. The gate adds the id, and the rule's name and gate. */
export interface Finding extends Message, Partial<Position> {
  /** The offending form, free of line numbers. The id is made from it; left out, from `error`. */
  readonly form?: string;
  /** Replaces the rule's default for this finding. The policy's `severity` still has the last word. */
  readonly severity?: 'reject' | 'warn';
  /** Replaces the rule's `unfinished` for this finding. */
  readonly unfinished?: boolean;
}

const ID_LENGTH = 12;

/** `occurrence` tells apart the findings of one rule that have the same form in the same file. */
export function toViolation(
  source: { readonly gate: GateName; readonly name: string },
  finding: Finding,
  occurrence: number = 0,
): Violation {
  const { form, severity: _severity, unfinished: _unfinished, ...reported } = finding;
  const { path, line = 1, column = 1, error, hint, ...details } = reported;
  const id = digest(source.name, path, form ?? error, occurrence).slice(0, ID_LENGTH);
  return {
    id,
    gate: source.gate,
    rule: source.name,
    path,
    line,
    column,
    error,
    hint,
    ...details,
  } as Violation;
}
