import { instantiate } from '../../checker/internals/checker.js';
import type { ts } from '../../syntax/ts.js';
import { mapPair, type Pair, type ApiSide } from '../surface/side.js';
import { symbolNameOf } from '../surface/symbols.js';
import { at, BOTH_WAYS, flipped, guessed, type Notes } from './note.js';
import { type TypePosition, turned } from './position.js';
import { varianceOf } from './variance.js';

export function typeParametersOf({ checker }: ApiSide, symbol: ts.Symbol): readonly ts.TypeParameter[] {
  return checker.getLocalTypeParametersOfClassOrInterfaceOrTypeAlias(symbol) ?? [];
}

/** Whether the arguments from `count` on only repeat their parameters' defaults. */
function areDefaults(side: ApiSide, symbol: ts.Symbol, given: readonly ts.Type[], count: number): boolean {
  const parameters = typeParametersOf(side, symbol);
  return given.slice(count).every((argument, offset) => {
    const parameter = parameters[count + offset];
    const fallback = parameter && side.checker.getDefaultFromTypeParameter(parameter);
    return fallback !== undefined && instantiate(side.checker, fallback, parameters, given) === argument;
  });
}

/** Compares the arguments of two uses of one generic type. Undefined if they cannot be lined up. */
export function relateTypeArguments(
  symbols: Pair<ts.Symbol>,
  given: Pair<readonly ts.Type[]>,
  position: TypePosition,
  demand: 'equal' | 'variance',
): Notes | undefined {
  const { sides } = position.comparison;
  const count = Math.min(given.before.length, given.after.length);
  const aligned = mapPair(
    given,
    (list, side) => list.length === count || areDefaults(sides[side], symbols[side], list, count),
  );
  if (!aligned.before || !aligned.after) return undefined;

  return given.before.slice(0, count).flatMap((before, index) => {
    const types = { before, after: given.after[index] ?? before };
    const variances = demand === 'equal' ? BOTH_WAYS : varianceOf(sides.before, symbols.before, index);
    const notes = variances.flatMap((variance) => {
      const flow = variance === 'out' ? position.flow : flipped(position.flow);
      const found = position.relate(types, turned(position, flow));
      const isShown = (): boolean => varianceOf(sides.before, symbols.before, index, true).includes(variance);
      return found.length > 0 && flow === 'in' && position.flow === 'out' && !isShown()
        ? guessed(found)
        : found;
    });
    return at({ kind: 'argument', index, of: symbolNameOf(symbols.before) }, notes);
  });
}
