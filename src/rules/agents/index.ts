import type { RuleFamily } from '../rule.js';

export const agentsFamily: RuleFamily = {};
