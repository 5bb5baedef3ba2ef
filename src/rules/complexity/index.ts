import type { RuleFamily } from '../rule.js';
import { promisedComplexity } from './invariant.js';
import { complexityLimit } from './limit.js';

export { type FunctionComplexity, listFunctions } from '../../syntax/complexity/functions.js';

export const complexityFamily: RuleFamily = {
  rules: [complexityLimit],
  invariantRules: [promisedComplexity],
};
