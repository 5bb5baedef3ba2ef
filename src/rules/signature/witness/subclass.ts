import { ts } from '../../../syntax/ts.js';
import { isAbstract, isMethod, visibilityOf } from '../../../api/compare/member-traits.js';
import type { TypeStep } from '../../../api/compare/note.js';
import { invocationsOf } from './calls.js';
import { block, type WitnessDraft } from './draft.js';
import { sample } from './samples.js';
import { keyText, parametersText, typeText } from './type-text.js';
import { memberIn, type Usage } from './usage.js';

/** An override or implementation that keeps a member's old type. */
function restated(draft: WitnessDraft, member: ts.Symbol): string {
  const type = draft.side.checker.getTypeOfSymbol(member);
  const name = `${visibilityOf(member) === 'protected' ? 'protected ' : ''}${keyText(draft, member)}`;
  const [signature] = isMethod(member) ? type.getCallSignatures() : [];
  if (!signature)
    return `${name}: ${typeText(draft, type) ?? 'never'} = ${sample(draft, type, member.name)};`;
  const result = signature.typeParameters ? undefined : typeText(draft, signature.getReturnType());
  const parameters = signature.typeParameters ? undefined : parametersText(draft, signature);
  return `${name}${parameters ?? '()'}: ${result ?? 'never'} { throw new Error('unsupported'); }`;
}

export interface BaseClass {
  /** As written after `extends`. */
  readonly text: string;
  readonly instance: ts.Type;
  readonly statics: ts.Type;
}

/** Subclasses that use or override the member that the steps start with, or call the constructor. */
export function subclassesOf(
  draft: WitnessDraft,
  usage: Usage,
  base: BaseClass,
  steps: readonly TypeStep[],
): string[] {
  const [step, ...rest] = steps;
  const declare = (...members: string[]): string => {
    const abstract = base.instance
      .getProperties()
      .filter(isAbstract)
      .map((member) => restated(draft, member));
    const all = [...new Set([...abstract, ...members])];
    return `class ${draft.local('Custom')} extends ${base.text} ${all.length > 0 ? block(all.join('\n')) : '{}'}`;
  };
  if (step?.kind === 'parameter' || step?.kind === 'call') {
    const calls = step.call.construct ? invocationsOf(draft, base.statics, step.call).slice(0, 1) : [];
    return calls.flatMap(({ text, required, parameter }) => {
      const values =
        step.kind === 'parameter'
          ? usage
              .supply(parameter(step.index), step.name, rest)
              .map((value) => new Map([[step.index, value]]))
          : [undefined];
      const count = Math.max(required, step.kind === 'parameter' ? step.index + 1 : step.call.argumentCount);
      return values.map((chosen) =>
        declare(`constructor() ${block(`${text('super', count, chosen).replace(/^new /, '')};`)}`),
      );
    });
  }
  if (step?.kind !== 'property' && step?.kind !== 'member') return [declare()];
  const [own, shared] = [memberIn(base.instance, step), memberIn(base.statics, step)];
  const isHidden = (member: ts.Symbol | undefined): boolean =>
    member !== undefined && visibilityOf(member) === 'protected';
  const method =
    (modifier: string) =>
    (statements: string): string =>
      declare(`${modifier}${draft.local('run')}(): void ${block(statements)}`);
  return [
    ...(isHidden(own) ? usage.receive('this', base.instance, steps).map(method('')) : []),
    ...(isHidden(shared) ? usage.receive('this', base.statics, steps).map(method('static ')) : []),
    declare(),
    ...(own && !(own.flags & ts.SymbolFlags.Accessor) ? [declare(restated(draft, own))] : []),
    // An imitation of a large class would be too long to read. A subclass may have taken the name.
    ...((own ?? shared) ? [] : [declare(`${step.name} = 'mine';`), declare(`${step.name} = 42;`)]),
  ];
}
