import { remember } from '../../../support/memo.js';
import { firstFound, type Goal, isFound, type Search, type Solution } from './goal.js';
import { ALWAYS, among, holds, isType, not, type Term } from './terms.js';

const LARGEST = 1000;

/** Some key that satisfies `names` has a value that satisfies `value`. */
interface Demand {
  readonly names: Term;
  readonly value: Term;
}

/** What is demanded of each key's value, beside the rules that cover it. */
type Entries = ReadonlyMap<string, readonly Term[]>;

function namesOf({ names }: Demand): string[] | undefined {
  return names.op === 'enum'
    ? [...names.values.values()].filter((name) => typeof name === 'string')
    : undefined;
}

/** A name from each class that the selectors split the strings into, less the classes that are empty. */
export function* nameClasses(
  search: Search,
  given: readonly Term[],
  selectors: readonly Term[],
): Iterable<{ name: Solution; within: Term[] }> {
  const name = search.solve([isType('string'), ...given]);
  const [selector, ...others] = selectors;
  if (name === 'none') return;
  if (!selector) yield { name, within: [...given] };
  else for (const side of [not(selector), selector]) yield* nameClasses(search, [...given, side], others);
}

export function makeObject(goal: Goal, search: Search): Solution {
  return new ObjectMaker(goal, search).make();
}

class ObjectMaker {
  readonly #goal: Goal;
  readonly #search: Search;
  readonly #byName = new Map<string, Term[]>();
  readonly #general: Demand[] = [];
  readonly #open: Demand[] = [];
  readonly #required = new Map<string, Term[]>();

  constructor(goal: Goal, search: Search) {
    this.#goal = goal;
    this.#search = search;
    for (const rule of goal.wanted('keys')) {
      const names = namesOf(rule);
      if (!names) this.#general.push(rule);
      for (const name of names ?? []) remember(this.#byName, name, () => []).push(rule.value);
    }
    for (const rule of goal.unwanted('keys')) {
      const [name, ...others] = namesOf(rule) ?? [];
      if (name === undefined || others.length > 0)
        this.#open.push({ names: rule.names, value: not(rule.value) });
      else remember(this.#required, name, () => []).push(not(rule.value));
    }
  }

  make(): Solution {
    const { least, most } = this.#goal.sizes();
    if (Math.max(least, this.#required.size) > most) return 'none';
    const isImpossible = [...this.#required].some(([name, terms]) => this.#valueFor(name, terms) === 'none');
    return isImpossible ? 'none' : this.#place(this.#required, this.#open);
  }

  #valueFor(name: string, terms: readonly Term[]): Solution {
    const general = this.#general.filter(({ names }) => holds(names, name)).map(({ value }) => value);
    return this.#search.solve([...(this.#byName.get(name) ?? []), ...general, ...terms]);
  }

  /** The keys that can meet a demand: those that have a name so far, then one of each other class. */
  *#candidates(entries: Entries, { names, value }: Demand): Iterable<string | undefined> {
    const known = [...new Set([...entries.keys(), ...this.#byName.keys()])];
    this.#search.spend(known.length);
    const fits = (name: string): boolean =>
      this.#valueFor(name, [...(entries.get(name) ?? []), value]) !== 'none';
    yield* known.filter((name) => holds(names, name) && fits(name));
    // Later demands split the classes too, since one key may have to meet several.
    const selectors = [...this.#general, ...this.#open].map((rule) => rule.names);
    for (const { name, within } of nameClasses(this.#search, [names, not(among(known))], selectors)) {
      const ids = new Set(within.map(({ id }) => id));
      const rules = this.#general.filter((rule) => ids.has(rule.names.id)).map((rule) => rule.value);
      if (this.#search.solve([...rules, value]) !== 'none')
        yield isFound(name) ? String(name.value) : undefined;
    }
  }

  #place(entries: Entries, [demand, ...later]: readonly Demand[]): Solution {
    if (entries.size > this.#goal.sizes().most) return 'none';
    if (!demand) return this.#finish(entries);
    return firstFound(this.#candidates(entries, demand), (name) =>
      name === undefined
        ? 'unknown'
        : this.#place(new Map(entries).set(name, [...(entries.get(name) ?? []), demand.value]), later),
    );
  }

  #finish(placed: Entries): Solution {
    const { least, most } = this.#goal.sizes();
    const entries = new Map(placed);
    // An object that is excluded by name differs from itself with one more key.
    const spare =
      this.#goal.excluded().length > 0 && !this.#goal.admits(this.#objectOf(entries) ?? {}) ? 1 : 0;
    const wantedSize = Math.min(most, this.#goal.fromAbove ? most : Math.max(least, entries.size + spare));
    while (entries.size < wantedSize) {
      if (entries.size >= LARGEST) return 'unknown';
      const demand = { names: not(among([...entries.keys()])), value: ALWAYS };
      const next = firstFound(this.#candidates(entries, demand), (name) =>
        name === undefined ? 'unknown' : { value: name },
      );
      if (isFound(next)) entries.set(String(next.value), []);
      else if (entries.size < least) return next;
      else break;
    }
    const object = this.#objectOf(entries);
    return object ? this.#goal.firstOf([object], 'unknown') : 'unknown';
  }

  #objectOf(entries: Entries): object | undefined {
    const values = [...entries].map(([name, terms]) => [name, this.#valueFor(name, terms)] as const);
    const found = values.flatMap(([name, outcome]) => (isFound(outcome) ? [[name, outcome.value]] : []));
    return found.length === values.length ? (Object.fromEntries(found) as object) : undefined;
  }
}
