import { type DecisionRecord, mayBeAccepted, recordNameOf } from '../../decisions/record.js';
import { decisionsIn } from '../../decisions/store.js';
import { perObject } from '../../support/memo.js';
import type { RecordReference } from '../../verdict/details.js';
import type { RuleContext } from '../context.js';
import type { NamedRecord } from './messages.js';

/**
 * The records that bear on a change, broken ones included. They are the before side's, since a change cannot
 * judge itself, except that one which repairs a broken record has no other version of it to go by.
 */
export const recordsInForce: (context: RuleContext) => readonly DecisionRecord[] = perObject(
  ({ change, policy }: RuleContext) =>
    decisionsIn(change.before, policy)
      .enforceable()
      .flatMap((record) =>
        record.faults.length === 0 ? record : (decisionsIn(change.after, policy).at(record.path) ?? []),
      )
      .filter(mayBeAccepted),
);

export function referenceTo({ id, path, title, decision }: DecisionRecord): RecordReference {
  return { id, path, title, decision };
}

export function namedRecord(record: DecisionRecord): NamedRecord {
  return { ...referenceTo(record), name: recordNameOf(record), isNumbered: record.number !== undefined };
}
