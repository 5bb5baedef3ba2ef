import type { RuleFamily } from '../rule.js';

export const weakeningFamily: RuleFamily = {};
