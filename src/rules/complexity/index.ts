import { asCheck, type RuleFamily } from '../rule.js';
import { functionChanges } from './diff.js';
import { promisedComplexity } from './invariant.js';
import { complexityLimit } from './limit.js';

export const complexityFamily: RuleFamily = {
  checks: [{ ...asCheck(complexityLimit), diff: (context) => ({ functions: functionChanges(context) }) }],
  invariants: [promisedComplexity],
};
