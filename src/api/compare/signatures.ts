import { instantiate } from '../../checker/internals/checker.js';
import { ts } from '../../syntax/ts.js';
import { mapPair, type Pair } from '../surface/side.js';
import {
  binding,
  declaredConstraint,
  relateTypeParameterLists,
  type TypeParameters,
  upperBoundOf,
} from './generics.js';
import { flattened } from './kinds.js';
import { capacityOf, relateTails, slotAt, type Slots } from './lists.js';
import {
  at,
  type Call,
  FITS,
  fits,
  guessed,
  mismatch,
  type MismatchKind,
  type Note,
  type Notes,
} from './note.js';
import { parameterName, parameterSlots } from './parameters.js';
import { onSides, bothWays, type TypePosition, roles, turned } from './position.js';
import { printSignature } from './print.js';

const { TypeFlags } = ts;

export type Signatures = Pair<ts.Signature>;

export interface Calling {
  readonly construct: boolean;
  /** The compiler lets an override or implementation keep a narrower parameter than its method now has. */
  readonly bivariant: boolean;
  /** Always called on its object, so `this` is never missing. */
  readonly method: boolean;
}

/** One signature of each side, with their type parameters lined up. */
export class SignaturePair {
  readonly #signatures: Signatures;
  readonly #calling: Calling;
  readonly #position: TypePosition;
  readonly #typeParameters: Pair<TypeParameters>;
  readonly #slots: Pair<Slots>;

