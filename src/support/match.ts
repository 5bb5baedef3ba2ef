import { remember } from './memo.js';

/**
 * The items that a change adds, counting duplicates. Matching by the first key and then by each later, looser
 * one lets an old item move or be renamed, while the blame for a new twin falls on the twin.
 */
export function introduced<Item>(
  before: readonly Item[],
  after: readonly Item[],
  ...keys: readonly ((item: Item) => string)[]
): Item[] {
  let unmatchedBefore = before;
  let unmatchedAfter = [...after];
  for (const keyOf of keys) {
    const byKey = new Map<string, Item[]>();
    for (const item of unmatchedBefore) remember(byKey, keyOf(item), () => []).push(item);
    unmatchedAfter = unmatchedAfter.filter((item) => byKey.get(keyOf(item))?.pop() === undefined);
    unmatchedBefore = [...byKey.values()].flat();
  }
  return unmatchedAfter;
}
