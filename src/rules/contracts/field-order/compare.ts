import { match } from '../../../support/match.js';
import type { ts } from '../../../syntax/ts.js';
import { VARIANT, type WireField } from './fields.js';

export interface Disorder {
  /** The way from the declaration to the list of fields. */
  readonly trail: readonly string[];
  /** Completes "In the wire format X, …". */
  readonly what: string;
  /** In the new file; undefined for a field that is gone. */
  readonly node: ts.Node | undefined;
  readonly before: readonly WireField[];
  readonly after: readonly WireField[];
}

type Pair = readonly [old: WireField, fresh: WireField];

/** Pairs fields by name, and a field that kept its place and its form under a new name with its old self. */
function pairUp(before: readonly WireField[], after: readonly WireField[]): Pair[] {
  const places = new Map([...before.entries(), ...after.entries()].map(([index, field]) => [field, index]));
  const { pairs } = match(
    before,
    after,
    ({ name }) => name,
    (field) => (field.name.startsWith(VARIANT) ? undefined : `${places.get(field)} ${field.form}`),
  );
  return pairs.toSorted(([a], [b]) => (places.get(a) ?? 0) - (places.get(b) ?? 0));
}

/** The first way in which each list of fields no longer starts as it did. What else moved follows from that. */
export function* disorders(
  before: readonly WireField[],
  after: readonly WireField[],
  trail: readonly string[] = [],
): Iterable<Disorder> {
  const pairs = pairUp(before, after);
  const isUnion = [...before, ...after].some(({ name }) => name.startsWith(VARIANT));
  const moved = isUnion ? undefined : firstMove(before, after, pairs);
  if (moved) yield { trail, before, after, ...moved };
  for (const [old, fresh] of pairs) {
    if (!moved && old.number !== undefined && old.number !== fresh.number) {
      const what = `'${fresh.name}' is renumbered from ${old.number} to ${fresh.number ?? 'no number'}`;
      yield { trail, before, after, what, node: fresh.node };
    } else yield* disorders(old.fields, fresh.fields, [...trail, fresh.name.replace(VARIANT, '')]);
  }
}

function firstMove(
  before: readonly WireField[],
  after: readonly WireField[],
  pairs: readonly Pair[],
): Pick<Disorder, 'what' | 'node'> | undefined {
  const successors = new Map(pairs);
  const index = before.findIndex((old, at) => !successors.has(old) || successors.get(old) !== after[at]);
  const [old, there] = [before[index], after[index]];
  if (!old) return undefined;
  if (!successors.has(old) || !there)
    return { what: `'${old.name}' is removed from position ${index + 1}`, node: there?.node };
  const isNew = !pairs.some(([, fresh]) => fresh === there);
  return {
    what: `'${there.name}' is ${isNew ? 'inserted' : 'moved'} before '${old.name}'`,
    node: there.node,
  };
}
