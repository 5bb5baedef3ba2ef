import { digest } from '../../support/text.js';
import type { RecordlessDetails } from '../../verdict/details/decisions.js';
import { introduced } from '../../support/match.js';
import type { Rule } from '../rule.js';
import { recordsInForce } from './in-force.js';
import { governs, hides, recordNameOf } from '../../decisions/record.js';
import { decisionsIn } from '../../decisions/store.js';

/** A broken record stops what it may govern: its scope or, where that is unknown, everything but the records. */
export const unreadableRecord: Rule = {
  name: 'decision-unreadable',
  gate: 'GATE_ERROR',
  *check(context) {
    const { change, policy } = context;
    const store = decisionsIn(change.before, policy);
    for (const record of recordsInForce(context)) {
      const [fault] = record.faults;
      if (!fault) continue;
      const isBounded = record.scope.length > 0 && !hides(record, 'scope') && !hides(record, 'reach');
      const stopped = change.files.filter(
        ({ path }) => !store.contains(path) && (!isBounded || governs(record, path)),
      );
      if (stopped.length === 0) continue;
      yield {
        path: record.path,
        line: fault.line,
        error: `${recordNameOf(record)} may govern this change, and cannot be read. ${fault.text}`,
        hint: 'Repair the record first, and leave its wording as it is.',
        form: digest(...stopped.flatMap(({ path, after }) => [path, after])),
      };
    }
  },
};

export const malformedRecord: Rule<RecordlessDetails> = {
  name: 'decision-malformed',
  gate: 'DECISION_VIOLATED',
  *check({ change, policy }) {
    const [before, after] = [decisionsIn(change.before, policy), decisionsIn(change.after, policy)];
    for (const { path, movedFrom } of change.files) {
      const [old, now] = [before.at(movedFrom ?? path)?.faults ?? [], after.at(path)?.faults ?? []];
      for (const { text, line } of introduced(old, now, (fault) => fault.text)) {
        yield {
          path,
          line,
          error: `The record cannot be read. ${text}`,
          hint: 'Correct it: once accepted, it would stop every change that it may govern.',
        };
      }
    }
  },
};
