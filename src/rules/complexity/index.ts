import type { RuleFamily } from '../rule.js';

export const complexityFamily: RuleFamily = {};
