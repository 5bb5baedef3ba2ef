import { remember } from '../../support/memo.js';

/** Items of two sides, matched up. */
export interface Pairing<Item> {
  readonly pairs: [old: Item, next: Item][];
  readonly lost: Item[];
  readonly gained: Item[];
}

/** Pairs by each key in turn. An item whose key is undefined sits that round out. */
export function pairBy<Item>(
  before: readonly Item[],
  after: readonly Item[],
  ...keys: ((item: Item) => string | undefined)[]
): Pairing<Item> {
  const pairs: [Item, Item][] = [];
  const lost = new Set(before);
  const gained = new Set(after);
  for (const keyOf of keys) {
    if (lost.size === 0 || gained.size === 0) break;
    const waiting = new Map<string | undefined, Item[]>();
    for (const item of [...lost].reverse()) remember(waiting, keyOf(item), () => []).push(item);
    waiting.delete(undefined);
    for (const item of gained) {
      const old = waiting.get(keyOf(item))?.pop();
      if (old === undefined) continue;
      pairs.push([old, item]);
      lost.delete(old);
      gained.delete(item);
    }
  }
  return { pairs, lost: [...lost], gained: [...gained] };
}
