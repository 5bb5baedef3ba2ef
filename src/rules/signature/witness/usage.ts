import { ts } from '../../../syntax/ts.js';
import { slotAt, slotsOf } from '../../../api/compare/lists.js';
import type { Call, Mismatch, TypeStep } from '../../../api/compare/note.js';
import { instanceSymbolOf } from '../../../api/compare/kinds.js';
import { parameterName, parameterSlots } from '../../../api/compare/parameters.js';
import { writeTypeOf } from '../../../api/compare/properties.js';
import { invocationsOf, signatureIn } from './calls.js';
import { block, type WitnessDraft } from './draft.js';
import { accessOf, callsOf, relyingOn, valuesOf } from './endings.js';
import { routesToArgument } from './routes.js';
import { asBody, bodyReturning, isAbsent, literalOf, objectLiteral, sample, variantsOf } from './samples.js';
import { keyText, typeText } from './type-text.js';

/** The most drafts that one step passes on. */
const BREADTH = 12;
/** The route to a type argument can lead through another generic type, and from there back. */
const MOST_ROUTES = 5;

const SEQUENCES: ReadonlySet<string | undefined> = new Set(['Generator', 'Iterable', 'IterableIterator']);

type Steps = readonly TypeStep[];

/** The first few of each list, taken in turn, so that no one choice crowds out the others. */
export function interleaved(lists: readonly (readonly string[])[], most: number = BREADTH): string[] {
  const rounds = Math.max(0, ...lists.map(({ length }) => length));
  const all = Array.from({ length: rounds }, (_, round) => lists.flatMap((list) => list[round] ?? []));
  return [...new Set(all.flat())].slice(0, most);
}

export function memberIn(
  type: ts.Type,
  step: Extract<TypeStep, { kind: 'property' | 'member' }>,
): ts.Symbol | undefined {
  const key = step.kind === 'property' ? step.symbol?.escapedName : undefined;
  return type.getProperties().find(({ escapedName, name }) => escapedName === key || name === step.name);
}

function variantIn(type: ts.Type, wanted: ts.Type): ts.Type | undefined {
  const variants = variantsOf(type);
  return (
    variants.find((variant) => variant === wanted) ??
    variants.find(({ symbol }) => symbol !== undefined && symbol === wanted.symbol)
  );
}

/** Writes code that follows the steps of a mismatch through the old API, as its receiver and its supplier in turn. */
export class Usage {
  readonly #draft: WitnessDraft;
  readonly #mismatch: Mismatch;
  #routes = 0;

  constructor(draft: WitnessDraft, mismatch: Mismatch) {
    this.#draft = draft;
    this.#mismatch = mismatch;
  }

