import { instantiate } from '../../../checker/internals/checker.js';
import type { ts } from '../../../syntax/ts.js';
import { slotAt } from '../../../api/compare/lists.js';
import type { Call } from '../../../api/compare/note.js';
import { parameterName, parameterSlots } from '../../../api/compare/parameters.js';
import type { WitnessDraft } from './draft.js';
import { argumentChoices } from './instances.js';
import { sample } from './samples.js';
import { typeText } from './type-text.js';

/** One way to call a signature, with its type parameters chosen. */
export interface Invocation {
  readonly signature: ts.Signature;
  readonly result: ts.Type;
  /** Whether the call writes its type arguments. */
  readonly isExplicit: boolean;
  /** The fewest arguments that it takes. */
  readonly required: number;
  /** A type of the signature, with the chosen type arguments filled in. */
  readonly filled: (type: ts.Type) => ts.Type;
  readonly parameter: (index: number) => ts.Type;
  /** The call, with samples for the arguments that are not chosen. */
  readonly text: (callee: string, count: number, chosen?: ReadonlyMap<number, string>) => string;
}

/** The signature of a type that a step of the comparison went through. */
export function signatureIn(type: ts.Type, { signature, construct }: Call): ts.Signature | undefined {
  const all = construct ? type.getConstructSignatures() : type.getCallSignatures();
  return all.find(({ declaration }) => declaration === signature.declaration) ?? all[0];
}

export function invocationsOf(draft: WitnessDraft, type: ts.Type, call: Call): Invocation[] {
  const { side } = draft;
  const signature = signatureIn(type, call);
  if (!signature) return [];
  const parameters = signature.typeParameters ?? [];
  const slots = parameterSlots(side, signature);
  return argumentChoices(side, parameters, signature.getReturnType()).flatMap((chosen) => {
    const filled = (part: ts.Type): ts.Type => instantiate(side.checker, part, parameters, chosen);
    const parameter = (index: number): ts.Type =>
      filled(slotAt(slots, index) ?? side.checker.getUnknownType());
    const written = chosen.map((argument) => typeText(draft, argument));
    const lists =
      parameters.length === 0 || written.includes(undefined) ? [''] : ['', `<${written.join(', ')}>`];
    return lists.map((list) => ({
      signature,
      filled,
      parameter,
      isExplicit: list !== '',
      required: slots.required,
      result: filled(signature.getReturnType()),
      text(callee: string, count: number, fixed: ReadonlyMap<number, string> = new Map()): string {
        const given = Array.from(
          { length: count },
          (_, index) => fixed.get(index) ?? sample(draft, parameter(index), parameterName(signature, index)),
        );
        return `${call.construct ? 'new ' : ''}${call.construct && callee.includes('(') ? `(${callee})` : callee}${list}(${given.join(', ')})`;
      },
    }));
  });
}
