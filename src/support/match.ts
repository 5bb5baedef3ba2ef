import { groupBy } from './collections.js';
import { remember } from './memo.js';

/** The items of two sides, matched up. */
export interface Matching<Item> {
  readonly pairs: readonly (readonly [old: Item, next: Item])[];
  readonly lost: readonly Item[];
  readonly gained: readonly Item[];
}

/** Pairs items with equal keys, in their order. An item whose key is undefined sits the round out. */
export type MatchKey<Item> = (item: Item) => unknown;

/** Pairs the items that share features, the most alike first. */
export interface Similarity<Item> {
  featuresOf(item: Item): ReadonlySet<string>;
  /** `shared` counts the features that the two have in common, less those that many have. */
  score(old: Item, next: Item, shared: number): number;
  /** The lowest score of a pair. */
  readonly threshold: number;
  /** A feature of more items than this says nothing about which is meant, and would cost the square. */
  readonly mostOwners: number;
}

/** Finds each item of one side again on the other. Each round gets what the earlier, stricter ones left over. */
export function match<Item>(
  before: readonly Item[],
  after: readonly Item[],
  ...rounds: readonly (MatchKey<Item> | Similarity<Item>)[]
): Matching<Item> {
  const pairs: [Item, Item][] = [];
  let [lost, gained] = [before, after];
  for (const round of rounds) {
    if (lost.length === 0 || gained.length === 0) break;
    const found =
      typeof round === 'function' ? byKey(lost, gained, round) : bySimilarity(lost, gained, round);
    const taken = new Set(found.values());
    for (const [next, old] of found) pairs.push([lost[old] as Item, gained[next] as Item]);
    lost = lost.filter((_item, index) => !taken.has(index));
    gained = gained.filter((_item, index) => !found.has(index));
  }
  return { pairs, lost, gained };
}

/**
 * The items that a change adds, counting duplicates. Matching by the first key and then by each later, looser
 * one lets an old item move or be renamed, while the blame for a new twin falls on the twin.
 */
export function introduced<Item>(
  before: readonly Item[],
  after: readonly Item[],
  ...keys: readonly ((item: Item) => string)[]
): Item[] {
  // Of equal old items the last are matched first, which leaves the first to the looser keys.
  return [...match(before.toReversed(), after, ...keys).gained];
}

/** From the index of a new item to that of the old one. Items may be equal values, so they cannot be the keys. */
type IndexPairs = Map<number, number>;

function byKey<Item>(before: readonly Item[], after: readonly Item[], keyOf: MatchKey<Item>): IndexPairs {
  const waiting = groupBy([...before.keys()].reverse(), (index) => keyOf(before[index] as Item));
  waiting.delete(undefined);
  const pairs: IndexPairs = new Map();
  for (const [next, item] of after.entries()) {
    const old = waiting.get(keyOf(item))?.pop();
    if (old !== undefined) pairs.set(next, old);
  }
  return pairs;
}

function bySimilarity<Item>(
  before: readonly Item[],
  after: readonly Item[],
  similarity: Similarity<Item>,
): IndexPairs {
  const owners = new Map<string, number[]>();
  for (const [old, item] of before.entries())
    for (const feature of similarity.featuresOf(item)) remember(owners, feature, () => []).push(old);
  const candidates = after.flatMap((item, next) => {
    const shared = new Map<number, number>();
    for (const feature of similarity.featuresOf(item)) {
      const sharing = owners.get(feature) ?? [];
      if (sharing.length <= similarity.mostOwners)
        for (const old of sharing) shared.set(old, (shared.get(old) ?? 0) + 1);
    }
    return [...shared]
      .map(([old, count]) => ({ old, next, score: similarity.score(before[old] as Item, item, count) }))
      .filter(({ score }) => score >= similarity.threshold);
  });
  const pairs: IndexPairs = new Map();
  const taken = new Set<number>();
  for (const { old, next } of candidates.sort((a, b) => b.score - a.score)) {
    if (pairs.has(next) || taken.has(old)) continue;
    pairs.set(next, old);
    taken.add(old);
  }
  return pairs;
}

/** The share of the larger item's features that both have. Half is git's threshold for a rename. */
export function sharedFeatures<Item>(
  featuresOf: (item: Item) => ReadonlySet<string>,
  bonus: (old: Item, next: Item) => number = () => 0,
): Similarity<Item> {
  return {
    featuresOf,
    score: (old, next, shared) =>
      shared / Math.max(featuresOf(old).size, featuresOf(next).size) + bonus(old, next),
    threshold: 0.5,
    mostOwners: 20,
  };
}
