import { isNamedIn, isReferenceTo } from '../../decisions/consulted.js';
import { type DecisionRecord, governs, isAccepted } from '../../decisions/record.js';
import { decisionsIn } from '../../decisions/store.js';
import type { FileChange } from '../../files/change.js';
import type { Intent } from '../../mutation/intent.js';
import { digest } from '../../support/text.js';
import type { RecordDetails } from '../../verdict/details.js';
import type { FindingOf, Rule } from '../rule.js';
import { namedRecord, recordsInForce, referenceTo } from './in-force.js';
import { MESSAGES } from './messages.js';

function wasConsulted(record: DecisionRecord, { consulted = [], commitMessages = [] }: Intent): boolean {
  return (
    consulted.some((reference) => isReferenceTo(record, reference)) ||
    commitMessages.some((message) => isNamedIn(record, message))
  );
}

/** A write answers for itself: with the text in the form, an earlier write to the file does not excuse it. */
function forWrite(record: DecisionRecord, { path, after }: FileChange): FindingOf<RecordDetails> {
  return {
    path,
    message: MESSAGES.unreadForWrite({ record: namedRecord(record) }),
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
  return {
    path,
    message: MESSAGES.unreadForCommit({ record: namedRecord(record), others, hasMessage }),
    form: record.path,
    severity: hasMessage ? 'reject' : 'warn',
    record: referenceTo(record),
  };
}

export const notConsulted: Rule<FindingOf<RecordDetails>> = {
  name: 'decision-not-consulted',
  gate: 'DECISION_VIOLATED',
  dependsOn: 'consulted',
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
