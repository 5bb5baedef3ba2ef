import { printable } from '../../support/terminal.js';
import type { Verdict } from '../verdict.js';
import type { Violation } from '../violation.js';
import { describeSkipped, formsOf, hanging, headlineOf, placeOf, proofOf } from './wording.js';

/** One finding. What does not fit is dropped from the end: first the proofs, then the forms. */
interface Entry {
  readonly essence: string;
  readonly extras: readonly string[];
}

function linesOf(items: readonly { label: string; text: string }[]): string {
  return items.map(({ label, text }) => `\n  ${label}: ${hanging(printable(text), '    ')}`).join('');
}

function entryOf(prefix: string, violation: Violation): Entry {
  const { rule, id, error, hint } = violation;
  const statement = printable(`${prefix}${placeOf(violation)} [${rule}, id ${id}] ${error}`);
  return {
    essence: `\n- ${hanging(statement, '    ')}${linesOf(hint ? [{ label: 'fix', text: hint }] : [])}`,
    extras: [linesOf(formsOf(violation)), linesOf(proofOf(violation))],
  };
}

function cut(text: string, length: number): string {
  if (text.length <= length) return text;
  return length < 1 ? '' : `${text.slice(0, length - 1).replace(/[\uD800-\uDBFF]$/, '')}…`;
}

/** A verdict as plain text for a model, within `maxLength` characters and `maxFindings`. It says how much it left out. */
export function formatBrief(
  verdict: Verdict,
  maxLength: number = 8000,
  headline: string = headlineOf(verdict),
  maxFindings: number = Infinity,
): string {
  const entries: Entry[] = [
    ...verdict.violations.map((violation) => entryOf('', violation)),
    ...verdict.warnings.map((warning) => entryOf('warning: ', warning)),
    ...verdict.skipped.map((skipped) => ({
      essence: `\n- not checked: ${hanging(printable(describeSkipped(skipped)), '    ')}`,
      extras: [],
    })),
  ];

  const rest = (count: number): string => (count > 0 ? `\n… and ${count} more.` : '');

  const shown: string[] = [];
  let room = maxLength - headline.length;
  for (const { essence } of entries.slice(0, maxFindings)) {
    const available = room - rest(entries.length - shown.length - 1).length;
    if (essence.length > available && shown.length > 0) break;
    shown.push(cut(essence, available));
    room -= shown.at(-1)?.length ?? 0;
  }
  const ending = rest(entries.length - shown.length);
  room -= ending.length;

  for (const level of [0, 1]) {
    shown.forEach((text, index) => {
      const extra = entries[index]?.extras[level] ?? '';
      if (extra.length > room) return;
      shown[index] = text + extra;
      room -= extra.length;
    });
  }
  return cut(headline + shown.join('') + ending, maxLength);
}
