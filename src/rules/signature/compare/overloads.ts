import { hasLiteralParameter, instantiate, ownSymbolOf } from '../../../compiler/internals.js';
import type { ts } from '../../../compiler/ts.js';
import { once } from '../../../support/memo.js';
import { mapPair, type Pair } from '../api/side.js';
import { at, FITS, firstFit, fits, mismatch, type Notes, within } from './note.js';
import { type Position, turned } from './position.js';
import { printSignature } from './print.js';
import { relateSignatures } from './rests.js';
import { type Calling, SignaturePair, type Signatures } from './signatures.js';

type Overloads = Pair<readonly ts.Signature[]>;

/** Both sides have at least one signature. */
export function relateOverloads(overloads: Overloads, calling: Calling, position: Position): Notes {
  const [before, after] = [overloads.before[0], overloads.after[0]];
  if (before && after && overloads.before.length === 1 && overloads.after.length === 1) {
    return relateSignatures({ before, after }, calling, position);
  }
  return position.flow === 'in'
    ? relateImplementations(overloads, calling, position)
    : relateCalls(mapPair(overloads, inResolutionOrder), calling, position);
}

/** The compiler tries overloads with a literal parameter first, then those of later merged declarations. */
function inResolutionOrder(signatures: readonly ts.Signature[]): ts.Signature[] {
  const blocks = signatures.map(({ declaration }) => declaration?.parent);
  const isMerged = new Set(blocks.map((block) => block && ownSymbolOf(block)?.name)).size === 1;
  const rank = (signature: ts.Signature): number =>
    hasLiteralParameter(signature)
      ? -Infinity
      : -blocks.indexOf(signature.declaration?.parent) * Number(isMerged);
  return signatures.toSorted((a, b) => rank(a) - rank(b) || 0);
}

function startingAt<Item>(items: readonly Item[], index: number): Set<Item> {
  return new Set([...items.slice(index, index + 1), ...items]);
}

/** A consumer's function has the old overloads, and must serve for each new one. */
function relateImplementations(overloads: Overloads, calling: Calling, position: Position): Notes {
  return overloads.after.flatMap((after, index) => {
    const attempt = (before: ts.Signature): Notes =>
      new SignaturePair({ before, after }, calling, position).relate();
    const fitting = firstFit(startingAt(overloads.before, index), attempt);
    if (fitting) return fitting;
    const counterpart =
      overloads.before.length === overloads.after.length ? overloads.before[index] : undefined;
    if (counterpart) return attempt(counterpart);
    return mismatch('overload-added', 'in', {
      forms: () => ({ after: printSignature(position.comparison.sides.after, after) }),
    });
  });
}

/** Each call that an old overload took goes to the first new one that accepts it, whose result must do. */
function relateCalls(overloads: Overloads, calling: Calling, position: Position): Notes {
  const pairOf = (before: ts.Signature, after: ts.Signature, inferring: boolean = false): SignaturePair =>
    new SignaturePair({ before, after }, calling, position, inferring);
  const twins = twinsOf(overloads, calling, position);

  const relateOverload = (before: ts.Signature, index: number): Notes => {
    const twin = twins[index];
    // An overload that came first before, too, takes no call away from this one.
    const rivals = overloads.after.filter(
      (after) => !twins.slice(0, index).includes(after) || twin === undefined,
    );
    if (twin && rivals[0] === twin) return pairOf(before, twin).relate();

    const counts = new Set(overloads.after.flatMap((after) => pairOf(before, after).argumentCounts));
    const earlier = overloads.before.slice(0, index);
    const notes = [...counts].map((count) => {
      const diverted: Notes[] = [];
      for (const after of rivals) {
        const pair = pairOf(before, after);
        const accepted = pair.accepts(count);
        if (fits(accepted)) return [...diverted.flat(), ...accepted, ...pair.result(count)];
        const inferring = pairOf(before, after, true);
        const cameFirst = (old: ts.Signature, place: number): boolean =>
          twins[place] === after || pairOf(old, after).covers(count);
        if (!position.loose && inferring.overlaps(count) && !earlier.some(cameFirst))
          diverted.push(takenBy({ before, after }, inferring, count, position));
      }
      return undefined;
    });
    if (notes.every((found) => found !== undefined))
      return notes.find((found) => !fits(found)) ?? notes.flat();
    // Only an overload that kept its place among unchanged ones is plainly this one, edited.
    const isOnlyEdit =
      overloads.before.length === overloads.after.length &&
      twins.every((other, place) => place === index || other === overloads.after[place]);
    const lostCount = [...counts][notes.indexOf(undefined)] ?? 0;
    return whyLost(
      before,
      lostCount,
      overloads,
      isOnlyEdit ? overloads.after[index] : undefined,
      calling,
      position,
    );
  };
  return overloads.before.flatMap((before, index) => {
    const after = twins[index]?.declaration;
    const isEdited = after && after.getText() !== before.declaration?.getText();
    return within(isEdited ? { before: before.declaration, after } : {}, relateOverload(before, index));
  });
}

