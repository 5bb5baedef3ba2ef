import type { RuleFamily } from '../rule.js';
import { forbiddenPattern } from './forbidden-pattern.js';
import { restrictedUse } from './restricted-use.js';

export const patternsFamily: RuleFamily = { rules: [restrictedUse, forbiddenPattern] };
