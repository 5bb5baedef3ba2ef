import type { RuleFamily } from '../rule.js';

export const signatureFamily: RuleFamily = {};
