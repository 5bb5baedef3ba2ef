import { instantiate } from '../../checker/internals/checker.js';
import { ts } from '../../syntax/ts.js';
import { mapPair, type Pair, type ApiSide } from '../surface/side.js';
import { isNamespace, publicNamesIn } from '../surface/surface.js';
import {
  firstDeclarationOf,
  isLibraryNode,
  isLibrarySymbol,
  isSealed,
  NAMED_TYPE,
} from '../surface/symbols.js';
import { typeParametersOf } from './arguments.js';
import { isClass, relateImplementers, relateProtected } from './classes.js';
import { relateEnums } from './enums.js';
import { compareNamespaces } from './exports.js';
import { binding } from './generics.js';
import { relateInterfaces } from './interfaces.js';
import { hasSecretKey, isNominal } from './member-traits.js';
import { relateStructure } from './members.js';
import { type Aspect, FITS, type Flow, type Notes, use, within } from './note.js';
import { onSides, type Comparison, type TypePosition, type Types } from './position.js';
import { differOnlyInValue } from './properties.js';
import { rootPosition } from './relate.js';

const { SymbolFlags } = ts;

type Symbols = Pair<ts.Symbol>;

/** Compares one aspect of a declaration, up to the other named declarations that it uses. */
export function compareDeclarations(comparison: Comparison, symbols: Symbols, aspect: Aspect): Notes {
  const isType = aspect === 'in' || aspect === 'out';
  const declarations = mapPair(
    symbols,
    (symbol) => (isType ? symbol.declarations?.find(declaresType) : undefined) ?? firstDeclarationOf(symbol),
  );
  if (aspect === 'namespace') return within(declarations, compareNamespaces(comparison, symbols));
  return within(
    declarations,
    isType ? compareTypes(comparison, symbols, aspect) : compareValues(comparison, symbols),
  );
}

function declaresType(node: ts.Node): boolean {
  return ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node) || ts.isClassLike(node);
}

function areBoth(symbols: Symbols, flags: ts.SymbolFlags): boolean {
  return (symbols.before.flags & flags) !== 0 && (symbols.after.flags & flags) !== 0;
}

function compareValues(comparison: Comparison, symbols: Symbols): Notes {
  const types = onSides({ comparison }, symbols, ({ checker }, symbol) => checker.getTypeOfSymbol(symbol));
  const position = { ...rootPosition(comparison, 'out'), writable: true, defining: types };
  const members =
    isNamespace(symbols.before) && isNamespace(symbols.after) ? use(symbols, 'namespace') : FITS;
  if (areBoth(symbols, SymbolFlags.Enum)) return [...relateEnums(symbols, true, position), ...members];
  if (differOnlyInValue(types, symbols)) return FITS;
  const isOwnObject = SymbolFlags.Class | SymbolFlags.Function | SymbolFlags.ValueModule;
  if (!areBoth(symbols, isOwnObject)) return position.relate(types, position);

  // The members of a namespace are exports in their own right.
  const isOwn = ({ flags }: ts.Symbol): boolean =>
    members.length === 0 || (flags & SymbolFlags.ClassMember) !== 0;
  const isModule =
    areBoth(symbols, SymbolFlags.ValueModule) &&
    !(symbols.before.flags & SymbolFlags.Value & ~SymbolFlags.ValueModule);
  return [
    ...(isModule ? FITS : relateStructure(types, position, { before: isOwn, after: isOwn })),
    ...(isClass(symbols.before) ? relateProtected(symbols.before, types, position) : FITS),
    ...members,
  ];
}

/** The declared type as its members see it, with `this` kept apart from the type itself. */
function insideOf({ checker }: ApiSide, declared: ts.Type): ts.Type {
  const thisType = declared.isClassOrInterface() ? declared.thisType : undefined;
  return thisType ? checker.getApparentType(thisType) : declared;
}

/** New type parameters stand for their defaults, as they do in every use written before. */
function declaredTypes(comparison: Comparison, symbols: Symbols): Types {
  const { sides } = comparison;
  const { before, after } = mapPair(symbols, (symbol, side) =>
    insideOf(sides[side], sides[side].checker.getDeclaredTypeOfSymbol(symbol)),
  );
  const { checker } = sides.after;
  const added = typeParametersOf(sides.after, symbols.after).slice(
    typeParametersOf(sides.before, symbols.before).length,
  );
  const withDefaults = added.reduceRight((type, parameter) => {
    const fallback = checker.getDefaultFromTypeParameter(parameter);
    return fallback ? instantiate(checker, type, [parameter], [fallback]) : type;
  }, after);
  return { before, after: withDefaults };
}

/** Whether consumers can only pass on the values of this type that the library gave them. */
function isNeverBuilt({ sides }: Comparison, symbol: ts.Symbol, type: ts.Type): boolean {
  if (isSealed(symbol)) return true;
  return (
    !isClass(symbol) &&
    (type.flags & ts.TypeFlags.Object) !== 0 &&
    (isNominal(type) || hasSecretKey(sides.before, type))
  );
}

function compareTypes(comparison: Comparison, symbols: Symbols, flow: Flow): Notes {
  const { sides } = comparison;
  if (areBoth(symbols, SymbolFlags.Enum)) return relateEnums(symbols, false, rootPosition(comparison, flow));
  if (!areBoth(symbols, NAMED_TYPE)) return FITS;
  const types = declaredTypes(comparison, symbols);
  const isSameLibrary =
    isLibrarySymbol(symbols.before) && comparison.correspondence.same(symbols.before, symbols.after);
  if (flow === 'in' && (isSameLibrary || isNeverBuilt(comparison, symbols.before, types.before))) return FITS;

  const parameters = onSides({ comparison }, symbols, typeParametersOf);
  const writable = flow === 'out' && publicNamesIn(sides.before).has(symbols.before);
  const position: TypePosition = {
    ...binding(rootPosition(comparison, flow), parameters),
    writable,
    defining: types,
  };
  if (!areBoth(symbols, SymbolFlags.Class | SymbolFlags.Interface)) return position.relate(types, position);
  if (isSameLibrary)
    return relateStructure(types, position, { before: isAddedByProject, after: isAddedByProject });
  if (!isClass(symbols.before)) return relateInterfaces(symbols, types, position);
  if (flow === 'in') return relateImplementers(symbols.before, types, position);
  return [...relateStructure(types, position), ...relateProtected(symbols.before, types, position)];
}

function isAddedByProject(member: ts.Symbol): boolean {
  return member.declarations?.some((node) => !isLibraryNode(node)) ?? false;
}
