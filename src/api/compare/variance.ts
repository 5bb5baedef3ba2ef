import { hasModifier, isJavaScript, walk } from '../../syntax/nodes.js';
import { pathOf } from '../../syntax/parse.js';
import { isHiddenByAnnotation } from '../../syntax/shape.js';
import { ts } from '../../syntax/ts.js';
import { perObject, remember } from '../../support/memo.js';
import type { ApiSide } from '../surface/side.js';
import { resolveAlias } from '../surface/symbols.js';
import type { Flow } from './note.js';

/* Which ways a generic type passes its argument: as bits, so that ways add up with `|`. */
const OUT = 1;
const IN = 2;
const BOTH = OUT | IN;

function composed(outer: number, inner: number): number {
  const reversed = ((inner & OUT) << 1) | ((inner & IN) >> 1);
  return (outer & OUT ? inner : 0) | (outer & IN ? reversed : 0);
}

interface Slot {
  readonly symbol: ts.Symbol;
  readonly index: number;
}

/** One occurrence of a type parameter: its own way, and the generic types that it is an argument of. */
interface Occurrence {
  readonly ways: number;
  readonly through: readonly Slot[];
  /** Whether it only serves to compute another type, which may hold no value of its own type. */
  readonly isComputed?: boolean;
}

function isOpaque(parent: ts.Node, child: ts.Node): boolean {
  if (ts.isConditionalTypeNode(parent)) return child === parent.checkType || child === parent.extendsType;
  if (ts.isIndexedAccessTypeNode(parent)) return child === parent.indexType;
  return ts.isTypeOperatorNode(parent)
    ? parent.operator === ts.SyntaxKind.KeyOfKeyword
    : ts.isTypeParameterDeclaration(parent);
}

function isIgnored(parent: ts.Node, owner: ts.Node): boolean {
  if (
    parent.parent === owner &&
    (ts.isConstructorDeclaration(parent) || ts.isTypeParameterDeclaration(parent))
  )
    return true;
  return (
    hasModifier(parent, ts.SyntaxKind.PrivateKeyword) ||
    (ts.isClassElement(parent) && parent.name !== undefined && ts.isPrivateIdentifier(parent.name))
  );
}

function occurrenceAt({ checker }: ApiSide, reference: ts.Node, owner: ts.Node): Occurrence | undefined {
  let ways = OUT;
  let isComputed = false;
  const through: Slot[] = [];
  for (let child = reference, { parent } = child; parent !== owner; child = parent, parent = parent.parent) {
    if (ts.isParameter(parent) && ts.isParameterPropertyDeclaration(parent, parent.parent)) break;
    if (isIgnored(parent, owner)) return undefined;
    // As for the compiler, `push` does not make an array invariant.
    if (ts.isMethodSignature(parent) && pathOf(parent) === undefined && child !== parent.type)
      return undefined;
    isComputed ||= isOpaque(parent, child) || ts.isIndexedAccessTypeNode(parent);
    if (isOpaque(parent, child)) ways = BOTH;
    else if (ts.isParameter(parent)) ways = composed(IN, ways);
    else if (ts.isTypeReferenceNode(parent) || ts.isExpressionWithTypeArguments(parent)) {
      const name = checker.getSymbolAtLocation(
        ts.isTypeReferenceNode(parent) ? parent.typeName : parent.expression,
      );
      if (name)
        through.push({
          symbol: resolveAlias(checker, name),
          index: parent.typeArguments?.indexOf(child as ts.TypeNode) ?? 0,
        });
    }
  }
  return { ways, through, isComputed };
}

/** Whether a class has a member whose inferred type holds the parameter. */
function infersFrom({ checker }: ApiSide, owner: ts.Node, parameter: ts.TypeParameterDeclaration): boolean {
  return (
    ts.isClassLike(owner) &&
    owner.members.some((member) => {
      const isInferred =
        (ts.isPropertyDeclaration(member) || ts.isMethodDeclaration(member) || ts.isGetAccessor(member)) &&
        !member.type;
      if (!isInferred || isIgnored(member, owner)) return false;
      const type = checker.getTypeAtLocation(member);
      const inferred = ts.isMethodDeclaration(member)
        ? (type.getCallSignatures()[0]?.getReturnType() ?? type)
        : type;
      return checker.typeToString(inferred).split(/\W+/).includes(parameter.name.text);
    })
  );
}

