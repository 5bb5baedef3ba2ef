import type { MessageFinding } from '../../../verdict/finding.js';
import type { RuleContext } from '../../context.js';
import { settingLeavesOf } from './leaves.js';
import { MESSAGES } from './messages.js';
import { findingFor, settingsVersionsOf } from './versions.js';

const FILES = /(^|\/)\.?(eslint-(bulk-)?suppressions|oxlint-suppressions|(eslint|tsc)-baseline)\.json$/;

/** How many errors a file excuses: by its counts, or else by its entries. */
function excusedBy(settings: unknown): number {
  const leaves = settingLeavesOf(settings ?? []);
  const counts = leaves.filter(({ keys }) => keys.at(-1) === 'count');
  return counts.length > 0
    ? counts.reduce((sum, { value }) => sum + Number(value), 0)
    : leaves.filter(({ keys }) => /^rule(Id)?$/.test(keys.at(-1) ?? '')).length;
}

/** Files of bulk suppressions that excuse more. Totals are compared, since an entry follows a file that moves. */
export function grownBaselines(context: RuleContext, rule: string, addsRules: boolean): MessageFinding[] {
  return settingsVersionsOf(context, rule, FILES).flatMap(({ path, ...sides }) => {
    const [before, after] = [excusedBy(sides.before), excusedBy(sides.after)];
    // That is how a stricter rule is brought in.
    if (!(after > before) || addsRules) return [];
    return findingFor(context, path, {
      message: MESSAGES.moreSuppressed({ before, after }),
      isCertain: sides.before !== null,
      near: [],
    });
  });
}
