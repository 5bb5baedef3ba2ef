import type { RuleFamily } from '../rule.js';
import { forbiddenPattern } from './forbidden-pattern.js';
import { unescapedHtml } from './html/index.js';
import { pathTraversal } from './paths/index.js';
import { restrictedUse } from './restricted-use.js';
import { sortRules } from './sort/index.js';

export const patternsFamily: RuleFamily = {
  checks: [unescapedHtml, ...sortRules, pathTraversal, restrictedUse, forbiddenPattern],
};
