import type { RuleFamily } from '../rule.js';

export const importsFamily: RuleFamily = {};
