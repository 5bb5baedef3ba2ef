import type { ts } from '../../../syntax/ts.js';
import { type WireField, VARIANT } from './fields.js';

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
  const unpaired = new Map<string, WireField[]>();
  for (const field of after) unpaired.set(field.name, [...(unpaired.get(field.name) ?? []), field]);
  const oldNames = new Set(before.map(({ name }) => name));
  const newNames = new Set(unpaired.keys());
  return before.flatMap((old, index): Pair[] => {
    const there = after[index];
    const isRenamed =
      there?.form === old.form &&
      !newNames.has(old.name) &&
      !oldNames.has(there.name) &&
      !old.name.startsWith(VARIANT);
    const fresh = isRenamed ? there : unpaired.get(old.name)?.shift();
    return fresh ? [[old, fresh]] : [];
  });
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
