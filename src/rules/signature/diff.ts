import { compareText } from '../../support/order.js';
import type { ExportChange } from '../../verdict/verdict.js';
import type { RuleContext } from '../context.js';
import { apiChangeOf } from './api-change.js';
import type { Break } from './breaks.js';
import { describeSymbol } from './describe.js';
import type { NameChange } from './names.js';
import { RULE_BY_AUDIENCE } from './rules.js';

function kindOf({ before, after }: NameChange): ExportChange['change'] {
  if (!before) return 'added';
  return after && !after.unreleased ? 'changed' : 'removed';
}

export function exportChanges(context: RuleContext): ExportChange[] {
  // A team that turns a rule off has said that such changes are no breaks of its API.
  const counts = ({ audience }: Break): boolean =>
    audience === 'everyone' || context.policy.severity?.[RULE_BY_AUDIENCE[audience].name] !== 'off';
  const { names, removedEntries } = apiChangeOf(context);
  const changes = names().map((name): ExportChange => {
    const { entry, sides, before, after } = name;
    return {
      path: entry.after ?? entry.before ?? entry.name,
      symbol: (before ?? after)?.name ?? '',
      change: kindOf(name),
      breaking: entry.removed || name.breaks.some(counts),
      before: before && describeSymbol(sides.before, before.symbol),
      after: after && describeSymbol(sides.after, after.symbol),
    };
  });
  const nameless = removedEntries
    .filter(({ exports }) => exports.length === 0)
    .map(({ entry }): ExportChange => ({
      path: entry.before ?? entry.manifest ?? entry.name,
      symbol: entry.name,
      change: 'removed',
      breaking: true,
    }));
  const distinct = new Map(
    [...changes, ...nameless].map((change) => [`${change.path}\0${change.symbol}\0${change.change}`, change]),
  );
  return [...distinct].sort(([a], [b]) => compareText(a, b)).map(([, change]) => change);
}
