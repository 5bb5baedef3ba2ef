import { hasRestParameter, requiredArgumentCount } from '../../checker/internals/checker.js';
import { ts } from '../../syntax/ts.js';
import type { ApiSide } from '../surface/side.js';
import { type Slots, slotsOf } from './lists.js';

const { TypeFlags } = ts;

export function parameterSlots(side: ApiSide, signature: ts.Signature): Slots {
  const { checker } = side;
  const { parameters } = signature;
  const hasRest = hasRestParameter(signature);
  const named = hasRest ? parameters.slice(0, -1) : parameters;
  let required = requiredArgumentCount(signature);
  const fixed = named.map((parameter, index) => {
    const type = checker.getTypeOfSymbol(parameter);
    return index < required ? type : checker.getNullableType(type, TypeFlags.Undefined);
  });
  const takesVoid = (type: ts.Type | undefined): boolean =>
    type?.isUnion() ? type.types.some(takesVoid) : type?.flags === TypeFlags.Void;
  while (required > 0 && takesVoid(fixed[required - 1])) required--;
  const last = parameters.at(-1);
  if (!hasRest || !last) return { fixed, required };

  const type = checker.getTypeOfSymbol(last);
  const spread: Slots =
    type.flags & (TypeFlags.Any | TypeFlags.Never)
      ? { fixed: [], required: 0, rest: type }
      : (slotsOf(side, type) ?? {
          fixed: [],
          required: 0,
          tail: [{ type, flags: ts.ElementFlags.Variadic }],
        });
  return {
    ...spread,
    fixed: [...fixed, ...spread.fixed],
    required: spread.required > 0 ? fixed.length + spread.required : required,
  };
}

export function parameterName(signature: ts.Signature, index: number): string {
  const name = (signature.parameters[index] ?? signature.parameters.at(-1))?.name;
  return name === undefined || /^__\d/.test(name) ? `parameter ${index + 1}` : name;
}
