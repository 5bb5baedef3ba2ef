import { ts } from '../../../compiler/ts.js';
import { mapPair } from '../api/side.js';
import { declarationOf, isTopLevel } from '../api/symbols.js';
import { relateTypeArguments } from './arguments.js';
import { fits, type Notes } from './note.js';
import { type Position, type Types, useIfReached } from './position.js';

/** Two uses of one alias need no look inside it, unless their arguments can make it come out differently. */
export function relateAliases(types: Types, position: Position): Notes | undefined {
  const { before, after } = mapPair(types, ({ aliasSymbol }) => aliasSymbol);
  const declaration = declarationOf(before);
  const { comparison } = position;
  if (!before || !after || !declaration || !isTopLevel(declaration) || isBeingDefined(types, position))
    return undefined;
  if (!comparison.correspondence.same(before, after)) return undefined;

  const symbols = { before, after };
  const argumentNotes = relateTypeArguments(
    symbols,
    mapPair(types, (type) => type.aliasTypeArguments ?? []),
    position,
    'equal',
  );
  if (!argumentNotes || !fits(argumentNotes)) return undefined;
  // `Required<T>` breaks when `T` gains an optional property, which is no break of `T`.
  if (argumentNotes.length > 0 && !(types.before.flags & ts.TypeFlags.Instantiable)) return undefined;
  const variant =
    argumentNotes.length > 0
      ? relateTypeArguments(
          symbols,
          mapPair(types, (type) => type.aliasTypeArguments ?? []),
          position,
          'variance',
        )
      : [];
  return [...useIfReached(comparison, symbols, position.flow), ...(variant ?? [])];
}

function isBeingDefined(types: Types, { defining }: Position): boolean {
  return defining?.before === types.before && defining.after === types.after;
}
