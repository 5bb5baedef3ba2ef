import { hidden, partOf } from '../../checker/internals/checker.js';
import type { Impact } from '../../project/impact.js';
import { isReference } from '../../syntax/nodes.js';
import { pathOf } from '../../syntax/parse.js';
import { isName, spellingOf } from '../../syntax/spelling.js';
import { ts } from '../../syntax/ts.js';
import type { Correspondence } from './correspondence.js';
import { type ApiSide, mapPair, type Pair, perPair, zipPair } from './side.js';
import { isTopLevel, resolveAlias } from './symbols.js';

const { SymbolFlags, TypeFlags } = ts;

/** The arguments of a recursive type can go on for ever. */
const MOST_DEPTH = 8;

type Symbols = Pair<ts.Symbol>;
type Types = Pair<ts.Type>;

/** What a piece of code takes from outside itself. */
interface Mentions {
  readonly symbols: Symbols[];
  /** Type parameters, and `this`. */
  readonly parameters: Pair<ts.TypeNode>[];
}

/** A pair of declarations, and whether it or anything that it leads to is written differently. */
interface Link {
  readonly symbols: Symbols;
  readonly users: Link[];
  differs?: boolean;
}

function isSamePlace({ before, after }: Pair<ts.Node>): boolean {
  const nameOf = (node: ts.Node): string | undefined => (node as ts.NamedDeclaration).name?.getText();
  return before === after || (pathOf(before) === pathOf(after) && nameOf(before) === nameOf(after));
}

/** In a dotted name, a member comes with what precedes it, and a namespace only leads to what follows. */
function isPassedOver(name: ts.Identifier, { flags }: ts.Symbol): boolean {
  if (flags & (SymbolFlags.ClassMember | SymbolFlags.EnumMember)) return !isReference(name);
  const { parent } = name;
  const whole = ts.isQualifiedName(parent) && parent.right === name ? parent : name;
  return !(flags & ~SymbolFlags.Module) && ts.isQualifiedName(whole.parent) && whole.parent.left === whole;
}

/** The nodes that say all about a type, but for its type parameters. */
function sourcesOf({ checker }: ApiSide, type: ts.Type): readonly ts.Node[] {
  if (type.flags & TypeFlags.Conditional) return [(type as ts.ConditionalType).root.node];
  const declarations = type.symbol?.declarations ?? [];
  const [first] = declarations;
  if (!first || !(type.symbol.flags & (SymbolFlags.TypeLiteral | SymbolFlags.Method))) return [];
  const declared = ts.isTypeNode(first)
    ? checker.getTypeFromTypeNode(first)
    : checker.getTypeOfSymbol(type.symbol).getNonNullableType();
  return declared === (hidden(type).target ?? type) ? declarations : [];
}

/** The types that a type is put together from, where it has no declaration of its own. */
function operandsOf(type: ts.Type): readonly ts.Type[] {
  if (type.isUnionOrIntersection()) return type.types;
  if (type.isIndexType()) return [type.type];
  const { objectType, indexType } = type as ts.IndexedAccessType;
  const { baseType, constraint } = type as ts.SubstitutionType;
  if (type.flags & TypeFlags.IndexedAccess) return [objectType, indexType];
  return type.flags & TypeFlags.Substitution ? [baseType, constraint] : [];
}

/**
 * Finds what needs no comparison, as it is written in the same words on both sides, and so is all that those words
 * refer to. It may miss a likeness, and never claims a false one.
 */
export class Likeness {
  readonly #sides: Pair<ApiSide>;
  readonly #correspondence: Correspondence;
  readonly #impact: Impact;
  readonly #links = perPair<ts.Symbol, Link>();
  readonly #types = perPair<ts.Type, readonly Types[] | undefined>();
  readonly #mentions = perPair<ts.Node, Mentions | undefined>();

  constructor(sides: Pair<ApiSide>, correspondence: Correspondence, impact: Impact) {
    this.#sides = sides;
    this.#correspondence = correspondence;
    this.#impact = impact;
  }

  /** Whether two declarations can have different types. */
  mayDiffer(symbols: Symbols): boolean {
    const start = this.#linkOf(symbols);
    const open = new Set(start.differs === undefined ? [start] : []);
    const differing = new Set<Link>();
    for (const link of open) {
      const used = this.#usedBy(link.symbols)?.map((pair) => this.#linkOf(pair));
      if (!used || used.some(({ differs }) => differs)) differing.add(link);
      for (const next of differing.has(link) ? [] : (used ?? [])) {
        next.users.push(link);
        if (next.differs === undefined) open.add(next);
      }
    }
    for (const link of differing) for (const user of link.users) differing.add(user);
    for (const link of open) link.differs = differing.has(link);
    return start.differs === true;
  }

