import { ts } from '../../syntax/ts.js';
import { mapPair, type Pair } from '../surface/side.js';
import { isLibrarySymbol } from '../surface/symbols.js';
import { at, FITS, mismatch, type Notes, within } from './note.js';
import { assign, type TypePosition, type Types } from './position.js';
import { differs, printType } from './print.js';

type Indexes = ReadonlyMap<string, ts.IndexInfo>;

function covering(indexes: Indexes, key: string): ts.IndexInfo | undefined {
  return indexes.get(key) ?? (key === 'symbol' ? undefined : indexes.get('string'));
}

/** Compares index signatures. With `pooled`, that of a string or array among the parts was compared with that part. */
export function relateIndexes(types: Types, position: TypePosition, pooled: boolean): Notes {
  const { sides } = position.comparison;
  const indexes = mapPair(types, (type, side): Indexes => {
    const infos = sides[side].checker.getIndexInfosOfType(type).filter((info) => !isFromComputedMember(info));
    const own = infos.filter(
      ({ keyType }) => !(pooled && keyType.flags & ts.TypeFlags.Number && type.getProperty('length')),
    );
    return new Map(own.map((info) => [printType(sides[side], info.keyType), info]));
  });
  const takesAnything = types.after.getProperties().length + indexes.after.size === 0;
  const kept = [...indexes.before].flatMap(([key, before]) => {
    const after = covering(indexes.after, key);
    // `Record<string, never>` says that there are no members, so nobody gave or read one.
    const isEmpty = (before.type.flags & (ts.TypeFlags.Never | ts.TypeFlags.Undefined)) !== 0;
    const isMissed = !isEmpty && (position.flow === 'out' || !(position.loose || takesAnything));
    const notes = after
      ? relateIndex({ before, after }, position)
      : mismatch('removed', position.flow).filter(() => isMissed);
    return within(
      { before: before.declaration, after: after?.declaration },
      at({ kind: 'index', key }, notes),
    );
  });
  const added = [...indexes.after].filter(
    ([key]) => position.flow === 'in' && !covering(indexes.before, key),
  );
  return [...kept, ...added.flatMap(([, info]) => relateNewIndex(info, types, position))];
}

function relateIndex({ before, after }: Pair<ts.IndexInfo>, position: TypePosition): Notes {
  const losesWrites = after.isReadonly && !before.isReadonly && position.flow === 'out' && !position.loose;
  const values = position.relate(
    { before: before.type, after: after.type },
    { ...position, writable: false },
  );
  return losesWrites ? [...mismatch('made-readonly', 'out'), ...values] : values;
}

/** What consumers supplied must suit an index signature that is new. */
function relateNewIndex(info: ts.IndexInfo, types: Types, position: TypePosition): Notes {
  const { checker } = position.comparison.sides.before;
  const { before } = types;
  if (info.type.flags & ts.TypeFlags.Any && info.keyType.flags & ts.TypeFlags.String) return FITS;
  // Only a literal type has an index signature without declaring it.
  const isOpen =
    before.getProperties().length === 0 ||
    isLibrarySymbol(before.symbol) ||
    (before.symbol?.flags ?? 0) & ts.SymbolFlags.Class;
  if (isOpen && position.defining?.before !== before && !before.getNumberIndexType())
    return differs(types, position);
  if (!position.loose || !(info.keyType.flags & ts.TypeFlags.String)) return FITS;
  return before
    .getProperties()
    .flatMap((member) => assign(checker.getTypeOfSymbol(member), info.type, position));
}

/** The compiler sums up a class's members under a computed name, such as `[observable]()`, in an index signature. */
function isFromComputedMember({ components }: ts.IndexInfo): boolean {
  return components?.some(({ parent }) => ts.isClassLike(parent)) ?? false;
}
