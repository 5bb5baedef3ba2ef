import type { RuleFamily } from '../rule.js';

export const patternsFamily: RuleFamily = {};
