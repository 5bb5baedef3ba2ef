import { ts } from '../../../syntax/ts.js';
import type { Call, Mismatch } from '../../../api/compare/note.js';
import { isOptional } from '../../../api/compare/member-traits.js';
import { parameterName, parameterSlots } from '../../../api/compare/parameters.js';
import { literalKey } from '../../../api/compare/primitives.js';
import { printType } from '../../../api/compare/print.js';
import { type Invocation, invocationsOf } from './calls.js';
import { block, type WitnessDraft } from './draft.js';
import {
  bodyReturning,
  givenValue,
  isAbsent,
  literalOf,
  objectLiteral,
  sample,
  variantsOf,
} from './samples.js';
import { keyText, typeText } from './type-text.js';

const { TypeFlags } = ts;
const MOST_VARIANTS = 3;
const MOST_CASES = 80;

function present<Item>(items: readonly (Item | undefined | false)[]): Item[] {
  return items.filter((item): item is Item => Boolean(item));
}

/** A call's result goes through a constant, since an annotation on the call itself would steer its inference. */
function annotated(draft: WitnessDraft, expression: string, type: string): string {
  const [result, expected] = [draft.local('result'), draft.local('expected')];
  if (!expression.endsWith(')')) return `const ${result}: ${type} = ${expression};`;
  return `const ${result} = ${expression};\nconst ${expected}: ${type} = ${result};`;
}

function withoutEnum({ side: { checker } }: WitnessDraft, { value }: ts.LiteralType): ts.Type {
  return typeof value === 'string'
    ? checker.getStringLiteralType(value)
    : checker.getNumberLiteralType(Number(value));
}

function casesOf(draft: WitnessDraft, type: ts.Type): string[] | undefined {
  const cases = variantsOf(type).map((variant) =>
    variant.flags & TypeFlags.Unit ? literalOf(draft, variant) : undefined,
  );
  return cases.includes(undefined) || cases.length > MOST_CASES ? undefined : [...new Set(present(cases))];
}

/** A switch over the values of a union, or over the tag of its members. */
function exhaustiveSwitch(draft: WitnessDraft, expression: string, type: ts.Type): string | undefined {
  const { checker } = draft.side;
  const tags = type.flags & TypeFlags.Union ? type.getProperties() : [];
  const [found] = [undefined, ...tags].flatMap((tag) => {
    const cases = casesOf(draft, tag ? checker.getTypeOfSymbol(tag) : type);
    return cases ? [{ cases, access: tag ? accessOf(draft, tag) : '' }] : [];
  });
  if (!found) return undefined;
  const subject = draft.local('current');
  const fallback = block(`const ${draft.local('unhandled')}: never = ${subject};`);
  const body = `${found.cases.map((text) => `case ${text}:`).join('\n')}\n  break;\ndefault: ${fallback}`;
  return `const ${subject} = ${expression};\nswitch (${subject}${found.access}) ${block(body)}`;
}

