import type { DataPath, Segment } from '../../../data/data-path.js';
import { perObject } from '../../../support/memo.js';
import { sorted } from '../../../support/order.js';
import {
  childrenAt,
  knowsKey,
  listed,
  listsKeys,
  named,
  namesIn,
  patternsIn,
  reachable,
  type SchemaNode,
} from '../schema/node.js';
import { isFound, type Search, type Solution } from './goal.js';
import { schemaIdentityOf } from './identity.js';
import { nameClasses } from './objects.js';
import { all, ALWAYS, among, any, at, has, matches, NEVER, not, type Term } from './terms.js';
import { type Conditional, conditionals, termOf } from './translate.js';

/** The subschemas at one place of a document. Each `when` is a statement about the whole document. */
type Holders = readonly Conditional[];

/** Whether anything at or below a node leaves it to the contract to refuse unknown keys. */
const reliesOnContract = perObject((node: SchemaNode) =>
  reachable([node]).some((next) => listsKeys(next) && !next.children.has('additionalProperties')),
);

/**
 * Under a contract a key is refused if no subschema knows it, so a schema can be loosened by a change that the
 * standard reads as a tightening. Yields documents with a key that only the new schema knows, or `unknown`.
 */
export function* newlyKnownKeys(search: Search, old: SchemaNode, fresh: SchemaNode): Iterable<Solution> {
  function* visit(
    path: DataPath,
    outerOld: Holders,
    outerNew: Holders,
    given: Term,
    trail: readonly string[],
  ): Iterable<Solution> {
    const signature = `${nodesOf(outerOld)} ${nodesOf(outerNew)}`;
    if (trail.includes(signature) || !outerOld.some(({ node }) => reliesOnContract(node))) return;
    if (conditionsOf(outerOld) === conditionsOf(outerNew)) return;
    const [before, after] = [expand(outerOld, path), expand(outerNew, path)];
    for (const step of stepsFrom(
      search,
      [...before, ...after].map(({ node }) => node),
    )) {
      search.spend(20 * (before.length + after.length));
      if (step === undefined) {
        if (before.some(({ node }) => listsKeys(node))) yield 'unknown';
        continue;
      }
      const next = [...path, step];
      const [wasUnknown, isUnknown] = [unknownIn(before, step), unknownIn(after, step)];
      const admitted = all([given, not(isUnknown)]);
      const outcome = wasUnknown === NEVER ? 'none' : search.solve([admitted, has(next), wasUnknown]);
      if (outcome !== 'none') yield outcome;
      if (!isFound(outcome))
        yield* visit(next, below(before, step), below(after, step), admitted, [...trail, signature]);
    }
  }
  yield* visit([], [{ node: old, when: ALWAYS }], [{ node: fresh, when: ALWAYS }], termOf(fresh), []);
}

function nodesOf(holders: Holders): string {
  return sorted(new Set(holders.map(({ node }) => schemaIdentityOf(node)))).join();
}

function conditionsOf(holders: Holders): string {
  return sorted(holders.map(({ node, when }) => schemaIdentityOf(node) + when.id)).join();
}

function expand(holders: Holders, path: DataPath): Holders {
  return holders.flatMap((outer) =>
    conditionals(outer.node, false).map(({ node, when }) => ({
      node,
      when: all([outer.when, at(path, when)]),
    })),
  );
}

function below(holders: Holders, step: Segment): Holders {
  return holders.flatMap(({ node, when }) => childrenAt(node, step).map((child) => ({ node: child, when })));
}

/** When the key is refused as unknown. */
function unknownIn(holders: Holders, step: Segment): Term {
  if (typeof step === 'number') return NEVER;
  const whenAny = (test: (node: SchemaNode) => boolean): Term =>
    any(holders.filter(({ node }) => test(node)).map(({ when }) => when));
  return all([whenAny(listsKeys), not(whenAny((node) => knowsKey(node, step)))]);
}

/** One key or index of each kind that the nodes tell apart; undefined for a kind that no key was found of. */
function stepsFrom(search: Search, nodes: readonly SchemaNode[]): (Segment | undefined)[] {
  const names = [...new Set(nodes.flatMap((node) => [...namesIn(node), ...(node.own.required ?? [])]))];
  const selectors = nodes.flatMap((node) => [
    ...patternsIn(node).map(matches),
    ...listed(node, 'propertyNames').map(termOf),
  ]);
  const others = Array.from(nameClasses(search, [not(among(names))], selectors), ({ name }) =>
    isFound(name) ? String(name.value) : undefined,
  );
  const positions = Math.max(...nodes.map((node) => named(node, 'prefixItems').size)) + 1;
  return [...others, ...names, ...Array.from({ length: positions }, (_item, index) => index)];
}
