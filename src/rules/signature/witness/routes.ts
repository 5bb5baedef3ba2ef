import { ts } from '../../../compiler/ts.js';
import type { Side } from '../api/side.js';
import { typeParametersOf } from '../compare/arguments.js';
import { slotsOf } from '../compare/lists.js';
import { isSymbolKeyed, visibilityOf } from '../compare/member-traits.js';
import { flipped, type Flow, type Step } from '../compare/note.js';
import { instanceSymbolOf } from '../compare/objects.js';
import { parameterName, parameterSlots } from '../compare/parameters.js';
import { stepInto } from '../compare/properties.js';

const LONGEST = 5;

interface Way {
  readonly type: ts.Type;
  readonly flow: Flow;
  readonly steps: readonly Step[];
}

function waysOn(side: Side, { type, flow, steps }: Way): Way[] {
  const { checker } = side;
  const way = (next: ts.Type, step: Step, direction: Flow = flow): Way => ({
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
    .filter((member) => visibilityOf(member) === 'public' && (!isSymbolKeyed(member) || steps.length === 0));
  return [...calls, ...members.map((member) => way(checker.getTypeOfSymbol(member), stepInto(member)))];
}

/** The shortest way through a generic type's members to one of its arguments, for each direction that there is one in. */
export function routesToArgument(side: Side, type: ts.Type, index: number): (readonly Step[])[] {
  const symbol = instanceSymbolOf(type) ?? type.aliasSymbol;
  const parameter = symbol && typeParametersOf(side, symbol)[index];
  if (!symbol || !parameter) return [];
  const found = new Map<Flow, readonly Step[]>();
  const visited = new Set<ts.Type>();
  const queue: Way[] = [{ type: side.checker.getDeclaredTypeOfSymbol(symbol), flow: 'out', steps: [] }];
  for (const way of queue) {
    if (found.size === 2 || queue.length > 5000) break;
    if (way.type === parameter && !found.has(way.flow)) found.set(way.flow, way.steps);
    if (way.steps.length >= LONGEST || visited.has(way.type)) continue;
    visited.add(way.type);
    queue.push(...waysOn(side, way));
  }
  return [...found.values()];
}