/** Statements that rely on a received value being of its old type. */
export function relyingOn(
  draft: WitnessDraft,
  expression: string,
  type: ts.Type,
  mismatch: Mismatch,
): string[] {
  const name = draft.local('result');
  const isAny = (type.flags & TypeFlags.Any) !== 0;
  const annotations = isAny ? ['number', 'string'] : [typeText(draft, type, true), typeText(draft, type)];
  const value =
    type.isLiteral() && type.flags & TypeFlags.EnumLiteral
      ? printType(draft.side, withoutEnum(draft, type))
      : undefined;
  const members =
    type.flags & TypeFlags.Object && !draft.side.checker.isArrayLikeType(type)
      ? type.getProperties().slice(0, MOST_VARIANTS)
      : [];
  const marker = type.flags & TypeFlags.UniqueESSymbol ? draft.reference(type.symbol) : undefined;
  return present([
    mismatch.kind === 'made-readonly' && `${expression} = ${sample(draft, type, 'replacement')};`,
    mismatch.kind === 'made-const' && `const ${name} = Object.values(${expression});`,
    (mismatch.kind === 'removed' || mismatch.kind === 'less-visible') && `const ${name} = ${expression};`,
    mismatch.kind === 'variant-added' && exhaustiveSwitch(draft, expression, type),
    ...[value, ...new Set(annotations)].map(
      (text) => text !== undefined && text !== 'unknown' && annotated(draft, expression, text),
    ),
    marker &&
      [
        `const ${draft.local('other')} = Symbol();`,
        `const ${draft.local('table')} = { [${marker}]: 42, [${draft.local('other')}]: 'text' };`,
        `const ${name}: number = ${draft.local('table')}[${marker}];`,
      ].join('\n'),
    `const ${name} = ${expression};`,
    type.isUnion() && exhaustiveSwitch(draft, expression, type),
    ...members.flatMap((member) => {
      const access = expression + accessOf(draft, member);
      return [
        `const ${name} = ${access};`,
        `${access} = ${sample(draft, draft.side.checker.getTypeOfSymbol(member), member.name)};`,
      ];
    }),
  ]);
}

export function accessOf(draft: WitnessDraft, member: ts.Symbol): string {
  const key = keyText(draft, member) ?? '';
  if (key.startsWith('[')) return key;
  return key.startsWith("'") ? `[${key}]` : `.${key}`;
}

/** Expressions of the old type, among which should be one that the new type refuses. */
export function valuesOf(
  draft: WitnessDraft,
  type: ts.Type,
  name: string,
  { variant, flow }: Mismatch,
): string[] {
  const variants = variantsOf(type);
  const isLost = (candidate: ts.Type): boolean =>
    flow === 'in' &&
    variant !== undefined &&
    (candidate === variant ||
      candidate.symbol === (variant.symbol ?? null) ||
      literalKey(candidate) === (literalKey(variant) ?? null));
  const tried = [...new Set([...variants.filter(isLost), ...variants.slice(0, MOST_VARIANTS)])];
  const isTop = (type.flags & (TypeFlags.Any | TypeFlags.Unknown)) !== 0;
  return present([
    ...tried.map((candidate) => literalOf(draft, candidate) ?? givenValue(draft, candidate, name)),
    isTop && '42',
    ...tried.map((candidate) => withInferredParameter(draft, candidate)),
    givenValue(draft, type, name),
    !type.isUnion() &&
      typeText(draft, type, true) !== undefined &&
      draft.given(name, typeText(draft, type, true) ?? ''),
    ...tried.map((candidate) => withEveryMember(draft, candidate)),
  ]);
}

function withInferredParameter(draft: WitnessDraft, type: ts.Type): string | undefined {
  const [signature] = type.getCallSignatures();
  if (!signature?.parameters.length) return undefined;
  return `(${draft.local(parameterName(signature, 0))}) => ${bodyReturning(draft, signature)}`;
}

function withEveryMember(draft: WitnessDraft, type: ts.Type): string | undefined {
  const { checker } = draft.side;
  if (!(type.flags & (TypeFlags.Object | TypeFlags.Intersection)) || checker.isArrayLikeType(type))
    return undefined;
  const optional = type
    .getProperties()
    .filter(isOptional)
    .map(
      (member) =>
        [keyText(draft, member) ?? '', sample(draft, checker.getTypeOfSymbol(member), member.name)] as const,
    );
  const indexed = type.getStringIndexType();
  const extra = new Map([
    ...optional,
    ...(indexed ? [['extra', sample(draft, indexed, 'extra')] as const] : []),
  ]);
  return extra.size > 0 ? objectLiteral(draft, type, extra) : undefined;
}