  /** Statements that use an expression of the type. */
  receive(expression: string, type: ts.Type, steps: Steps): string[] {
    const [step, ...rest] = steps;
    const ending = (): string[] => relyingOn(this.#draft, expression, type, this.#mismatch);
    if (!this.#draft.affords()) return [];
    if (!step) return ending();
    const present = variantsOf(type).filter((variant) => !isAbsent(variant));
    const [only] = present;
    if (type.isUnion() && only && present.length === 1) {
      return this.receive(`${expression}!`, only, step.kind === 'variant' ? rest : steps);
    }
    // Where the steps lead into what a consumer cannot name or reach, the whole must show the break.
    const followed = this.#receiveStep(expression, type, step, rest);
    return this.#mismatch.kind === 'required-added' ? followed : [...followed, ...ending().slice(0, 2)];
  }

  #receiveStep(expression: string, type: ts.Type, step: TypeStep, rest: Steps): string[] {
    const draft = this.#draft;
    const { side } = draft;
    switch (step.kind) {
      case 'property':
      case 'member':
        return this.#receiveMember(expression, type, step, rest);
      case 'result':
        return interleaved(
          invocationsOf(draft, type, step.call).flatMap(({ text, result, required }) =>
            [...new Set([required, Math.max(required, step.call.argumentCount)])].map((count) =>
              this.receive(text(expression, count), result, rest),
            ),
          ),
        );
      case 'parameter':
        return interleaved(
          invocationsOf(draft, type, step.call).map(({ text, parameter, required }) =>
            this.supply(parameter(step.index), step.name, rest).map(
              (value) =>
                `${text(expression, Math.max(required, step.index + 1), new Map([[step.index, value]]))};`,
            ),
          ),
        );
      case 'call':
        return callsOf(draft, expression, type, step.call, this.#mismatch);
      case 'element': {
        const slots = slotsOf(side, type);
        const place = step.index ?? slots?.fixed.length ?? 0;
        const inner = slots && slotAt(slots, place);
        return inner ? this.receive(`${expression}[${place}]`, inner, rest) : [];
      }
      case 'index': {
        const inner = type.getStringIndexType() ?? type.getNumberIndexType();
        const key = step.key === 'number' ? '0' : "'key'";
        return inner
          ? this.receive(`${expression}[${key}]`, inner, rest)
          : this.#receiveEach(expression, type, rest);
      }
      case 'argument':
        return this.#receiveArgument(expression, type, step.index, rest);
      case 'variant':
        return this.#narrow(expression, type, step.type, rest);
      case 'part':
        return this.#receivePart(expression, type, rest);
    }
  }

  #receiveMember(
    expression: string,
    type: ts.Type,
    step: Extract<TypeStep, { kind: 'property' | 'member' }>,
    rest: Steps,
  ): string[] {
    const member = memberIn(type, step);
    if (!member) return [];
    const access = expression + accessOf(this.#draft, member);
    const inner = this.#draft.side.checker.getTypeOfSymbol(member);
    if (step.kind === 'member' || !step.written) return this.receive(access, inner, rest);
    return this.supply(writeTypeOf(this.#draft.side, member), member.name, rest).map(
      (value) => `${access} = ${value};`,
    );
  }

  #receiveArgument(expression: string, type: ts.Type, index: number, rest: Steps): string[] {
    const isSequence = index === 0 && SEQUENCES.has(instanceSymbolOf(type)?.name);
    const [item] = isSequence ? this.#draft.side.checker.getTypeArguments(type as ts.TypeReference) : [];
    return item
      ? this.receive(`[...${expression}][0]`, item, rest)
      : this.#alongRoutes(type, index, (route) => this.receive(expression, type, [...route, ...rest]));
  }

  /** A mapped type has become an object of known members. */
  #receiveEach(expression: string, type: ts.Type, rest: Steps): string[] {
    const members = type.getProperties().slice(0, 2);
    return interleaved(
      members.map((member) =>
        this.#receiveMember(expression, type, { kind: 'member', name: member.name }, rest),
      ),
    );
  }

  /** The parts of a generic signature or type have no place of their own once it has its arguments. */
  #receivePart(expression: string, type: ts.Type, rest: Steps): string[] {
    const [signature] = type.getCallSignatures();
    const call = signature && { signature, argumentCount: signature.parameters.length, construct: false };
    return [
      ...(call ? callsOf(this.#draft, expression, type, call, this.#mismatch) : []),
      ...this.receive(expression, type, rest),
    ];
  }

  #narrow(expression: string, type: ts.Type, wanted: ts.Type, rest: Steps): string[] {
    const draft = this.#draft;
    const { checker } = draft.side;
    const variant = variantIn(type, wanted);
    if (!variant || !type.isUnion()) return this.receive(expression, type, rest);
    const name = draft.fresh('variant');
    const tests = variant.getProperties().flatMap((member) => {
      const value = checker.getTypeOfSymbol(member);
      const tag = value.flags & ts.TypeFlags.Unit ? literalOf(draft, value) : undefined;
      return tag === undefined ? [] : [`${name}?${accessOf(draft, member).replace(/^\[/, '.[')} === ${tag}`];
    });
    const own = variant
      .getProperties()
      .find((member) => type.types.filter((other) => other.getProperty(member.name)).length === 1);
    const shapes = [
      checker.isArrayType(variant) && `Array.isArray(${name})`,
      own && `${name} instanceof Object && '${own.name}' in ${name}`,
      `${name} instanceof Function`,
    ];
    const test = tests[0] ?? shapes.find(Boolean);
    return this.receive(name, variant, rest).map(
      (statements) => `const ${name} = ${expression};\nif (${test}) ${block(statements)}`,
    );
  }

  /** Expressions of the type. */
  supply(type: ts.Type, name: string, steps: Steps): string[] {
    const [step, ...rest] = steps;
    const ending = (): string[] => valuesOf(this.#draft, type, name, this.#mismatch);
    if (!this.#draft.affords()) return [];
    if (!step) return ending();
    if (step.kind === 'variant') return this.supply(variantIn(type, step.type) ?? type, name, rest);
    if (type.isUnion()) {
      const variants = variantsOf(type)
        .filter((variant) => !isAbsent(variant))
        .slice(0, 3);
      return [...interleaved(variants.map((variant) => this.supply(variant, name, steps))), ...ending()];
    }
    return [...this.#supplyStep(type, name, step, rest), ...ending().slice(0, 3)];
  }

  #supplyStep(
    type: ts.Type,
    name: string,
    step: Exclude<TypeStep, { kind: 'variant' }>,
    rest: Steps,
  ): string[] {
    const { side } = this.#draft;
    switch (step.kind) {
      case 'property':
      case 'member': {
        const member = memberIn(type, step);
        return member
          ? this.#supplyObject(type, keyText(this.#draft, member), side.checker.getTypeOfSymbol(member), rest)
          : [];
      }
      case 'index': {
        const inner = type.getStringIndexType() ?? type.getNumberIndexType();
        return inner ? this.#supplyObject(type, step.key === 'number' ? '0' : 'key', inner, rest) : [];
      }
      case 'element':
        return this.#supplyList(type, step.index, rest);
      case 'argument':
        return this.#supplyArgument(type, name, step.index, rest);
      case 'part':
        return this.supply(type, name, rest);
      default:
        return this.#supplyFunction(type, step, rest);
    }
  }

  #supplyObject(type: ts.Type, key: string | undefined, inner: ts.Type, rest: Steps): string[] {
    if (key === undefined) return [];
    const values = this.supply(inner, key, rest).flatMap(
      (value) => objectLiteral(this.#draft, type, new Map([[key, value]])) ?? [],
    );
    const without =
      this.#mismatch.kind === 'made-required' && rest.length === 0
        ? objectLiteral(this.#draft, type, new Map())
        : undefined;
    return without === undefined ? values : [without, ...values];
  }

  #supplyList(type: ts.Type, index: number | undefined, rest: Steps): string[] {
    const slots = slotsOf(this.#draft.side, type);
    const place = index ?? slots?.fixed.length ?? 0;
    const inner = slots && slotAt(slots, place);
    if (!inner) return [];
    return this.supply(inner, 'item', rest).map((value) => {
      const elements = Array.from({ length: Math.max(slots.required, place + 1) }, (_, at) =>
        at === place ? value : sample(this.#draft, slotAt(slots, at) ?? inner, 'item'),
      );
      return `[${elements.join(', ')}]`;
    });
  }

  #supplyArgument(type: ts.Type, name: string, index: number, rest: Steps): string[] {
    const { side } = this.#draft;
    const inner = instanceSymbolOf(type) && side.checker.getTypeArguments(type as ts.TypeReference)[index];
    const wrappers: Partial<Record<string, (value: string) => string>> = {
      Promise: (value) => `Promise.resolve(${value})`,
      PromiseLike: (value) => `Promise.resolve(${value})`,
      Iterable: (value) => `[${value}]`,
      Map: (value) => `new Map([${index === 0 ? `[${value}, 42]` : `['key', ${value}]`}])`,
      Set: (value) => `new Set([${value}])`,
    };
    const wrap = wrappers[type.symbol?.name];
    if (inner && wrap) return this.supply(inner, name, rest).map(wrap);
    return this.#alongRoutes(type, index, (route) => this.supply(type, name, [...route, ...rest]));
  }

  #alongRoutes(type: ts.Type, index: number, follow: (route: Steps) => string[]): string[] {
    if (this.#routes === MOST_ROUTES) return [];
    this.#routes++;
    const drafts = routesToArgument(this.#draft.side, type, index).map(follow);
    this.#routes--;
    return interleaved(drafts);
  }

  #supplyFunction(type: ts.Type, step: Extract<TypeStep, { call: Call }>, rest: Steps): string[] {
    const draft = this.#draft;
    const signature = signatureIn(type, step.call);
    if (!signature || step.call.construct) return [];
    const promised = draft.side.checker.getAwaitedType(signature.getReturnType());
    if (this.#mismatch.kind === 'result-widened' && promised && promised !== signature.getReturnType())
      return this.supply(promised, 'result', rest).map((value) => `async () => ${asBody(value)}`);
    if (step.kind === 'result')
      return [
        ...this.supply(signature.getReturnType(), 'result', rest).map((value) => `() => ${asBody(value)}`),
        `() => ${bodyReturning(draft, signature)}`,
      ];
    const slots = parameterSlots(draft.side, signature);
    const count = step.kind === 'call' ? slots.fixed.length : step.index + 1;
    const names = Array.from({ length: count }, (_, index) =>
      draft.local(parameterName(signature, index).replace(' ', '')),
    );
    const returned = bodyReturning(draft, signature);
    if (step.kind === 'call') {
      const receiver =
        signature.thisParameter &&
        typeText(draft, draft.side.checker.getTypeOfSymbol(signature.thisParameter));
      return [
        `(${names.join(', ')}) => ${returned}`,
        ...(receiver ? [`function (this: ${receiver}) { throw new Error('unsupported'); }`] : []),
      ];
    }
    const last = returned.startsWith('{') ? returned.slice(1, -1).trim() : `return ${returned};`;
    const inner = slotAt(slots, step.index);
    const bodies = inner ? this.receive(names.at(-1) ?? '', inner, rest) : [];
    return bodies.map((statements) => `(${names.join(', ')}) => ${block(`${statements}\n${last}`.trim())}`);
  }
}
