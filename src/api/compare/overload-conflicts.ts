import type { ts } from '../../syntax/ts.js';
import { type Pair, type ApiSide } from '../surface/side.js';
import { requiredCount } from './generics.js';
import { at, FITS, fits, mismatch, type Notes, onlyFor, type TypeStep } from './note.js';
import { parameterName } from './parameters.js';
import { isClassInstance, type TypeSlot } from './places.js';
import { onSides, type TypePosition, turned } from './position.js';
import { printSignature, printType } from './print.js';
import { type Calling, SignaturePair } from './signatures.js';
import { erased, optionalPlace, parameterAt, shareArgument, widenedResult } from './trials.js';
import { flattened } from './kinds.js';

/** In the order in which the compiler tries them. */
export type Overloads = Pair<readonly ts.Signature[]>;

function erasedResult(side: ApiSide, signature: ts.Signature): ts.Type {
  return erased(side, signature, signature.getReturnType());
}

function returnsTypeParameter(signature: ts.Signature): boolean {
  return signature.typeParameters?.includes(signature.getReturnType()) ?? false;
}

function indexesBelow(count: number): number[] {
  return Array.from({ length: count }, (_, index) => index);
}

/** What the other overloads do to the calls of one old overload, though a new one, its successor, accepts them all. */
export class OverloadConflicts {
  readonly #overloads: Overloads;
  readonly #twins: readonly (ts.Signature | undefined)[];
  readonly #before: ts.Signature;
  readonly #earlier: readonly ts.Signature[];
  readonly #calling: Calling;
  readonly #position: TypePosition;
  readonly #sides: Pair<ApiSide>;

  /** `twins` has, for each old overload, the new one that takes the same calls. */
  constructor(
    overloads: Overloads,
    twins: readonly (ts.Signature | undefined)[],
    before: ts.Signature,
    calling: Calling,
    position: TypePosition,
  ) {
    this.#overloads = overloads;
    this.#twins = twins;
    this.#before = before;
    this.#earlier = overloads.before.slice(0, overloads.before.indexOf(before));
    this.#calling = calling;
    this.#position = position;
    this.#sides = position.comparison.sides;
  }

