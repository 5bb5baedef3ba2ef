import type { ts } from '../../syntax/ts.js';
import { isSpelledAlike } from '../../syntax/spelling.js';
import { OverloadConflicts, type Overloads } from './overload-conflicts.js';
import { at, FITS, fits, mismatch, type Notes, within } from './note.js';
import { type TypePosition, turned } from './position.js';
import { printSignature } from './print.js';
import { type Calling, SignaturePair, type Signatures } from './signatures.js';

export function startingAt<Item>(items: readonly Item[], index: number): Set<Item> {
  return new Set([...items.slice(index, index + 1), ...items]);
}

/** Each call that an old overload took goes to the first new one that accepts it, whose result must do. */
export class OverloadResolution {
  readonly #overloads: Overloads;
  readonly #calling: Calling;
  readonly #position: TypePosition;
  /** For each old overload, the new one that takes the same calls. */
  readonly #twins: (ts.Signature | undefined)[] = [];

  /** The overloads are in the order in which the compiler tries them. */
  constructor(overloads: Overloads, calling: Calling, position: TypePosition) {
    this.#overloads = overloads;
    this.#calling = calling;
    this.#position = position;
    for (const [index, before] of overloads.before.entries()) {
      const free = [...startingAt(overloads.after, index)].filter((after) => !this.#twins.includes(after));
      this.#twins.push(free.find((after) => this.#takeSameCalls({ before, after })));
    }
  }

  relate(): Notes {
    return this.#overloads.before.flatMap((before, index) => {
      const after = this.#twins[index]?.declaration;
      const isEdited = after && !isSpelledAlike(before.declaration, after);
      return within(isEdited ? { before: before.declaration, after } : {}, this.#relateOne(before, index));
    });
  }

  #pair(signatures: Signatures, inferring: boolean = false): SignaturePair {
    return new SignaturePair(signatures, this.#calling, this.#position, inferring);
  }

  #takeSameCalls(signatures: Signatures): boolean {
    if (signatures.after.parameters.length !== signatures.before.parameters.length) return false;
    const pair = this.#pair(signatures);
    const counts = pair.argumentCounts;
    const [fewest = 0, most = 0] = [counts[0], counts.at(-1)];
    if (pair.takesMore || !fits(pair.accepts(fewest)) || !fits(pair.accepts(most))) return false;
    const reversed = { ...turned(this.#position), loose: true };
    return fits(
      new SignaturePair(signatures, { ...this.#calling, bivariant: false }, reversed).accepts(most),
    );
  }

  #relateOne(before: ts.Signature, index: number): Notes {
    const twin = this.#twins[index];
    // An overload that came first before, too, takes no call away from this one.
    const settled = twin ? this.#twins.slice(0, index) : [];
    const rivals = this.#overloads.after.filter((after) => !settled.includes(after));
    const conflicts = new OverloadConflicts(
      this.#overloads,
      this.#twins,
      before,
      this.#calling,
      this.#position,
    );
    if (twin && rivals[0] === twin) {
      const pair = this.#pair({ before, after: twin });
      const notes = pair.relate();
      return fits(notes) ? [...notes, ...conflicts.behind(twin, pair.argumentCounts)] : notes;
    }

    const counts = new Set(
      this.#overloads.after.flatMap((after) => this.#pair({ before, after }).argumentCounts),
    );
    const results: Notes[] = [];
    for (const count of counts) {
      const notes = this.#resolve(before, conflicts, rivals, count);
      if (!notes) return this.#whyLost(before, index, count);
      results.push(notes);
    }
    return results.find((notes) => !fits(notes)) ?? results.flat();
  }

  /** Undefined if no rival accepts all the calls with this many arguments. */
  #resolve(
    before: ts.Signature,
    conflicts: OverloadConflicts,
    rivals: readonly ts.Signature[],
    count: number,
  ): Notes | undefined {
    const diverted: Notes[] = [];
    for (const after of rivals) {
      const pair = this.#pair({ before, after });
      const accepted = pair.accepts(count);
      if (fits(accepted)) {
        const notes = [...diverted.flat(), ...accepted, ...pair.result(count)];
        return fits(notes)
          ? [...notes, ...conflicts.widened(after, count), ...conflicts.behind(after, [count])]
          : notes;
      }
      diverted.push(conflicts.inFront(after, count));
    }
    return undefined;
  }

  #whyLost(before: ts.Signature, index: number, argumentCount: number): Notes {
    const { after: candidates } = this.#overloads;
    // Only an overload that kept its place among unchanged ones is plainly this one, edited.
    const isOnlyEdit =
      this.#twins.length === candidates.length &&
      this.#twins.every((twin, place) => place === index || twin === candidates[place]);
    const successor = isOnlyEdit ? candidates[index] : undefined;
    const notes = successor ? this.#pair({ before, after: successor }).relate() : FITS;
    if (!fits(notes)) return notes;

    const takesInferred = (after: ts.Signature): boolean =>
      fits(this.#pair({ before, after }, true).accepts(argumentCount));
    const kind =
      before.typeParameters && candidates.some(takesInferred) ? 'type-arguments-refused' : 'overload-removed';
    const forms = (): { before: string } => ({
      before: printSignature(this.#position.comparison.sides.before, before),
    });
    const call = { signature: before, argumentCount, construct: this.#calling.construct };
    return at({ kind: 'call', call }, mismatch(kind, 'out', { forms }));
  }
}
