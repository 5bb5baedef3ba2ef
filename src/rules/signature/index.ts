import type { RuleFamily } from '../rule.js';
import { preservesSignature } from './preserves.js';
import { RULE_BY_AUDIENCE } from './rules.js';

export const signatureFamily: RuleFamily = {
  rules: Object.values(RULE_BY_AUDIENCE),
  invariantRules: [preservesSignature],
};
