import { compareText } from '../../support/order.js';
import type { ExportChange } from '../../verdict/verdict.js';
import type { RuleContext } from '../context.js';
import { apiChangeOf } from './api-change.js';
import type { Break } from './breaks.js';

export function exportChanges(context: RuleContext, counts: (found: Break) => boolean): ExportChange[] {
  const { names, removedEntries } = apiChangeOf(context);
  const changes = names().map(({ entry, breaks, symbol, change, before, after }): ExportChange => ({
    path: entry.after ?? entry.before ?? entry.name,
    symbol,
    change,
    breaking: entry.removed || breaks.some(counts),
    before,
    after,
  }));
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
