import { placeholderOrigin } from '../../checker/js/placeholders.js';
import { ts } from '../../syntax/ts.js';
import { mapPair, type Pair } from '../surface/side.js';
import { type Export, isNamespace, surfaceOf } from '../surface/surface.js';
import { firstDeclarationOf, isLibraryNode, isLibrarySymbol } from '../surface/symbols.js';
import { typeParametersOf } from './arguments.js';
import { binding, relateTypeParameterLists } from './generics.js';
import { isReadonly } from './member-traits.js';
import { at, BOTH_WAYS, FITS, mismatch, type MismatchKind, type Notes, use, within } from './note.js';
import { onSides, type Comparison } from './position.js';
import { rootPosition } from './relate.js';

const { SymbolFlags } = ts;

function meaningChange(before: Export, after: Export): MismatchKind | undefined {
  if (after.unreleased) return 'withdrawn';
  if (before.hasValue && !after.hasValue) return 'value-removed';
  if (before.hasType && !after.hasType) return 'type-removed';
  // An import brings in every meaning of a name, so a new one can collide with a consumer's own declaration.
  const gained = after.symbol.flags & ~before.symbol.flags;
  const gainsType = gained & SymbolFlags.Type && !before.hasType;
  const gainsValue = after.hasValue && before.hasType && !(before.symbol.flags & SymbolFlags.Value);
  if (!before.ambient && (gainsType || gainsValue)) return 'meaning-added';
  return before.symbol.flags & SymbolFlags.Interface && after.symbol.flags & SymbolFlags.TypeAlias
    ? 'interface-to-alias'
    : undefined;
}

function originOf({ symbol }: Export): string | undefined {
  const declaration = firstDeclarationOf(symbol);
  const origin = declaration && placeholderOrigin(declaration);
  return origin === undefined ? undefined : `${symbol.name.replace('$', '')} from '${origin}'`;
}

/** As after a file was moved, and before the re-export follows it. */
function leadsToNoFile({ symbol }: Export): boolean {
  const declaration = firstDeclarationOf(symbol);
  return (declaration && placeholderOrigin(declaration)?.startsWith('.')) ?? false;
}

/** Compares what one public name stands for on the two sides. */
export function compareExports(comparison: Comparison, before: Export, after: Export | undefined): Notes {
  const declarations = {
    before: firstDeclarationOf(before.symbol),
    after: firstDeclarationOf(after?.symbol),
  };
  if (!after || (leadsToNoFile(after) && originOf(before) === undefined))
    return within({ before: declarations.before }, mismatch('removed', 'out'));
  const origins = mapPair({ before, after }, originOf);
  if (origins.before !== origins.after) {
    const forms = (): Pair<string> =>
      mapPair(origins, (origin) => origin ?? 'a declaration that can be read');
    return within(declarations, mismatch('type', 'out', { forms }));
  }
  const symbols = { before: before.symbol, after: after.symbol };
  const change = meaningChange(before, after);
  const notes = change ? within(declarations, mismatch(change, 'out')) : FITS;
  if (origins.before !== undefined || !comparison.likeness.mayDiffer(symbols)) return notes;

  const isType = before.hasType && after.hasType;
  return [
    ...notes,
    ...(before.hasValue && after.hasValue ? use(symbols, 'value') : FITS),
    ...(isType
      ? [
          ...within(declarations, compareTypeParameters(comparison, symbols)),
          ...BOTH_WAYS.flatMap((flow) => use(symbols, flow)),
        ]
      : FITS),
    ...(before.symbol.flags & SymbolFlags.Namespace ? use(symbols, 'namespace') : FITS),
  ];
}

export function compareTypeParameters(comparison: Comparison, symbols: Pair<ts.Symbol>): Notes {
  const parameters = onSides({ comparison }, symbols, typeParametersOf);
  return relateTypeParameterLists(parameters, binding(rootPosition(comparison, 'out'), parameters));
}

/** The members of a namespace or module. Where it became an object, its values are compared as that object's. */
export function compareNamespaces(comparison: Comparison, symbols: Pair<ts.Symbol>): Notes {
  const { sides } = comparison;
  if (!isNamespace(symbols.before)) return FITS;
  // No importer can assign to the variable of a module.
  const isFile = symbols.before.declarations?.some(ts.isSourceFile);
  const successors = isNamespace(symbols.after) ? surfaceOf(sides.after, symbols.after) : undefined;
  const isOurs = ({ symbol }: Export): boolean =>
    !isLibrarySymbol(symbols.before) || (symbol.declarations?.some((node) => !isLibraryNode(node)) ?? false);
  return [...surfaceOf(sides.before, symbols.before).values()]
    .filter(
      (member) =>
        !member.unreleased &&
        (isOurs(member) || !comparison.correspondence.same(symbols.before, symbols.after)),
    )
    .filter((member) => successors !== undefined || member.hasType || !member.hasValue)
    .flatMap((member) => {
      const successor = successors?.get(member.name);
      const losesWrites =
        !isFile &&
        successor &&
        member.symbol.flags & SymbolFlags.Variable &&
        !isReadonly(member.symbol) &&
        isReadonly(successor.symbol);
      const notes = losesWrites
        ? within(
            { before: firstDeclarationOf(member.symbol), after: firstDeclarationOf(successor.symbol) },
            mismatch('made-readonly', 'out'),
          )
        : FITS;
      return at({ kind: 'member', name: member.name }, [
        ...notes,
        ...compareExports(comparison, member, successor),
      ]);
    });
}
