import { digest, excerpt } from '../../support/text.js';
import type { FileChange } from '../../files/change.js';
import type { RecordDetails } from '../../verdict/details/decisions.js';
import type { Intent } from '../../mutation/intent.js';
import type { FindingOf, Rule } from '../rule.js';
import { recordsInForce, referenceTo } from './in-force.js';
import { isNamedIn, isReferenceTo } from '../../decisions/consulted.js';
import { type DecisionRecord, governs, isAccepted, recordNameOf } from '../../decisions/record.js';
import { decisionsIn } from '../../decisions/store.js';

const DECISION_LENGTH = 600;

function wasConsulted(record: DecisionRecord, { consulted = [], commitMessages = [] }: Intent): boolean {
  return (
    consulted.some((reference) => isReferenceTo(record, reference)) ||
    commitMessages.some((message) => isNamedIn(record, message))
  );
}

function governedBy(record: DecisionRecord): string {
  return `${recordNameOf(record)} (${record.path}) governs this file`;
}

function decisionOf(record: DecisionRecord): string {
  return `Its decision: ${excerpt(record.decision || record.title, DECISION_LENGTH)}`;
}

/** A write answers for itself: with the text in the form, an earlier write to the file does not excuse it. */
function forWrite(record: DecisionRecord, { path, after }: FileChange): FindingOf<RecordDetails> {
  return {
    path,
    error: `${governedBy(record)}, and was not consulted. ${decisionOf(record)}`,
    hint: `Read ${record.path} whole, then make a change that follows it. In a mutation, list "${record.id}" under decisions.`,
    form: digest(record.path, after),
    record: referenceTo(record),
  };
}

/** A commit answers once for all its files. */
function forCommit(
  record: DecisionRecord,
  path: string,
  others: number,
  hasMessage: boolean,
): FindingOf<RecordDetails> {
  const reach = `${governedBy(record)}${others > 0 ? ` and ${others} more in the change` : ''}`;
  return {
    path,
    error: `${reach}${hasMessage ? ', and no commit message names it' : ''}. ${decisionOf(record)}`,
    hint: `Check the change against the record, and name ${record.number === undefined ? record.path : recordNameOf(record)} in the commit message.`,
    form: record.path,
    severity: hasMessage ? 'reject' : 'warn',
    record: referenceTo(record),
  };
}

export const notConsulted: Rule<RecordDetails> = {
  name: 'decision-not-consulted',
  gate: 'DECISION_VIOLATED',
  *check(context) {
    const { change, intent, policy } = context;
    const store = decisionsIn(change.before, policy);
    for (const record of recordsInForce(context).filter(isAccepted)) {
      const files = change.files.filter(({ path }) => governs(record, path) && !store.contains(path));
      const [first] = files;
      if (!first || wasConsulted(record, intent)) continue;
      if (intent.consulted && !intent.commitMessages) yield* files.map((file) => forWrite(record, file));
      else yield forCommit(record, first.path, files.length - 1, intent.commitMessages !== undefined);
    }
  },
};
