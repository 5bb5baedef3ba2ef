import type { AnsweredCall } from '../../engine/agent-runs/state.js';
import { needsPerson } from '../../engine/rule-set.js';
import { printable } from '../../support/terminal.js';
import { excerpt } from '../../support/text.js';
import { formatBrief } from '../../verdict/output/brief.js';
import { hanging, placeOf } from '../../verdict/output/wording.js';
import { makeVerdict, type VerdictParts } from '../../verdict/verdict.js';
import type { Violation } from '../../verdict/violation.js';

/** Within what every host passes on whole. */
const MOST_CHARACTERS = 6000;
/** The model hears so many findings at a time, and the count of the rest. */
export const MOST_FINDINGS = 5;

type Line = string | false | undefined;

function lines(...parts: readonly Line[]): string {
  return parts.filter(Boolean).join('\n');
}

function headlineOf(opening: string, violations: readonly Violation[] = []): string {
  const gates = [...new Set(violations.map(({ gate }) => gate))].join(', ');
  return opening + (gates && ` (${gates})`);
}

function forPerson(opening: string, parts: VerdictParts): string {
  return formatBrief(makeVerdict(parts), MOST_CHARACTERS, headlineOf(opening, parts.violations));
}

function forModel(opening: string, parts: VerdictParts): string {
  return formatBrief(
    makeVerdict(parts),
    MOST_CHARACTERS,
    headlineOf(opening, parts.violations),
    MOST_FINDINGS,
  );
}

function oneLine(place: string, { rule, id, error }: Pick<Violation, 'rule' | 'id' | 'error'>): string {
  return `- ${hanging(printable(`${place} [${rule}, id ${id}] ${excerpt(error, 300)}`), '    ')}`;
}

function howToApprove(violations: readonly Violation[], mayAsk: boolean): Line {
  if (!violations.some(needsPerson)) return undefined;
  return mayAsk
    ? 'If this is what the user wants, run `node_modules/.bin/prewrite approve ID --reason TEXT`, which asks them.'
    : 'If this is what the user wants, tell them: only a person can approve it, with `prewrite approve ID --reason TEXT`.';
}

export function denial(violations: readonly Violation[], mayAsk: boolean): string {
  return lines(
    forModel('prewrite refused this write, and nothing was changed.', { violations }),
    // Where the person can be asked, the rest is to be mended first.
    (!mayAsk || violations.every(needsPerson)) && howToApprove(violations, mayAsk),
  );
}

export function question(violations: readonly Violation[], call: 'write' | 'command'): string {
  const opening = `prewrite: this ${call} needs your approval. A yes is recorded in the project.`;
  // The fixes speak to the agent.
  return forPerson(opening, { violations: violations.map((violation) => ({ ...violation, hint: '' })) });
}

/** A host tells the model only that the person said no, so the repair has to go along with the question. */
export function afterRefusal(violations: readonly Violation[]): string | undefined {
  if (violations.length === 0) return undefined;
  const opening =
    'prewrite asked the user about this call. If it ran, it is approved and needs no fix. If not:';
  return forModel(opening, { violations });
}

export function approvalQuestion({ approves, reason }: Pick<AnsweredCall, 'approves' | 'reason'>): string {
  return lines(
    'prewrite: the agent asks you to approve this. A yes is recorded in the project.',
    ...approves.map((violation) => oneLine(violation.path, violation)),
    `Its reason: ${printable(excerpt(reason, 300))}`,
  );
}

export function caution(warnings: readonly Violation[], isRelayed: boolean = false): string | undefined {
  if (warnings.length === 0) return undefined;
  return lines(
    forModel('prewrite has warnings about this change.', { warnings }),
    'Advice blocks nothing. What a step leaves broken, such as a type error, will block the finish.',
    isRelayed && 'The user does not see this, so name any that remain in your last answer.',
  );
}

export function report(
  violations: readonly Violation[],
  warnings: readonly Violation[],
  mayAsk: boolean,
): string {
  const opening = 'prewrite: what has changed in this run breaks the rules. See to it before you finish.';
  return lines(forModel(opening, { violations, warnings }), howToApprove(violations, mayAsk));
}

/** What the agent has heard in full is `known`, and gets one line. */
export function sendingBack(
  news: readonly Violation[],
  known: readonly Violation[],
  isLast: boolean,
  mayAsk: boolean,
  mayBeTheUsers: (violation: Violation) => boolean,
): string {
  const all = [...news, ...known];
  const headline = headlineOf(
    'prewrite: the work is not finished. What has changed in this run breaks the rules.',
    all,
  );
  const shown = news.slice(0, MOST_FINDINGS);
  const recalled = known.slice(0, MOST_FINDINGS - shown.length);
  const rest = all.length - shown.length - recalled.length;
  return lines(
    formatBrief(makeVerdict({ violations: shown }), MOST_CHARACTERS, headline),
    ...recalled.map((violation) => oneLine(placeOf(violation), violation)),
    rest > 0 && `… and ${rest} more.`,
    recalled.some(mayBeTheUsers) &&
      "This may be the user's edit. If you did not make it, leave it and say so.",
    howToApprove(all, mayAsk),
    isLast &&
      'This is the last reminder. If you cannot repair it, say in your last answer what is still wrong.',
  );
}

export function relay({ warnings = [], skipped = [] }: VerdictParts): string | undefined {
  if (warnings.length + skipped.length === 0) return undefined;
  const opening =
    'prewrite: the work passes, but the user cannot see these notes. Give your last answer again, and add them.';
  return forModel(opening, { warnings, skipped });
}

export function finalNotice(parts: VerdictParts, isObserved: boolean): string | undefined {
  const { violations = [], warnings = [], skipped = [] } = parts;
  if (violations.length + warnings.length + skipped.length === 0) return undefined;
  if (violations.length === 0)
    return forPerson('prewrite: worth a look in what changed during this run.', parts);
  return isObserved
    ? forPerson('prewrite is only observing. It would have blocked this finish.', parts)
    : forPerson('prewrite: the agent has finished with these violations unrepaired.', parts);
}
