import { firstFound, type Goal, isFound, type Search, type Solution } from './goal.js';
import { ALWAYS, among, not, type Term } from './terms.js';

const LONGEST = 5000;

/** Some item in a range of indexes satisfies `value`. */
interface Demand {
  readonly from: number;
  readonly to: number;
  readonly value: Term;
  /** The demands of one group take an item each. */
  readonly group?: string;
}

interface Placed extends Demand {
  readonly index: number;
}

export function makeList(goal: Goal, search: Search): Solution {
  const { least, most } = goal.sizes();
  const counts = goal.wanted('count');
  const mustRepeat = goal.unwanted('unique').length > 0;
  const shortest = Math.max(least, mustRepeat ? 2 : 0, ...counts.map((count) => count.least));
  const exceeds = goal
    .unwanted('count')
    .some((limit) => counts.some((count) => count.value.id === limit.value.id && count.least >= limit.least));
  if (shortest > most || exceeds) return 'none';

  const rules = [
    ...goal.wanted('items'),
    ...goal
      .unwanted('count')
      .flatMap(({ least: limit, value }) =>
        limit === 1 ? [{ from: 0, to: Infinity, value: not(value) }] : [],
      ),
  ];
  const demands: Demand[] = [
    ...goal.unwanted('items').map(({ from, to, value }) => ({ from, to, value: not(value) })),
    ...counts.flatMap(({ id, least: times, value }) =>
      Array.from({ length: Math.min(times, 50) }, () => ({ from: 0, to: Infinity, value, group: id })),
    ),
  ];
  // From here on, one index is like another.
  const tail = Math.max(
    0,
    ...[...rules, ...demands].map(({ from, to }) => (Number.isFinite(to) ? to : from)),
  );
  const termsAt = (index: number, placed: readonly Placed[]): Term[] =>
    [
      ...rules.filter(({ from, to }) => from <= index && index < to),
      ...placed.filter((demand) => demand.index === index),
    ].map(({ value }) => value);

  const fill = (placed: readonly Placed[], length: number): Solution => {
    const list: unknown[] = [];
    let isComplete = true;
    for (let index = 0; index < Math.min(length, LONGEST); index++) {
      const item = pickItem(goal, search, termsAt(index, placed), list);
      if (item === 'none') return item;
      if (isFound(item)) list.push(item.value);
      else isComplete = false;
    }
    return isComplete ? goal.firstOf([list], 'unknown') : 'unknown';
  };

  const place = (placed: readonly Placed[]): Solution => {
    search.spend(1 + placed.length);
    const used = Math.max(0, ...placed.map(({ index }) => index + 1));
    const demand = demands[placed.length];
    if (!demand) {
      const length = Math.max(shortest, used);
      const fullest = goal.fromAbove && most > length ? fill(placed, most) : 'none';
      const outcome = isFound(fullest) ? fullest : fill(placed, length);
      return outcome === 'unknown' && length < most ? orUnknown(fill(placed, length + 1)) : outcome;
    }
    const previous = placed.at(-1);
    const from =
      demand.group !== undefined && previous?.group === demand.group ? previous.index + 1 : demand.from;
    const to = Math.min(demand.to, most, Math.max(tail, used) + 1);
    return firstFound(
      Array.from({ length: to - from }, (_item, offset) => from + offset),
      (index) => {
        const next = [...placed, { ...demand, index }];
        return search.solve(termsAt(index, next)) === 'none' ? 'none' : place(next);
      },
    );
  };
  return place([]);
}

function orUnknown(outcome: Solution): Solution {
  return isFound(outcome) ? outcome : 'unknown';
}

/** Repeats and counts only steer the choice. Where that fails, the list is tested as a whole and stays unknown. */
function pickItem(goal: Goal, search: Search, terms: readonly Term[], earlier: readonly unknown[]): Solution {
  const preferences = [
    goal.wanted('unique').length > 0 ? not(among(earlier)) : ALWAYS,
    goal.unwanted('unique').length > 0 && earlier.length > 0 ? among(earlier) : ALWAYS,
    ...goal.unwanted('count').map(({ value }) => not(value)),
  ];
  search.spend(preferences[0] === ALWAYS ? 1 : earlier.length);
  const preferred = search.solve([...terms, ...preferences]);
  return isFound(preferred) ? preferred : search.solve(terms);
}
