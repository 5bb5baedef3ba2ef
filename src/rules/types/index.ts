import type { RuleFamily } from '../rule.js';

export const typesFamily: RuleFamily = {};
