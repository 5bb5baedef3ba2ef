import { counted } from '../../support/words.js';
import type { Skipped, Verdict } from '../verdict.js';
import type { Violation } from '../violation.js';

/** Something that backs a violation up: an old or new form, a witness, the places that use an export. */
export interface Attachment {
  readonly label: string;
  readonly text: string;
}

/** `2 violations, 1 warning`, or nothing if there is nothing to count. */
function tallyOf({ violations, warnings, approved = [] }: Verdict): string {
  return [
    violations.length > 0 && counted(violations.length, 'violation'),
    warnings.length > 0 && counted(warnings.length, 'warning'),
    approved.length > 0 && `${approved.length} approved`,
  ]
    .filter(Boolean)
    .join(', ');
}

export function headlineOf(verdict: Verdict): string {
  return [verdict.status, tallyOf(verdict)].filter(Boolean).join(': ');
}

export function placeOf({ path, line, column }: Violation): string {
  return `${path}:${line}:${column}`;
}

export function describeSkipped({ rule, path, reason }: Skipped): string {
  const subject = [rule, path].filter(Boolean).join(' in ');
  return subject === '' ? reason : `${subject}: ${reason}`;
}

function present(texts: Readonly<Record<string, string | undefined>>): Attachment[] {
  return Object.entries(texts).flatMap(([label, text]) => (text ? [{ label, text: text.trimEnd() }] : []));
}

export function formsOf({ before, after }: Violation): Attachment[] {
  return present({ before, after });
}

export function proofOf(violation: Violation): Attachment[] {
  if (violation.gate !== 'SIGNATURE_CHANGED') return [];
  const { witness, witnessError, uses } = violation;
  return present({ witness, 'fails with': witnessError, 'used at': uses?.join(', ') });
}

/** Indents every line but the first, so that no line of a user's text can pass for one of the report's. */
export function hanging(text: string, indent: string): string {
  return text.replaceAll('\n', `\n${indent}`);
}

export function attachmentLines(violation: Violation): string[] {
  return [...formsOf(violation), ...proofOf(violation)].map(({ label, text }) => `${label}: ${text}`);
}

/** All that a violation says, for a format that has one field for it. */
export function explain(violation: Violation): string {
  return [violation.error, ...attachmentLines(violation), violation.hint].join('\n');
}
