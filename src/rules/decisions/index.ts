import type { Check, RuleFamily } from '../rule.js';
import { notConsulted } from './consult.js';
import { malformedRecord, unreadableRecord } from './malformed.js';
import { personsDecision } from './person.js';
import { brokenStatement } from './statement.js';
import { suggestedRecord } from './suggest.js';

/** `enforcing` are the checks that a record's statements can set to work. */
export function decisionsFamily(enforcing: readonly Check[]): RuleFamily {
  return {
    checks: [
      unreadableRecord,
      malformedRecord,
      personsDecision,
      notConsulted,
      brokenStatement(enforcing),
      suggestedRecord(enforcing),
    ],
  };
}