function occurrencesOf(side: ApiSide, { symbol, index }: Slot): Occurrence[] {
  const owners = (symbol.declarations ?? []).filter(
    (node) => ts.getEffectiveTypeParameterDeclarations(node as ts.DeclarationWithTypeParameters)[index],
  );
  if (owners.length === 0 || owners.some(isJavaScript)) return [{ ways: BOTH, through: [] }];
  return owners.flatMap((owner) => {
    const parameter = ts.getEffectiveTypeParameterDeclarations(owner as ts.DeclarationWithTypeParameters)[
      index
    ] as ts.TypeParameterDeclaration;
    const stated =
      (hasModifier(parameter, ts.SyntaxKind.OutKeyword) ? OUT : 0) |
      (hasModifier(parameter, ts.SyntaxKind.InKeyword) ? IN : 0);
    if (stated) return [{ ways: stated, through: [] }];

    const found: Occurrence[] =
      pathOf(owner) === undefined || infersFrom(side, owner, parameter) ? [{ ways: OUT, through: [] }] : [];
    walk(owner, (node) => {
      if (node !== owner && (isHiddenByAnnotation(node) || ts.isBlock(node))) return false;
      if (
        !ts.isTypeReferenceNode(node) ||
        !ts.isIdentifier(node.typeName) ||
        node.typeName.text !== parameter.name.text
      )
        return true;
      const declaredBy = side.checker.getSymbolAtLocation(node.typeName)?.declarations ?? [];
      const occurrence = declaredBy.includes(parameter) ? occurrenceAt(side, node, owner) : undefined;
      if (occurrence) found.push(occurrence);
      return false;
    });
    return found;
  });
}

interface Equation {
  readonly occurrences: readonly Occurrence[];
  ways: number;
}

const equationsIn = perObject((_side: ApiSide) => ({
  all: new Map<ts.Symbol, Equation[]>(),
  plain: new Map<ts.Symbol, Equation[]>(),
}));

/** Types refer to each other in circles, so the ways are raised from none until they stop changing. */
function solve(side: ApiSide, start: Slot, plainOnly: boolean): number {
  const open: Equation[] = [];
  const equationOf = (slot: Slot): Equation => {
    const known = remember(equationsIn(side)[plainOnly ? 'plain' : 'all'], slot.symbol, () => []);
    const existing = known[slot.index];
    if (existing) return existing;
    const occurrences = occurrencesOf(side, slot).filter(({ isComputed }) => !(plainOnly && isComputed));
    const equation = { occurrences, ways: 0 };
    known[slot.index] = equation;
    open.push(equation);
    return equation;
  };
  const result = equationOf(start);
  for (let isSettled = false; !isSettled;) {
    isSettled = true;
    for (const equation of open) {
      const ways = equation.occurrences.reduce(
        (sum, occurrence) =>
          sum |
          occurrence.through.reduce((inner, slot) => composed(equationOf(slot).ways, inner), occurrence.ways),
        0,
      );
      isSettled &&= ways === equation.ways;
      equation.ways = ways;
    }
  }
  return result.ways;
}

/**
 * `out` if a generic type passes this argument on in its own direction, and `in` if in the opposite one.
 * `plainOnly` leaves out the types that are computed from the argument.
 */
export function varianceOf(
  side: ApiSide,
  symbol: ts.Symbol,
  index: number,
  plainOnly: boolean = false,
): Flow[] {
  // A class that shows its argument nowhere holds it privately.
  const ways = solve(side, { symbol, index }, plainOnly) || (symbol.flags & ts.SymbolFlags.Class ? OUT : 0);
  return [...(ways & OUT ? ['out' as const] : []), ...(ways & IN ? ['in' as const] : [])];
}
