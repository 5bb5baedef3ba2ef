import { isWorthListing } from '../../syntax/complexity/functions.js';
import type { FunctionChange } from '../../verdict/verdict.js';
import type { RuleContext } from '../context.js';
import { asCheck, type RuleFamily } from '../rule.js';
import { promisedComplexity } from './invariant.js';
import { complexityLimit } from './limit.js';
import { isTouched, versionsIn } from './versions.js';

/** By path, and in each file in source order, with the removed functions last. */
function functionChanges(context: RuleContext): FunctionChange[] {
  return versionsIn(context)
    .filter(isTouched)
    .filter(({ before, after }) => [before, after].some((side) => side && isWorthListing(side)))
    .map(({ path, name, before, after }) => ({
      path,
      name,
      before: before?.complexity ?? null,
      after: after?.complexity ?? null,
    }));
}

export const complexityFamily: RuleFamily = {
  checks: [{ ...asCheck(complexityLimit), diff: (context) => ({ functions: functionChanges(context) }) }],
  invariants: [promisedComplexity],
};
