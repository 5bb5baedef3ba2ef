import { type LocalValue, localValuesIn, mayHoldLocalValues, traceOf } from '../../data/local-values.js';
import { isIgnored } from '../../files/ignored.js';
import type { Rule } from '../rule.js';
import { MESSAGES } from './messages.js';

export const ignoredValuesLost: Rule = {
  name: 'ignored-values-lost',
  gate: 'CODE_LOST',
  needsPerson: true,
  *check({ change }) {
    for (const { path, before, after } of change.files) {
      if (before === null || !mayHoldLocalValues(path) || !isIgnored(change.before, path)) continue;
      const now = new Map(localValuesIn(path, after ?? ''));
      const isKept = (entry: LocalValue): boolean =>
        now.has(entry[0]) || change.files.some((file) => file.after?.includes(traceOf(entry)));
      const keys = localValuesIn(path, before)
        .filter((entry) => !isKept(entry))
        .map(([key]) => key);
      const isMoved = change.files.some((file) => file.after === before);
      if (keys.length > 0 && !isMoved) yield { path, message: MESSAGES.ignoredValuesLost({ path, keys }) };
    }
  },
};
