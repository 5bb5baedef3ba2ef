import { branchesOf, hasRestParameter, withRestType } from '../../checker/internals/checker.js';
import { ts } from '../../syntax/ts.js';
import type { ApiSide } from '../surface/side.js';
import { firstFit, fits, type Note, type Notes } from './note.js';
import { type TypePosition, roles } from './position.js';
import { type Calling, SignaturePair, type Signatures } from './signatures.js';

const { TypeFlags } = ts;

function restTypeOf({ checker }: ApiSide, signature: ts.Signature): ts.Type | undefined {
  const last = signature.parameters.at(-1);
  return last && hasRestParameter(signature) ? checker.getTypeOfSymbol(last) : undefined;
}

/** Where `undefined extends T` holds, `T | undefined` is no more than `T`. */
function followsFrom({ checkType, extendsType }: ts.ConditionalType, note: Note): boolean {
  if (note.is !== 'mismatch' || !note.variant || !note.types) return false;
  const holdsIt = (type: ts.Type): boolean => type.isUnion() && type.types.includes(extendsType);
  return (
    (checkType.flags & note.variant.flags & TypeFlags.Undefined) !== 0 &&
    Object.values(note.types).some(holdsIt)
  );
}

/** Undefined unless this side's rest parameter stands for several lists of parameters. */
function relateEachList(
  signatures: Signatures,
  key: keyof Signatures,
  calling: Calling,
  position: TypePosition,
): Notes | undefined {
  const side = position.comparison.sides[key];
  const rest = restTypeOf(side, signatures[key]);
  const attempt = (list: ts.Type): Notes =>
    relateSignatures(
      { ...signatures, [key]: withRestType(side.checker, signatures[key], list) },
      calling,
      position,
    );
  // The function that is called needs one list that fits, while its callers may have used any.
  if (rest?.isUnion())
    return key === roles(position).source ? firstFit(rest.types, attempt) : rest.types.flatMap(attempt);
  if (!rest || !(rest.flags & TypeFlags.Conditional)) return undefined;
  const conditional = rest as ts.ConditionalType;
  const [yes, no] = branchesOf(side.checker, conditional);
  return [...attempt(yes).filter((note) => !followsFrom(conditional, note)), ...attempt(no)];
}

/** Compares two lone signatures. A rest parameter that is a union or a conditional type is also tried list by list. */
export function relateSignatures(signatures: Signatures, calling: Calling, position: TypePosition): Notes {
  const whole = new SignaturePair(signatures, calling, position).relate();
  if (fits(whole) || position.comparison.exact) return whole;
  const { source, target } = roles(position);
  const byList =
    relateEachList(signatures, target, calling, position) ??
    relateEachList(signatures, source, calling, position);
  return byList && fits(byList) ? byList : whole;
}
