import type { RuleFamily } from '../rule.js';

export const decisionsFamily: RuleFamily = {};