  /** The type parameters that must continue each other for two types to be the same. Undefined if that is not enough. */
  conditionsOf(types: Types, depth: number = 0): readonly Types[] | undefined {
    const { before, after } = types;
    if (before.flags !== after.flags || depth > MOST_DEPTH) return undefined;
    if (before.flags & TypeFlags.TypeParameter) return [types];
    const [name, value] = [hidden(before).intrinsicName, (before as ts.LiteralType).value];
    if (name !== undefined) return name !== 'error' && name === hidden(after).intrinsicName ? [] : undefined;
    if (value !== undefined)
      return !before.symbol && value === (after as ts.LiteralType).value ? [] : undefined;
    return this.#types(types, () => {
      const conditions = new Set<Types>();
      const parts = this.#partsOf(types);
      for (const part of parts ?? []) {
        const inner = this.conditionsOf(part, depth + 1);
        if (!inner) return undefined;
        for (const condition of inner) conditions.add(condition);
      }
      return parts && [...conditions];
    });
  }

  /** Undefined unless the two types are built from their parts in the same way. */
  #partsOf(types: Types): Types[] | undefined {
    const sides = this.#sides;
    const names = mapPair(types, (type, side) => {
      if (type.aliasSymbol) return { symbol: type.aliasSymbol, given: type.aliasTypeArguments ?? [] };
      const isGeneric = (type as ts.ObjectType).objectFlags & ts.ObjectFlags.Reference;
      const isInstance = type.flags & TypeFlags.Object && (isGeneric || type.isClassOrInterface());
      const given = isInstance && isGeneric ? sides[side].checker.getTypeArguments(type as never) : [];
      return { symbol: isInstance ? type.symbol : undefined, given };
    });
    const { before, after } = mapPair(names, ({ symbol }) => symbol);
    if (before || after)
      return before?.declarations?.every(isTopLevel) && after && !this.mayDiffer({ before, after })
        ? zipPair(mapPair(names, ({ given }) => given))
        : undefined;
    const operands = zipPair(mapPair(types, operandsOf));
    if (operands?.length) return operands;
    const sources = zipPair(mapPair(types, (type, side) => sourcesOf(sides[side], type)));
    const mentions = sources?.length ? this.#mentionsIn(sources) : undefined;
    return !mentions || mentions.symbols.some((symbols) => this.mayDiffer(symbols))
      ? undefined
      : mentions.parameters.map((nodes) =>
          mapPair(nodes, (node, side) => partOf(sides[side].checker, types[side], node)),
        );
  }

  #linkOf(symbols: Symbols): Link {
    return this.#links(symbols, () => ({ symbols, users: [] }));
  }

  /** The declarations that decide whether these two are alike. Undefined if they are not, whatever those are. */
  #usedBy(symbols: Symbols): readonly Symbols[] | undefined {
    const declarations = zipPair(mapPair(symbols, (symbol) => symbol.declarations ?? []));
    if (!declarations) return undefined;
    const isUntouched = (nodes: Pair<ts.Node>): boolean =>
      isSamePlace(nodes) && !this.#impact.reaches(nodes.before) && !this.#impact.reaches(nodes.after);
    if (declarations.every(isUntouched)) return [];
    const standsAlone = ({ before: node }: Pair<ts.Node>): boolean =>
      (ts.isDeclarationStatement(node) || ts.isVariableDeclaration(node)) && isTopLevel(node);
    // An assignment elsewhere can give a function a property.
    const isAssignedTo = ({ exports }: ts.Symbol): boolean =>
      [...(exports?.values() ?? [])].some(({ flags }) => flags & SymbolFlags.Assignment);
    const isComparable =
      declarations.every(standsAlone) &&
      !Object.values(symbols).some(isAssignedTo) &&
      this.#correspondence.same(symbols.before, symbols.after);
    return isComparable ? this.#mentionsIn(declarations)?.symbols : undefined;
  }

  /** Undefined unless each pair is spelled alike. */
  #mentionsIn(pairs: readonly Pair<ts.Node>[]): Mentions | undefined {
    const all = pairs.map((roots) => this.#mentions(roots, () => this.#findMentions(roots)));
    if (!all.every((mentions) => mentions !== undefined)) return undefined;
    return {
      symbols: all.flatMap(({ symbols }) => symbols),
      parameters: all.flatMap(({ parameters }) => parameters),
    };
  }

  #findMentions(roots: Pair<ts.Node>): Mentions | undefined {
    const { before, after } = mapPair(roots, spellingOf);
    if (before.isInferred || before.text !== after.text) return undefined;
    const mentions: Mentions = { symbols: [], parameters: [] };
    for (const nodes of zipPair({ before: before.nodes, after: after.nodes }) ?? []) {
      const node = nodes.before;
      if (ts.isThisTypeNode(node)) mentions.parameters.push(nodes as Pair<ts.ThisTypeNode>);
      if (ts.isImportTypeNode(node) && !node.qualifier) return undefined;
      if (!isName(node)) continue;
      const { before: old, after: now } = mapPair(nodes, (name, side) => {
        const { checker } = this.#sides[side];
        const symbol = checker.getSymbolAtLocation(name);
        return symbol && resolveAlias(checker, symbol);
      });
      const declaration = old?.declarations?.[0];
      if (!old || !now || !declaration || old.flags !== now.flags) return undefined;
      if (isPassedOver(node, old) || ts.findAncestor(declaration.parent, (outer) => outer === roots.before))
        continue;
      if (old.flags & SymbolFlags.TypeParameter)
        mentions.parameters.push(mapPair(nodes, ({ parent }) => parent as ts.TypeNode));
      else if (isTopLevel(declaration)) mentions.symbols.push({ before: old, after: now });
      else return undefined;
    }
    return mentions;
  }
}
