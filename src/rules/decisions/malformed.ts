import { governs, hides, recordNameOf } from '../../decisions/record.js';
import { decisionsIn } from '../../decisions/store.js';
import { introduced } from '../../support/match.js';
import { digest } from '../../support/text.js';
import type { RecordlessDetails } from '../../verdict/details.js';
import type { FindingOf, Rule } from '../rule.js';
import { recordsInForce } from './in-force.js';
import { MESSAGES } from './messages.js';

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
        message: MESSAGES.unreadable({ name: recordNameOf(record), fault: fault.text }),
        form: digest(...stopped.flatMap(({ path, after }) => [path, after])),
      };
    }
  },
};

export const malformedRecord: Rule<FindingOf<RecordlessDetails>> = {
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
          message: MESSAGES.malformed({ fault: text }),
          form: after.at(path)?.text.split('\n')[line - 1] ?? '',
          legacyForm: (error) => error,
        };
      }
    }
  },
};