/** Calls of the old signature, among which should be one that the new signatures refuse or answer otherwise. */
export function callsOf(
  draft: WitnessDraft,
  callee: string,
  type: ts.Type,
  call: Call,
  mismatch: Mismatch,
): string[] {
  const isAboutTypeArguments =
    mismatch.kind === 'type-parameters' || mismatch.kind === 'type-arguments-refused';
  const invocations = invocationsOf(draft, type, call).toSorted(
    (a, b) => Number(isAboutTypeArguments && b.isExplicit) - Number(isAboutTypeArguments && a.isExplicit),
  );
  const rounds = invocations.map((invocation) => {
    const { signature, parameter, result, text } = invocation;
    const { fixed } = parameterSlots(draft.side, signature);
    const count = Math.max(call.argumentCount, invocation.required);
    const indexes = Array.from({ length: count }, (_, index) => index);
    const widest = new Map(
      indexes.map((index) => [index, givenValue(draft, parameter(index), parameterName(signature, index))]),
    );
    const absent = indexes
      .filter((index) => variantsOf(parameter(index)).some(isAbsent))
      .map((index) => new Map([[index, 'undefined']]));
    const resultText = typeText(draft, result);
    return present([
      mismatch.kind === 'guard-changed' && narrowingBy(draft, callee, invocation),
      mismatch.kind === 'overload-preferred' && withHeldArguments(draft, callee, invocation, count),
      `${text(callee, count)};`,
      `${text(callee, count, widest)};`,
      count < fixed.length && `${text(callee, fixed.length, widest)};`,
      ...absent.map((chosen) => `${text(callee, count, chosen)};`),
      resultText !== undefined &&
        resultText !== 'unknown' &&
        annotated(draft, text(callee, count), resultText),
    ]);
  });
  return rounds.flat();
}

/** Only a value that is no longer a literal can lack an optional property, in the compiler's eyes. */
function withHeldArguments(
  draft: WitnessDraft,
  callee: string,
  { signature, parameter, result, text }: Invocation,
  count: number,
): string | undefined {
  const names = Array.from({ length: count }, (_, index) => draft.local(parameterName(signature, index)));
  const constants = names.map(
    (name, index) => `const ${name} = ${sample(draft, parameter(index), 'value')};`,
  );
  const expected = typeText(draft, result);
  return (
    expected &&
    [...constants, annotated(draft, text(callee, count, new Map(names.entries())), expected)].join('\n')
  );
}

function narrowingBy(
  draft: WitnessDraft,
  callee: string,
  { signature, filled, parameter, required, text }: Invocation,
): string | undefined {
  const predicate = draft.side.checker.getTypePredicateOfSignature(signature);
  if (!predicate) return undefined;
  const index = predicate.parameterIndex;
  const narrowed = predicate.type ? typeText(draft, filled(predicate.type)) : 'string';
  const declared =
    index === undefined || !predicate.type ? 'string | undefined' : typeText(draft, parameter(index));
  const subject =
    index === undefined ? callee.replace(/\.[^.]+$/, '') : draft.given('input', declared ?? 'unknown');
  const test = text(
    callee,
    Math.max(required, (index ?? -1) + 1),
    new Map(index === undefined ? [] : [[index, subject]]),
  );
  const use = `const ${draft.local('narrowed')}: ${narrowed} = ${subject};`;
  const asserts =
    predicate.kind === ts.TypePredicateKind.AssertsIdentifier ||
    predicate.kind === ts.TypePredicateKind.AssertsThis;
  if (asserts) return `${test};\n${use}`;
  const remaining =
    index === undefined || !predicate.type
      ? undefined
      : without(draft, parameter(index), filled(predicate.type));
  const otherwise = remaining
    ? ` else ${block(`const ${draft.local('other')}: ${remaining} = ${subject};`)}`
    : '';
  return `if (${test}) ${block(use)}${otherwise}`;
}

/** What is left of a union where a guard said no. */
function without(draft: WitnessDraft, type: ts.Type, guarded: ts.Type): string | undefined {
  const { checker } = draft.side;
  const left = variantsOf(type).filter((variant) => !checker.isTypeAssignableTo(variant, guarded));
  return type.isUnion() ? typeText(draft, checker.getUnionType(left)) : undefined;
}
