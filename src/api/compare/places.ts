import { ts } from '../../syntax/ts.js';
import type { ApiSide } from '../surface/side.js';
import { isLibrarySymbol, symbolNameOf } from '../surface/symbols.js';
import { slotAt, slotsOf } from './lists.js';
import { isNominal } from './member-traits.js';
import type { TypeStep } from './note.js';
import { flattened, instanceSymbolOf } from './kinds.js';

/** Nobody writes out an argument that is deeper or larger. */
const MOST_DEPTH = 5;
const MOST_PLACES = 500;

/** A part of an argument that a consumer can write out: an object, a list, a function, or something inside one. */
export interface TypeSlot {
  readonly type: ts.Type;
  readonly steps: readonly TypeStep[];
  /** It lies in what a function returns. */
  readonly isReturned: boolean;
  /** It lies in an object that passes for an instance of a class. */
  readonly isImitated: boolean;
}

export function isClassInstance(type: ts.Type): boolean {
  return ((instanceSymbolOf(type)?.flags ?? 0) & ts.SymbolFlags.Class) !== 0;
}

/** Whether consumers build values of this type from its members. */
export function isBuilt(type: ts.Type): boolean {
  if (type.isIntersection()) return type.types.every(isBuilt);
  return (
    (type.flags & ts.TypeFlags.Object) !== 0 && !isLibrarySymbol(instanceSymbolOf(type)) && !isNominal(type)
  );
}

function returnedBy({ checker }: ApiSide, signature: ts.Signature): ts.Type {
  return checker.getAwaitedType(signature.getReturnType()) ?? signature.getReturnType();
}

function partsOf(side: ApiSide, type: ts.Type): [TypeStep, ts.Type][] {
  const slots = slotsOf(side, type);
  if (slots) {
    const fixed = slots.fixed.map((part, index): [TypeStep, ts.Type] => [{ kind: 'element', index }, part]);
    return slots.rest ? [...fixed, [{ kind: 'element' }, slots.rest]] : fixed;
  }
  if (!isBuilt(type)) return [];
  const indexed = type.getStringIndexType();
  return [
    ...type.getCallSignatures().map((signature): [TypeStep, ts.Type] => {
      const call = { signature, argumentCount: 0, construct: false };
      return [{ kind: 'result', call }, returnedBy(side, signature)];
    }),
    ...type
      .getProperties()
      .map((symbol): [TypeStep, ts.Type] => [
        { kind: 'property', name: symbolNameOf(symbol), symbol },
        side.checker.getTypeOfSymbol(symbol),
      ]),
    ...(indexed ? [[{ kind: 'index', key: 'string' }, indexed] satisfies [TypeStep, ts.Type]] : []),
  ];
}

/** The places in an argument of this type, outermost first. */
export function placesIn(side: ApiSide, type: ts.Type): TypeSlot[] {
  const places: TypeSlot[] = [{ type, steps: [], isReturned: false, isImitated: false }];
  for (const outer of places) {
    if (outer.steps.length >= MOST_DEPTH || places.length >= MOST_PLACES) break;
    for (const member of flattened(outer.type)) {
      const isImitated = outer.isImitated || isClassInstance(member);
      for (const [step, part] of partsOf(side, member)) {
        const isReturned = outer.isReturned || step.kind === 'result';
        places.push({ type: part, steps: [...outer.steps, step], isReturned, isImitated });
      }
    }
  }
  return places;
}

function stepInto(side: ApiSide, type: ts.Type, step: TypeStep): (ts.Type | undefined)[] {
  // What is not known yet may hold anything, at any depth.
  if (type.flags & (ts.TypeFlags.Instantiable | ts.TypeFlags.Any | ts.TypeFlags.Unknown)) return [type];
  if (step.kind === 'result') return type.getCallSignatures().map((call) => returnedBy(side, call));
  if (step.kind === 'element') {
    const slots = slotsOf(side, type);
    return [slots ? slotAt(slots, step.index ?? 0) : type.getNumberIndexType()];
  }
  const member = step.kind === 'property' ? type.getProperty(step.name) : undefined;
  return [member ? side.checker.getTypeOfSymbol(member) : type.getStringIndexType()];
}

/** What a parameter of this type expects in a place of its argument. None, if it has no such place. */
export function expectedAt(side: ApiSide, type: ts.Type, { steps }: TypeSlot): readonly ts.Type[] {
  return steps.reduce(
    (types, step) =>
      types.flatMap((outer) => stepInto(side, outer, step)).flatMap((part) => (part ? flattened(part) : [])),
    flattened(type),
  );
}
