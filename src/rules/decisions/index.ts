import type { RuleFamily } from '../rule.js';
import { notConsulted } from './consult.js';
import { malformedRecord, unreadableRecord } from './malformed.js';
import { needsPerson } from './person.js';
import { brokenStatement } from './statement.js';
import { suggestedRecord } from './suggest.js';

export const decisionsFamily: RuleFamily = {
  rules: [unreadableRecord, malformedRecord, needsPerson, notConsulted, brokenStatement, suggestedRecord],
};
