import type { RuleFamily } from '../rule.js';

export const contractsFamily: RuleFamily = {};
