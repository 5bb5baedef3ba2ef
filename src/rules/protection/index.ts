import type { RuleFamily } from '../rule.js';
import { protectedPathRule } from './protected-path.js';

export const protectionFamily: RuleFamily = { rules: [protectedPathRule()] };