  /** A narrower overload in front changes the result of the calls that it takes, unless an old one took them. */
  inFront(after: ts.Signature, count: number): Notes {
    if (this.#position.loose) return FITS;
    const notes = this.#resultOfTaken(after, count, this.#earlier);
    if (fits(notes)) return FITS;
    const label = `calls that ${printSignature(this.#sides.after, after)} now takes`;
    return at({ kind: 'part', label }, notes);
  }

  /** An overload in front that refuses a call has still fixed the results of the functions in its arguments. */
  widened(successor: ts.Signature, count: number): Notes {
    if (this.#position.loose) return FITS;
    const inFront = this.#overloads.after.slice(0, this.#overloads.after.indexOf(successor));
    const ways = this.#before.typeParameters ? [true, false] : [true];
    const found = indexesBelow(count).flatMap((index) =>
      ways.flatMap((infers) => this.#widenedAt(inFront, index, count, infers)),
    );
    return found.slice(0, 1);
  }

  /** A new overload behind takes the calls whose arguments are subtypes of its parameters, and not of the successor's. */
  behind(successor: ts.Signature, counts: readonly number[]): Notes {
    if (this.#position.loose) return FITS;
    const others = this.#overloads.before.filter((before) => before !== this.#before);
    const later = this.#overloads.after.slice(this.#overloads.after.indexOf(successor) + 1);
    for (const after of later.filter((signature) => !this.#twins.includes(signature))) {
      for (const count of counts) {
        const [place] = indexesBelow(count).flatMap((index) => this.#lacking(successor, after, index, count));
        if (!place || fits(this.#resultOfTaken(after, count, others))) continue;
        const forms = (): Pair<string> =>
          onSides(this.#position, { before: this.#before, after }, printSignature);
        const call = { signature: this.#before, argumentCount: count, construct: this.#calling.construct };
        const notes = mismatch('overload-preferred', 'out', { forms, steps: [{ kind: 'call', call }] });
        const isImitated = place.isImitated || flattened(place.type).some(isClassInstance);
        return isImitated ? onlyFor('class-implementers', notes) : notes;
      }
    }
    return FITS;
  }

  #pair(after: ts.Signature, before: ts.Signature = this.#before): SignaturePair {
    return new SignaturePair({ before, after }, this.#calling, this.#position, true);
  }

  #stepTo(index: number, argumentCount: number): TypeStep {
    const call = { signature: this.#before, argumentCount, construct: this.#calling.construct };
    return { kind: 'parameter', name: parameterName(this.#before, index), index, call };
  }

  /** With `infers`, the call leaves its type arguments out. */
  #widenedAt(inFront: readonly ts.Signature[], index: number, count: number, infers: boolean): Notes {
    const { before: old, after: side } = this.#sides;
    // Arguments are checked until one fails, but type parameters are inferred from them all.
    const passed = ({ typeParameters }: ts.Signature): number => (infers && typeParameters ? 0 : index);
    const isTried = ({ typeParameters }: ts.Signature): boolean => infers || typeParameters !== undefined;
    const first = inFront.find((after) => isTried(after) && this.#pair(after).overlaps(count, passed(after)));
    const type = parameterAt(old, this.#before, index, count);
    const expected = first && parameterAt(side, first, index, count);
    if (!first || !type || !expected) return FITS;
    const wasReached = (before: ts.Signature, place: number): boolean =>
      this.#twins[place] === first ||
      (isTried(before) &&
        indexesBelow(passed(before)).every((other) =>
          shareArgument(old, [before, this.#before], other, count),
        ));
    const earlier = this.#earlier
      .filter(wasReached)
      .flatMap((before) => parameterAt(old, before, index, count) ?? []);
    const takesCalls = this.#pair(first).overlaps(count);
    const place = widenedResult({ side: old, type }, earlier, { side, type: expected }, takesCalls);
    if (!place) return FITS;
    const forms = (): Pair<string> => ({
      before: printType(old, place.type),
      after: printSignature(side, first),
    });
    const notes = mismatch('result-widened', 'in', {
      forms,
      steps: [this.#stepTo(index, count), ...place.steps],
    });
    return place.isImitated ? onlyFor('class-implementers', notes) : notes;
  }

  /** Where an argument that `after` takes as it is can lack an optional property that the successor declares. */
  #lacking(successor: ts.Signature, after: ts.Signature, index: number, count: number): TypeSlot[] {
    const { before: old, after: side } = this.#sides;
    const type = parameterAt(old, this.#before, index, count);
    const [inherited, wider] = [successor, after].map((signature) =>
      parameterAt(side, signature, index, count),
    );
    if (!type || !inherited || !wider || optionalPlace(side, wider) || !optionalPlace(side, inherited))
      return [];
    const position = { ...turned(this.#position), loose: true };
    const taken = after.typeParameters?.includes(wider)
      ? (wider.getConstraint() ?? side.checker.getUnknownType())
      : wider;
    return flattened(type)
      .filter((before) => fits(position.relate({ before, after: taken }, position)))
      .flatMap((member) => optionalPlace(old, member) ?? []);
  }

  /** Compares the results of the calls that `after` takes, and that none of these old overloads took. */
  #resultOfTaken(after: ts.Signature, count: number, takers: readonly ts.Signature[]): Notes {
    const pair = this.#pair(after);
    const tookThem = (before: ts.Signature): boolean =>
      this.#twins[this.#overloads.before.indexOf(before)] === after ||
      new SignaturePair({ before, after }, this.#calling, this.#position).covers(count);
    if (!pair.overlaps(count) || takers.some(tookThem)) return FITS;
    const isOpen = erasedResult(this.#sides.before, this.#before) !== this.#before.getReturnType();
    if (returnsTypeParameter(after) && !isOpen) {
      // A call that writes its type arguments chooses the result freely.
      const written = this.#before.typeParameters?.length ?? 0;
      const isChosen = written > 0 && written >= requiredCount(this.#sides.after, after.typeParameters ?? []);
      const chosen = new SignaturePair({ before: this.#before, after }, this.#calling, this.#position);
      return (isChosen ? chosen : pair).result(count);
    }
    return (this.#before.typeParameters ?? after.typeParameters) && this.#mayAgree(after, count)
      ? FITS
      : pair.result(count);
  }

  /** Type parameters follow arguments that are not known here, so they may stand for anything. */
  #mayAgree(after: ts.Signature, count: number): boolean {
    const sides = this.#sides;
    const results = onSides(this.#position, { before: this.#before, after }, erasedResult);
    const position = { ...this.#position, loose: true };
    if (!returnsTypeParameter(this.#before) || after.typeParameters)
      return fits(position.relate(results, position));
    // A function that gave back the type of an argument must still do so.
    const given = indexesBelow(count)
      .filter(
        (index) => parameterAt(sides.before, this.#before, index, count) === this.#before.getReturnType(),
      )
      .flatMap((index) => parameterAt(sides.after, after, index, count) ?? []);
    return (
      given.length === 0 || given.some((type) => sides.after.checker.isTypeAssignableTo(results.after, type))
    );
  }
}
