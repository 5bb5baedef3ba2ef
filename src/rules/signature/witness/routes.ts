import { ts } from '../../../syntax/ts.js';
import { perObject, remember } from '../../../support/memo.js';
import type { ApiSide } from '../../../api/surface/side.js';
import { typeParametersOf } from '../../../api/compare/arguments.js';
import { slotsOf } from '../../../api/compare/lists.js';
import { isGenericMapped } from '../../../api/compare/mappings.js';
import { isSymbolKeyed, visibilityOf } from '../../../api/compare/member-traits.js';
import { flipped, type Flow, type TypeStep } from '../../../api/compare/note.js';
import { instanceSymbolOf } from '../../../api/compare/kinds.js';
import { parameterName, parameterSlots } from '../../../api/compare/parameters.js';
import { stepInto } from '../../../api/compare/properties.js';
import { varianceOf } from '../../../api/compare/variance.js';
import { isEstablished } from './type-text.js';

const LONGEST = 5;

type Steps = readonly TypeStep[];

const routesIn = perObject((_side: ApiSide) => new Map<ts.Type, Steps[]>());

interface Way {
  readonly type: ts.Type;
  readonly flow: Flow;
  readonly steps: Steps;
}

function waysIntoArguments(side: ApiSide, symbol: ts.Symbol, { type, flow, steps }: Way): Way[] {
  return typeParametersOf(side, symbol).flatMap((_, index) =>
    varianceOf(side, symbol, index).map((variance) => ({
      type: side.checker.getTypeArguments(type as ts.TypeReference)[index] ?? type,
      flow: variance === 'out' ? flow : flipped(flow),
      steps: [...steps, { kind: 'argument', index, of: symbol.name } as const],
    })),
  );
}

function waysOn(side: ApiSide, owner: ts.Symbol, { type, flow, steps }: Way): Way[] {
  const { checker } = side;
  const way = (next: ts.Type, step: TypeStep, direction: Flow = flow): Way => ({
    type: next,
    flow: direction,
    steps: [...steps, step],
  });
  if (type.isUnion()) return type.types.map((member) => ({ type: member, flow, steps }));
  if (!(type.flags & ts.TypeFlags.Object)) return [];
  const slots = slotsOf(side, type);
  if (slots)
    return slots.fixed
      .map((element, index) => way(element, { kind: 'element', index }))
      .concat(slots.rest ? [way(slots.rest, { kind: 'element' })] : []);
  // The members of another generic type are many, and have routes of their own.
  const other = steps.length > 0 ? instanceSymbolOf(type) : undefined;
  if (other) return other === owner ? [] : waysIntoArguments(side, other, { type, flow, steps });
  const calls = type.getCallSignatures().flatMap((signature) => {
    const { fixed, required } = parameterSlots(side, signature);
    const call = (
      argumentCount: number,
    ): { signature: ts.Signature; argumentCount: number; construct: boolean } => ({
      signature,
      argumentCount,
      construct: false,
    });
    return [
      way(signature.getReturnType(), { kind: 'result', call: call(required) }),
      ...fixed.map((parameter, index) =>
        way(
          parameter,
          {
            kind: 'parameter',
            name: parameterName(signature, index),
            index,
            call: call(Math.max(required, index + 1)),
          },
          flipped(flow),
        ),
      ),
    ];
  });
  const members = type
    .getProperties()
    .filter(isEstablished)
    .filter((member) => visibilityOf(member) === 'public' && (!isSymbolKeyed(member) || steps.length === 0));
  return [...calls, ...members.map((member) => way(checker.getTypeOfSymbol(member), stepInto(member)))];
}

/** The shortest way through a generic type's members to one of its arguments, for each direction that there is one in. */
export function routesToArgument(side: ApiSide, type: ts.Type, index: number): Steps[] {
  const symbol = instanceSymbolOf(type) ?? type.aliasSymbol;
  const parameter = symbol && typeParametersOf(side, symbol)[index];
  return symbol && parameter
    ? remember(routesIn(side), parameter, () => search(side, symbol, parameter))
    : [];
}

function search(side: ApiSide, symbol: ts.Symbol, parameter: ts.Type): Steps[] {
  const found = new Map<Flow, Steps>();
  const visited = new Set<ts.Type>();
  const queue: Way[] = [{ type: side.checker.getDeclaredTypeOfSymbol(symbol), flow: 'out', steps: [] }];
  for (const way of queue) {
    if (found.size === 2 || queue.length > 5000) break;
    // `Partial<T>` or `Omit<T, K>` has the members of `T`, as far as a witness needs them.
    const isArgument =
      way.type === parameter ||
      (isGenericMapped(side, way.type) && way.type.aliasTypeArguments?.[0] === parameter);
    if (isArgument && !found.has(way.flow)) found.set(way.flow, way.steps);
    if (way.steps.length >= LONGEST || visited.has(way.type)) continue;
    visited.add(way.type);
    queue.push(...waysOn(side, symbol, way));
  }
  return [...found.values()];
}