/** A narrower overload in front changes the result of the calls that it takes. */
function takenBy(signatures: Signatures, pair: SignaturePair, count: number, position: Position): Notes {
  const { before, after } = signatures;
  if ((before.typeParameters ?? after.typeParameters) && mayAgree(signatures, position)) return FITS;
  const notes = pair.result(count);
  return fits(notes)
    ? FITS
    : at(
        {
          kind: 'part',
          label: `calls that ${printSignature(position.comparison.sides.after, after)} now takes`,
        },
        notes,
      );
}

/** Type parameters follow arguments that are not known here, so they may stand for anything. */
function mayAgree(signatures: Signatures, position: Position): boolean {
  const results = mapPair(signatures, (signature, side) => {
    const { checker } = position.comparison.sides[side];
    const parameters = signature.typeParameters ?? [];
    const anything = parameters.map(() => checker.getAnyType());
    return instantiate(checker, signature.getReturnType(), parameters, anything);
  });
  return fits(position.relate(results, { ...position, loose: true }));
}

/** For each old overload, the new one that takes the same calls. */
function twinsOf(overloads: Overloads, calling: Calling, position: Position): (ts.Signature | undefined)[] {
  const taken = new Set<ts.Signature>();
  const reversed = once(() => ({ ...turned(position), loose: true }));
  return overloads.before.map((before, index) => {
    const twin = [...startingAt(overloads.after, index)].find((after) => {
      if (taken.has(after) || after.parameters.length !== before.parameters.length) return false;
      const pair = new SignaturePair({ before, after }, calling, position);
      const counts = pair.argumentCounts;
      const most = counts.at(-1) ?? 0;
      return (
        !pair.takesOtherCounts &&
        fits(pair.accepts(counts[0] ?? 0)) &&
        fits(pair.accepts(most)) &&
        fits(new SignaturePair({ before, after }, { ...calling, bivariant: false }, reversed()).accepts(most))
      );
    });
    if (twin) taken.add(twin);
    return twin;
  });
}

function whyLost(
  before: ts.Signature,
  count: number,
  { after: candidates }: Overloads,
  successor: ts.Signature | undefined,
  calling: Calling,
  position: Position,
): Notes {
  const notes = successor && new SignaturePair({ before, after: successor }, calling, position).relate();
  if (notes && !fits(notes)) return notes;
  const takesInferred = (after: ts.Signature): boolean =>
    fits(new SignaturePair({ before, after }, calling, position, true).accepts(count));
  const kind =
    before.typeParameters && candidates.some(takesInferred) ? 'type-arguments-refused' : 'overload-removed';
  const forms = (): { before: string } => ({
    before: printSignature(position.comparison.sides.before, before),
  });
  return at(
    { kind: 'call', call: { signature: before, argumentCount: count, construct: calling.construct } },
    mismatch(kind, 'out', { forms }),
  );
}