  /** With `inferring`, the after side's type parameters are found from the arguments, and not by position. */
  constructor(signatures: Signatures, calling: Calling, position: TypePosition, inferring: boolean = false) {
    const typeParameters = mapPair(signatures, (signature) => signature.typeParameters ?? []);
    const infers =
      inferring ||
      (typeParameters.before.length === 0 && position.flow === 'out' && !position.comparison.exact);
    this.#signatures = signatures;
    this.#calling = calling;
    this.#typeParameters = infers ? { before: [], after: [] } : typeParameters;
    this.#position = binding(
      { ...position, writable: false },
      this.#typeParameters,
      infers ? typeParameters.after : [],
    );
    this.#slots = onSides(position, signatures, parameterSlots);
  }

  /** The argument counts that tell the calls of the before side apart. */
  get argumentCounts(): number[] {
    const { before, after } = this.#slots;
    const most = Math.min(capacityOf(before), Math.max(before.fixed.length, after.fixed.length) + 1);
    return Array.from(
      { length: Math.max(most - before.required, 0) + 1 },
      (_, extra) => before.required + extra,
    );
  }

  /** Whether the after side plainly takes more: another count of arguments, or an `any`, which fits both ways. */
  get takesMore(): boolean {
    const { before, after } = this.#slots;
    const gainsAny = before.fixed.some(
      ({ flags }, index) =>
        (after.fixed[index]?.flags ?? 0) & TypeFlags.Any && !(flags & (TypeFlags.Any | TypeFlags.Unknown)),
    );
    return gainsAny || after.required < before.required || capacityOf(after) > capacityOf(before);
  }

  /** Everything, for every count of arguments. */
  relate(): Notes {
    const counts = this.argumentCounts;
    const [fewest = 0, most = 0] = [counts[0], counts.at(-1)];
    const tooFew = this.#position.flow === 'out' ? this.#arity(fewest) : FITS;
    const arity = fits(tooFew) ? this.#arity(most) : tooFew;
    const list = this.#typeParameterList();
    // Types that are written in other type parameters differ for that reason alone.
    if (list.some((note) => note.is === 'mismatch' && note.kind === 'type-parameters'))
      return [...arity, ...list];
    const followsFromArity = (note: Note): boolean =>
      !fits(tooFew) && note.is === 'mismatch' && note.variant?.flags === TypeFlags.Undefined;
    return [
      ...arity,
      ...list,
      ...this.#parameters(most).filter((note) => !followsFromArity(note)),
      ...this.result(most),
    ];
  }

  /** Whether a call with this many arguments, written for the before side, is still accepted. */
  accepts(count: number): Notes {
    const arity = this.#arity(count);
    return fits(arity) ? [...this.#typeParameterList(), ...this.#parameters(count)] : arity;
  }

  /** Whether the before side accepted every call with this many arguments that the after side accepts. */
  covers(count: number): boolean {
    const { before } = this.#slots;
    if (count < before.required || count > capacityOf(before)) return false;
    const position = { ...turned(this.#position, 'out'), loose: true };
    return Array.from({ length: count }).every((_, index) => {
      const { before: old, after } = mapPair(this.#slots, (slots) => slotAt(slots, index));
      return old && after && fits(position.relate({ before: old, after }, position));
    });
  }

  /** Whether the after side takes some of the calls with this many arguments, judged by the first few of them. */
  overlaps(count: number, judged: number = count): boolean {
    if (!fits(this.#arity(count))) return false;
    const position = { ...this.#position, loose: true };
    return Array.from({ length: judged }).every((_, index) => {
      const { before: declared, after } = mapPair(this.#slots, (slots) => slotAt(slots, index));
      if (!declared || !after) return false;
      const before = this.#widest(declared);
      // Callers write `undefined` only for a parameter that they cannot leave out.
      const isRequired = index < this.#slots.before.required;
      const present = (type: ts.Type): readonly ts.Type[] =>
        flattened(type).filter(({ flags }) => isRequired || !(flags & TypeFlags.Undefined));
      return (
        present(before).some((member) =>
          fits(position.relate({ before: member, after }, turned(position, 'in'))),
        ) ||
        present(after).some((member) =>
          fits(position.relate({ before, after: member }, turned(position, 'out'))),
        )
      );
    });
  }

  result(count: number): Notes {
    const position = this.#position;
    const results = mapPair(this.#signatures, (signature) => signature.getReturnType());
    const guards = onSides(position, this.#signatures, ({ checker }, signature) =>
      checker.getTypePredicateOfSignature(signature),
    );
    const step = { kind: 'result', call: this.#call(count) } as const;
    const wanted = guards[roles(position).target];
    if (wanted) {
      const { before, after } = guards;
      const isSameKind =
        before &&
        after &&
        before.kind === after.kind &&
        before.parameterIndex === after.parameterIndex &&
        !before.type === !after.type;
      const narrowing =
        before?.type && after?.type
          ? bothWays({ before: before.type, after: after.type }, { ...position, loose: true })
          : FITS;
      return isSameKind && fits(narrowing)
        ? at({ kind: 'part', label: 'type guard' }, guessed(narrowing))
        : this.#whole('guard-changed', count);
    }
    // Whatever a consumer's function returns will do where the result is ignored.
    const isIgnored =
      position.flow === 'in' && results.after.flags & TypeFlags.Void && !position.comparison.exact;
    return isIgnored ? FITS : at(step, position.relate(this.#erased(results), position));
  }

  /** All that a parameter of the before side can be given. */
  #widest(type: ts.Type): ts.Type {
    const { checker } = this.#position.comparison.sides.before;
    const isOwn = this.#signatures.before.typeParameters?.includes(type);
    return isOwn ? (checker.getBaseConstraintOfType(type) ?? checker.getUnknownType()) : type;
  }

  #call(argumentCount: number): Call {
    return { signature: this.#signatures.before, argumentCount, construct: this.#calling.construct };
  }

  #whole(kind: MismatchKind, count: number): Notes {
    const forms = (): Pair<string> => onSides(this.#position, this.#signatures, printSignature);
    return at({ kind: 'call', call: this.#call(count) }, mismatch(kind, this.#position.flow, { forms }));
  }

  #arity(count: number): Notes {
    const { before, after } = this.#slots;
    const { flow, loose } = this.#position;
    if (flow === 'out' && count < after.required && !before.tail)
      return this.#whole('parameter-added', count);
    if (flow === 'out' && before.tail && before.fixed.length < after.required)
      return this.#whole('parameter-added', count);
    // For assignability alone, a function may ignore arguments.
    const limit = flow === 'in' && loose ? before.required : count;
    return limit > capacityOf(after) && !(loose && flow === 'out')
      ? this.#whole('parameter-removed', count)
      : FITS;
  }

  #typeParameterList(): Notes {
    const { before, after } = this.#typeParameters;
    if (before.length === 0 || this.#position.loose) return FITS;
    const call = { kind: 'call', call: this.#call(this.#slots.before.required) } as const;
    if (this.#position.flow === 'out')
      return at(call, relateTypeParameterLists(this.#typeParameters, this.#position));
    // An implementation that was written for the old constraints must cope with the new.
    const constraints = after.slice(0, before.length).flatMap((parameter, index) => {
      const types = onSides(
        this.#position,
        { before: before[index] ?? parameter, after: parameter },
        upperBoundOf,
      );
      return at(
        { kind: 'part', label: `constraint of ${parameter.symbol.name}` },
        this.#position.relate(types, { ...turned(this.#position), loose: true }),
      );
    });
    return this.#calling.bivariant ? FITS : constraints;
  }

  /** A type parameter that the before side lacks stands for its default, as it does for calls that name the others. */
  #erased(types: Pair<ts.Type>): Pair<ts.Type> {
    const { before, after } = this.#typeParameters;
    const added = before.length > 0 ? after.slice(before.length) : [];
    const { checker } = this.#position.comparison.sides.after;
    const defaults = added.map((parameter) => checker.getDefaultFromTypeParameter(parameter) ?? parameter);
    return { before: types.before, after: instantiate(checker, types.after, added, defaults) };
  }

  #parameters(count: number): Notes {
    const position = turned(this.#position);
    const call = this.#call(count);
    const relateEither = (types: Pair<ts.Type>): Notes => {
      const notes = position.relate(this.#erased(types), position);
      const reversed =
        this.#calling.bivariant && !fits(notes)
          ? position.relate(this.#erased(types), this.#position)
          : notes;
      return fits(reversed) ? reversed : notes;
    };
    const named = Array.from({ length: count }, (_, index) => {
      const { before, after } = mapPair(this.#slots, (slots) => slotAt(slots, index));
      const name = parameterName(this.#signatures.before, index);
      return before && after
        ? at({ kind: 'parameter', name, index, call }, relateEither({ before, after }))
        : FITS;
    });
    return [...this.#receiver(count), ...named.flat(), ...this.#tails(count)];
  }

  #tails(count: number): Notes {
    const { before, after } = this.#slots;
    if (!before.tail && !after.tail) return FITS;
    const position = turned(this.#position);
    const step = { kind: 'part', label: 'rest parameter' } as const;
    const spread = after.tail?.length === 1 ? after.tail[0]?.type : undefined;
    if (spread?.isTypeParameter() && position.scope.inferred.has(spread.symbol)) {
      const element = declaredConstraint(position.comparison.sides.after, spread)?.getNumberIndexType();
      const given = [...before.fixed.slice(after.fixed.length), ...(before.rest ? [before.rest] : [])];
      return element
        ? at(
            step,
            given.flatMap((type) => position.relate({ before: type, after: element }, position)),
          )
        : FITS;
    }
    if (position.flow === 'out' && capacityOf(before) <= after.fixed.length) return FITS;
    const notes = relateTails(this.#slots, position);
    return notes ? at(step, notes) : this.#whole('type', count);
  }

  #receiver(count: number): Notes {
    const { before, after } = onSides(
      this.#position,
      this.#signatures,
      ({ checker }, { thisParameter }) => thisParameter && checker.getTypeOfSymbol(thisParameter),
    );
    const isFree = (type: ts.Type | undefined): boolean =>
      !type || (type.flags & (TypeFlags.Void | TypeFlags.Any | TypeFlags.Unknown)) !== 0;
    const { source, target } = roles(this.#position);
    const receivers = { before, after };
    if (isFree(receivers[source])) return FITS;
    if (before && after)
      return at(
        { kind: 'part', label: 'this' },
        this.#position.relate({ before, after }, turned(this.#position)),
      );
    return this.#calling.method && !receivers[target] ? FITS : this.#whole('this-added', count);
  }
}
