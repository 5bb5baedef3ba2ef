import type { RuleFamily } from '../rule.js';

export const protectionFamily: RuleFamily = {};
