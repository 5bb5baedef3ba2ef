import type { RuleFamily } from '../rule.js';
import { preservesSignature } from './preserves.js';
import { apiBreaks } from './rules.js';

export const signatureFamily: RuleFamily = {
  checks: [apiBreaks],
  invariants: [preservesSignature],
};
