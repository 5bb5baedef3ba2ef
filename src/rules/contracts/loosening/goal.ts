import { type Atom, holds, type Term } from './terms.js';

/** A value that satisfies a goal, the proof that there is `none`, or neither. */
export type Solution = { readonly value: unknown } | 'none' | 'unknown';

export function isFound(outcome: Solution): outcome is { readonly value: unknown } {
  return typeof outcome === 'object';
}

/** What the makers of strings, lists and objects ask of the search. */
export interface Search {
  solve(terms: readonly Term[]): Solution;
  /** Counts work against the budget, and throws when that is spent. */
  spend(steps: number): void;
}

/** The atoms that one value of a known type must and must not satisfy. */
export class Goal {
  readonly #wanted: readonly Atom[];
  readonly #unwanted: readonly Atom[];

  constructor(wanted: readonly Atom[], unwanted: readonly Atom[]) {
    this.#wanted = wanted;
    this.#unwanted = unwanted;
  }

  wanted<Op extends Atom['op']>(op: Op): Extract<Atom, { op: Op }>[] {
    return this.#wanted.filter((atom): atom is Extract<Atom, { op: Op }> => atom.op === op);
  }

  unwanted<Op extends Atom['op']>(op: Op): Extract<Atom, { op: Op }>[] {
    return this.#unwanted.filter((atom): atom is Extract<Atom, { op: Op }> => atom.op === op);
  }

  admits(value: unknown): boolean {
    return (
      this.#wanted.every((atom) => holds(atom, value)) && !this.#unwanted.some((atom) => holds(atom, value))
    );
  }

  firstOf(candidates: Iterable<unknown>, otherwise: 'none' | 'unknown'): Solution {
    for (const value of candidates) if (this.admits(value)) return { value };
    return otherwise;
  }

  excluded(): unknown[] {
    return this.unwanted('enum').flatMap(({ values }) => [...values.values()]);
  }

  samples(): readonly unknown[] {
    return [...this.wanted('opaque'), ...this.unwanted('opaque')].flatMap(({ samples }) => samples);
  }

  /** The tightest bound on one side. A bound that must fail is one on the other side. */
  edge(upper: boolean): { limit: number; exclusive: boolean } {
    const edges = [
      ...this.wanted('bound').filter((bound) => bound.upper === upper),
      ...this.unwanted('bound')
        .filter((bound) => bound.upper !== upper)
        .map(({ limit, exclusive }) => ({ limit, exclusive: !exclusive })),
    ];
    const [tightest] = edges.sort(
      (a, b) => (upper ? 1 : -1) * (a.limit - b.limit) || Number(b.exclusive) - Number(a.exclusive),
    );
    return tightest ?? { limit: upper ? Infinity : -Infinity, exclusive: true };
  }

  /** Whether the value is to fall short of a minimum, and so belongs at the top of its range. */
  get fromAbove(): boolean {
    return this.unwanted('bound').some(({ upper }) => !upper);
  }

  sizes(): { least: number; most: number } {
    const [low, high] = [this.edge(false), this.edge(true)];
    return {
      least: Math.max(0, low.limit + Number(low.exclusive)),
      most: high.limit - Number(high.exclusive),
    };
  }
}

/** The first value that one of the alternatives gives. There is none only if that is so for each. */
export function firstFound<Option>(
  options: Iterable<Option>,
  attempt: (option: Option) => Solution,
): Solution {
  let otherwise: Solution = 'none';
  for (const option of options) {
    const outcome = attempt(option);
    if (isFound(outcome)) return outcome;
    if (outcome === 'unknown') otherwise = outcome;
  }
  return otherwise;
}
