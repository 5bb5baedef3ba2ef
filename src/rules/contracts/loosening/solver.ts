import { type JsonType, typeOf } from '../schema/keywords.js';
import { firstFound, Goal, isFound, type Solution, type Search } from './goal.js';
import { makeList } from './lists.js';
import { makeNumber } from './numbers.js';
import { makeObject } from './objects.js';
import { makeString } from './strings.js';
import { all, type Atom, holds, not, type Term } from './terms.js';

/** A count of steps and not a time, so that the verdict is the same on every machine. */
const BUDGET = 3_000_000;
const DEEPEST = 100;

const MAKERS: Readonly<Record<JsonType, (goal: Goal, search: Search) => Solution>> = {
  string: makeString,
  number: makeNumber,
  boolean: (goal) => goal.firstOf([true, false], 'none'),
  object: makeObject,
  array: makeList,
  null: (goal) => goal.firstOf([null], 'none'),
};

export class OutOfBudget extends Error {}

/** What is settled on one path of the search, and the choices that are still open. */
class Branch {
  readonly #type: JsonType;
  readonly facts: Set<string>;
  readonly wanted: Atom[];
  readonly unwanted: Atom[];
  choices: (readonly Term[])[];

  constructor(type: JsonType, from?: Branch) {
    this.#type = type;
    this.facts = new Set(from?.facts);
    this.wanted = [...(from?.wanted ?? [])];
    this.unwanted = [...(from?.unwanted ?? [])];
    this.choices = [...(from?.choices ?? [])];
  }

  /** Adds a term and all that follows from it. False on a contradiction. */
  assume(term: Term): boolean {
    for (let pending = [term]; pending.length > 0;) {
      for (const next of pending) if (!this.#add(next, pending)) return false;
      const open = this.choices
        .filter((options) => !options.some((option) => this.#truthOf(option) === true))
        .map((options) => options.filter((option) => this.#truthOf(option) !== false));
      if (open.some((options) => options.length === 0)) return false;
      pending = open.filter((options) => options.length === 1).flat();
      this.choices = open.filter((options) => options.length > 1);
    }
    return true;
  }

  #truthOf(term: Term): boolean | undefined {
    const isWanted = term.op !== 'not';
    const core = term.op === 'not' ? term.term : term;
    if (core.op === 'type') return (core.type === this.#type) === isWanted;
    if ('of' in core && core.of !== this.#type) return isWanted;
    if (this.facts.has(term.id)) return true;
    return this.facts.has(not(term).id) ? false : undefined;
  }

  #add(term: Term, pending: Term[]): boolean {
    const truth = this.#truthOf(term);
    if (truth !== undefined) return truth;
    this.facts.add(term.id);
    const isWanted = term.op !== 'not';
    const core = term.op === 'not' ? term.term : term;
    const signed = (part: Term): Term => (isWanted ? part : not(part));
    if (core.op === 'lazy') pending.push(signed(core.expand()));
    else if (core.op === 'all' || core.op === 'any') {
      if (isWanted === (core.op === 'all')) for (const part of core.parts) pending.push(signed(part));
      else this.choices.push(core.parts.map(signed));
    } else if (core.op !== 'not') (isWanted ? this.wanted : this.unwanted).push(core);
    return true;
  }
}

/** Finds a JSON value that satisfies some terms, or proves that there is none. Throws `OutOfBudget`. */
export class Solver implements Search {
  readonly #outcomes = new Map<string, Solution>();
  /** The goals being solved, and whether an inner goal has relied on there being no such value. */
  readonly #active = new Map<string, boolean>();
  readonly #disproved: string[] = [];
  #steps = 0;

  spend(steps: number): void {
    this.#steps += steps;
    if (this.#steps > BUDGET) throw new OutOfBudget();
  }

  solve(terms: readonly Term[]): Solution {
    const goal = all(terms);
    this.spend(1 + terms.length);
    const known = this.#outcomes.get(goal.id);
    if (known !== undefined) return known;
    // The smallest value that meets a goal does not hold another that meets it.
    if (this.#active.has(goal.id)) {
      this.#active.set(goal.id, true);
      return 'none';
    }
    if (this.#active.size >= DEEPEST) return 'unknown';

    const earlier = this.#disproved.length;
    this.#active.set(goal.id, false);
    const outcome = firstFound(Object.keys(MAKERS) as JsonType[], (type) => this.#search(type, goal));
    if (outcome === 'none') this.#disproved.push(goal.id);
    else if (this.#active.get(goal.id))
      for (const id of this.#disproved.splice(earlier)) this.#outcomes.delete(id);
    this.#active.delete(goal.id);
    this.#outcomes.set(goal.id, outcome);
    return outcome;
  }

  /** Makes a value from what is settled, and branches only on a choice that this value fails. */
  #search(type: JsonType, term: Term, from?: Branch): Solution {
    const branch = new Branch(type, from);
    const isConsistent = branch.assume(term);
    this.spend(1 + branch.facts.size + branch.choices.length);
    if (!isConsistent) return 'none';

    const goal = new Goal(branch.wanted, branch.unwanted);
    const meets = (options: readonly Term[], value: unknown): boolean =>
      options.some((option) => holds(option, value));
    const [listed] = goal.wanted('enum');
    if (listed) {
      this.spend(listed.values.size);
      const values = [...listed.values.values()].filter(
        (value) => typeOf(value) === type && branch.choices.every((options) => meets(options, value)),
      );
      return goal.firstOf(values, 'none');
    }
    const made = MAKERS[type](goal, this);
    if (made === 'none') return made;
    const failed = branch.choices.filter((options) => !isFound(made) || !meets(options, made.value));
    const [narrowest] = failed.sort((a, b) => a.length - b.length);
    return narrowest ? firstFound(narrowest, (option) => this.#search(type, option, branch)) : made;
  }
}
