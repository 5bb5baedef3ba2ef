import { hidden } from '../../checker/internals/checker.js';
import { hasModifier } from '../../syntax/nodes.js';
import { ts } from '../../syntax/ts.js';
import { type Pair, type ApiSide } from '../surface/side.js';
import { at, FITS, fits, mismatch, type Notes } from './note.js';
import { onSides, bothWays, type TypePosition, type TypeScope, turned, type Types } from './position.js';
import { differs, printType } from './print.js';

export type TypeParameters = readonly ts.TypeParameter[];

/** The constraint one step up, where the checker's own answer would skip `U` in `T extends U`. */
export function declaredConstraint({ checker }: ApiSide, parameter: ts.TypeParameter): ts.Type | undefined {
  // Asking for the base constraint resolves the direct one on the way.
  checker.getBaseConstraintOfType(parameter);
  const { constraint } = hidden(parameter);
  const isReal =
    constraint !== undefined &&
    (constraint.symbol !== undefined ||
      !(constraint.flags & ts.TypeFlags.Object) ||
      checker.isTupleType(constraint));
  return isReal ? constraint : undefined;
}

export function upperBoundOf(side: ApiSide, parameter: ts.TypeParameter): ts.Type {
  return declaredConstraint(side, parameter) ?? side.checker.getUnknownType();
}

/** The position inside a declaration whose type parameters continue each other by position. */
export function binding(
  position: TypePosition,
  parameters: Pair<TypeParameters>,
  inferring: TypeParameters = [],
): TypePosition {
  if (parameters.before.length === 0 && inferring.length === 0) return position;
  const counterparts = new Map<ts.Symbol, ts.Symbol>();
  for (const [index, { symbol }] of parameters.before.entries()) {
    const counterpart = parameters.after[index];
    if (counterpart) counterparts.set(symbol, counterpart.symbol);
  }
  const inferred = new Map([
    ...position.scope.inferred,
    ...inferring.map(({ symbol }) => [symbol, []] as [ts.Symbol, ts.Type[]]),
  ]);
  const outer = position.scope;
  const agrees =
    inferring.length === 0 &&
    [...counterparts].every(([from, to]) => (outer.memoAssumes.get(from) ?? to) === to);
  const { memo, memoAssumes } = agrees
    ? outer
    : { memo: new Map<string, Notes>(), memoAssumes: new Map(outer.memoAssumes) };
  for (const [from, to] of counterparts) memoAssumes.set(from, to);
  return { ...position, scope: { outer, counterparts, inferred, memo, memoAssumes } };
}

function counterpartOf(symbol: ts.Symbol, scope: TypeScope | undefined): ts.Symbol | undefined {
  return scope && (scope.counterparts.get(symbol) ?? counterpartOf(symbol, scope.outer));
}

export function relateTypeParameter(types: Types, position: TypePosition): Notes {
  const { before, after } = types;
  if (!before.isTypeParameter() || !(after.flags & ts.TypeFlags.TypeParameter))
    return differs(types, position);
  if (hidden(before).isThisType && hidden(after).isThisType) return FITS;
  const bound = counterpartOf(before.symbol, position.scope);
  return (bound ? bound === after.symbol : before.symbol.name === after.symbol.name)
    ? FITS
    : differs(types, position);
}

/** For a function made generic: a new type parameter takes on the old types that arguments bring to it. */
export function inferFrom(types: Types, position: TypePosition): Notes | undefined {
  const { before, after } = types;
  const candidates = after.isTypeParameter() ? position.scope.inferred.get(after.symbol) : undefined;
  if (!candidates) return undefined;
  const { sides } = position.comparison;
  const constraint = upperBoundOf(sides.after, after);
  if (position.flow === 'in') {
    const notes = position.relate({ before, after: constraint }, { ...position, loose: true });
    if (fits(notes) && !candidates.includes(before)) {
      candidates.push(before);
      position.scope.memo.clear();
    }
    return notes;
  }
  if (candidates.length === 0) {
    return position.relate(
      { before, after: sides.after.checker.getDefaultFromTypeParameter(after) ?? constraint },
      position,
    );
  }
  const keepsAny =
    !(before.flags & ts.TypeFlags.Any) || candidates.every(({ flags }) => flags & ts.TypeFlags.Any);
  if (keepsAny && candidates.every((candidate) => sides.before.checker.isTypeAssignableTo(candidate, before)))
    return FITS;
  return position.relate({ before, after: constraint }, position);
}

export function requiredCount({ checker }: ApiSide, parameters: TypeParameters): number {
  return parameters.findLastIndex((parameter) => !checker.getDefaultFromTypeParameter(parameter)) + 1;
}

export function isConst({ symbol }: ts.TypeParameter): boolean {
  return symbol.declarations?.some((node) => hasModifier(node, ts.SyntaxKind.ConstKeyword)) ?? false;
}

function printList(side: ApiSide, parameters: TypeParameters): string {
  const printed = parameters.map((parameter) => {
    const constraint = declaredConstraint(side, parameter);
    const fallback = side.checker.getDefaultFromTypeParameter(parameter);
    const parts = [
      isConst(parameter) && 'const',
      parameter.symbol.name,
      constraint && `extends ${printType(side, constraint)}`,
      fallback && `= ${printType(side, fallback)}`,
    ];
    return parts.filter(Boolean).join(' ');
  });
  return `<${printed.join(', ')}>`;
}

/** Whether the type arguments that consumers write or infer still work. The position must bind the parameters. */
export function relateTypeParameterLists(parameters: Pair<TypeParameters>, position: TypePosition): Notes {
  const listChanged = mismatch('type-parameters', position.flow, {
    forms: () => onSides(position, parameters, printList),
  });
  const required = onSides(position, parameters, requiredCount);
  if (parameters.after.length < parameters.before.length || required.after > required.before)
    return listChanged;

  return parameters.before.flatMap((before, index) => {
    const pair = { before, after: parameters.after[index] ?? before };
    const { name } = before.symbol;
    if (isConst(pair.before) !== isConst(pair.after)) return listChanged;
    const constraints = onSides(position, pair, upperBoundOf);
    const defaults = onSides(position, pair, ({ checker }, one) => checker.getDefaultFromTypeParameter(one));
    return [
      ...at(
        { kind: 'part', label: `constraint of ${name}` },
        position.relate(constraints, { ...turned(position), loose: true }),
      ),
      ...(defaults.before && defaults.after
        ? at(
            { kind: 'part', label: `default of ${name}` },
            bothWays({ before: defaults.before, after: defaults.after }, position),
          )
        : FITS),
    ];
  });
}
