import { canonical, withoutIndexes } from '../../../data/data-path.js';
import { perObject } from '../../../support/memo.js';
import type { JsonSchema } from '../schema/json-schema.js';
import { CannotJudge, type Problem } from '../spec.js';
import { isFound, type Search, type Solution } from './goal.js';
import { schemaIdentityOf } from './identity.js';
import { newlyKnownKeys } from './new-keys.js';
import { OutOfBudget, Solver } from './solver.js';
import { items, keys, not, type Term } from './terms.js';
import { termOf } from './translate.js';

const MOST_SHOWN = 20;

interface Loosening {
  /** The validator has confirmed that the old schema refuses it and the new one admits it. */
  readonly instance: unknown;
  /** Why the old schema refuses it. */
  readonly problem: Problem;
  /** Set where the contract still refuses the instance for an unknown key, and other validators do not. */
  readonly standardOnly: boolean;
}

interface SchemaComparison {
  readonly loosenings: readonly Loosening[];
  /** Why the rest could neither be proved safe nor shown to be loosened. */
  readonly undecided?: string;
}

/** Whether the new schema admits anything that the old one refuses. */
export function compareSchemas(old: JsonSchema, fresh: JsonSchema): SchemaComparison {
  return comparisons(old)(fresh);
}

const comparisons = perObject((old: JsonSchema) =>
  perObject((fresh: JsonSchema): SchemaComparison => {
    if (schemaIdentityOf(old.root) === schemaIdentityOf(fresh.root)) return { loosenings: [] };
    try {
      return old.guarded(() => compare(old, fresh), fresh);
    } catch (error) {
      if (!(error instanceof CannotJudge)) throw error;
      return {
        loosenings: [],
        undecided: 'the comparison had to be stopped, as a pattern or a choice runs away',
      };
    }
  }),
);

function compare(old: JsonSchema, fresh: JsonSchema): SchemaComparison {
  const found = new Map<string, Loosening>();
  let undecided: string | undefined;
  try {
    for (const outcome of candidates(new Solver(), old, fresh)) {
      const loosening = isFound(outcome) ? confirm(outcome.value, old, fresh) : undefined;
      const { origin, path = [] } = loosening?.problem ?? {};
      const key = canonical([
        origin,
        origin?.pointer.at(-1) === 'enum' ? [] : withoutIndexes(path).slice(-1),
      ]);
      if (!loosening)
        undecided = 'it turns on a format, a pattern or a combination that has no proof and no instance';
      else if (!found.has(key)) found.set(key, loosening);
      if (found.size >= MOST_SHOWN) break;
    }
  } catch (error) {
    if (!(error instanceof OutOfBudget || error instanceof RangeError)) throw error;
    undecided = 'there are too many combinations to go through';
  }
  return { loosenings: [...found.values()], undecided };
}

function* candidates(search: Search, old: JsonSchema, fresh: JsonSchema): Iterable<Solution> {
  yield* breaches(search, termOf(fresh.root), termOf(old.root));
  if (old.closed) yield* newlyKnownKeys(search, old.root, fresh.root);
}

/** For each single demand of the old schema that the new one does not imply, a value that fails it. */
function* breaches(
  search: Search,
  fresh: Term,
  demand: Term,
  inPlace: (term: Term) => Term = (term) => term,
  entered: Set<string> = new Set(),
): Iterable<Solution> {
  const outcome = search.solve([fresh, not(inPlace(demand))]);
  if (outcome === 'none') return;
  const split = (part: Term, wrap: (term: Term) => Term = (term) => term): Iterable<Solution> =>
    breaches(search, fresh, part, (term) => inPlace(wrap(term)), entered);
  if (demand.op === 'all' && demand.parts.length > 0) for (const part of demand.parts) yield* split(part);
  else if (demand.op === 'keys') yield* split(demand.value, (term) => keys(demand.names, term));
  else if (demand.op === 'items') yield* split(demand.value, (term) => items(demand.from, demand.to, term));
  else if (demand.op === 'lazy' && !entered.has(demand.id)) {
    entered.add(demand.id);
    yield* split(demand.expand());
  } else yield outcome;
}

function confirm(instance: unknown, old: JsonSchema, fresh: JsonSchema): Loosening | undefined {
  if (!fresh.validator.admits(fresh.root, instance)) return undefined;
  const standardOnly = fresh.problems(instance).length > 0;
  const [standard] = old.problems(instance, false);
  const problem = standard ?? (standardOnly ? undefined : old.problems(instance)[0]);
  return problem && { instance, problem, standardOnly };
}
