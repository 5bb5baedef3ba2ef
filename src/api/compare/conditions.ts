import { branchesOf, instantiate, partOf } from '../../checker/internals/checker.js';
import { walk } from '../../syntax/nodes.js';
import { ts } from '../../syntax/ts.js';
import type { ApiSide } from '../surface/side.js';
import { bare, flattened, isConditional } from './kinds.js';
import { slotsOf } from './lists.js';
import { literalKey } from './primitives.js';

const { TypeFlags } = ts;

/** Chains are compared case against case. */
const MOST_CASES = 40;

export interface Inferred {
  readonly parameter: ts.TypeParameter;
  /** The `extends` of the `infer`. */
  readonly constraint: ts.Type;
}

/** What comes after `extends`. */
export interface TypePattern {
  readonly type: ts.Type;
  readonly inferred: readonly Inferred[];
}

/** What a conditional type does, however it is spelled. */
export interface TypeCondition {
  readonly subject: ts.Type;
  readonly distributes: boolean;
  readonly pattern: TypePattern;
  readonly yes: ts.Type;
  readonly no: ts.Type;
}

export interface Case {
  readonly pattern: TypePattern;
  readonly result: ts.Type;
}

function isMentionedOnce({ root }: ts.ConditionalType, { symbol }: ts.TypeParameter): boolean {
  let count = 0;
  walk(root.node, (node) => {
    if (ts.isIdentifier(node) && node.text === symbol.name) count++;
  });
  return count === 1;
}

function patternOf({ checker }: ApiSide, type: ts.ConditionalType): TypePattern {
  const { root } = type;
  if (bare(root.checkType) === bare(root.extendsType))
    return { type: checker.getUnknownType(), inferred: [] };
  const all = (root.inferTypeParameters ?? []).map((parameter) => {
    const written = parameter.symbol.declarations?.find(ts.isTypeParameterDeclaration)?.constraint;
    return { parameter, constraint: written ? partOf(checker, type, written) : checker.getUnknownType() };
  });
  // An `infer` that nothing uses matches whatever stands there.
  const unused = all.filter(
    ({ parameter, constraint }) => constraint.flags & TypeFlags.Unknown && isMentionedOnce(type, parameter),
  );
  return {
    type: instantiate(
      checker,
      type.extendsType,
      unused.map(({ parameter }) => parameter),
      unused.map(() => checker.getAnyType()),
    ),
    inferred: all.filter((inferred) => !unused.includes(inferred)),
  };
}

/** `[T] extends [U]` and `T[] extends U[]` test `T` against `U` as a whole. */
function unwrapped(side: ApiSide, condition: TypeCondition): TypeCondition {
  const [subject, pattern] = [condition.subject, condition.pattern.type].map((type) => {
    const slots = slotsOf(side, type);
    if (!slots || slots.tail || slots.required !== slots.fixed.length) return undefined;
    const [element, ...others] = slots.rest ? [...slots.fixed, slots.rest] : slots.fixed;
    return others.length === 0 ? element : undefined;
  });
  const wrapperOf = (type: ts.Type): ts.Type => (type as ts.TypeReference).target;
  return subject && pattern && wrapperOf(condition.subject) === wrapperOf(condition.pattern.type)
    ? { ...condition, subject: bare(subject), pattern: { ...condition.pattern, type: pattern } }
    : condition;
}

/** `IsNever<T> extends true ? A : B` is the test inside `IsNever`, with `A` and `B` for its answers. */
function throughPredicate(side: ApiSide, condition: TypeCondition): TypeCondition {
  const { subject, pattern, yes, no } = condition;
  if (!isConditional(subject) || !(pattern.type.flags & TypeFlags.BooleanLiteral)) return condition;
  const inner = conditionOf(side, subject);
  if (inner.distributes || !(inner.yes.flags & inner.no.flags & TypeFlags.BooleanLiteral)) return condition;
  const resultOf = (answer: ts.Type): ts.Type => (literalKey(answer) === literalKey(pattern.type) ? yes : no);
  return { ...inner, yes: resultOf(inner.yes), no: resultOf(inner.no) };
}

function isExclusion({ subject, distributes, pattern, yes, no }: TypeCondition): boolean {
  return (
    distributes &&
    pattern.inferred.length === 0 &&
    (yes.flags & TypeFlags.Never) !== 0 &&
    bare(no) === subject
  );
}

/** `Exclude<Exclude<T, A>, B>` is `Exclude<T, A | B>`. */
function throughExclusion(side: ApiSide, condition: TypeCondition): TypeCondition {
  if (!isConditional(condition.subject) || !isExclusion(condition)) return condition;
  const inner = conditionOf(side, condition.subject);
  if (!isExclusion(inner)) return condition;
  const type = side.checker.getUnionType([inner.pattern.type, condition.pattern.type]);
  return { ...inner, pattern: { type, inferred: [] } };
}

export function conditionOf(side: ApiSide, type: ts.ConditionalType): TypeCondition {
  const [yes, no] = branchesOf(side.checker, type);
  const subject = bare(type.checkType);
  const distributes = type.root.isDistributive && !(subject.flags & TypeFlags.Object);
  const written = { subject, distributes, pattern: patternOf(side, type), yes, no };
  return throughExclusion(side, throughPredicate(side, unwrapped(side, written)));
}

/** `keyof T & string`, for a type like `Extract<keyof T, string>`. */
export function asIntersection(side: ApiSide, type: ts.ConditionalType): ts.Type | undefined {
  const { subject, distributes, pattern, yes, no } = conditionOf(side, type);
  const keepsSubject =
    bare(side.checker.getTypeFromTypeNode(type.root.node.trueType)) === type.root.checkType;
  const keywords = TypeFlags.String | TypeFlags.Number | TypeFlags.ESSymbol;
  const narrowsKeys = subject.isIndexType() && flattened(pattern.type).every(({ flags }) => flags & keywords);
  // In its true branch, the checker has intersected the subject with the pattern.
  return distributes && keepsSubject && narrowsKeys && no.flags & TypeFlags.Never && bare(yes) !== subject
    ? yes
    : undefined;
}

/** `X`, put in for `V`, where a type such as `[X] extends [infer V] ? … : never` only gives it a name. */
export function withoutNaming(side: ApiSide, type: ts.ConditionalType): ts.Type | undefined {
  const { subject, distributes, pattern, yes } = conditionOf(side, type);
  const [name] = pattern.inferred;
  return !distributes && name?.parameter === pattern.type && name.constraint.flags & TypeFlags.Unknown
    ? instantiate(side.checker, yes, [name.parameter], [subject])
    : undefined;
}

/** The cases of a chain of conditions on one subject. The last takes what is left. Undefined if there are too many. */
export function casesOf(side: ApiSide, first: TypeCondition): Case[] | undefined {
  const cases: Case[] = [];
  for (let condition = first; cases.length <= MOST_CASES;) {
    const { pattern, yes, no } = condition;
    // One member of a union extends `A | B` if it extends either.
    const types =
      first.distributes && pattern.inferred.length === 0 ? flattened(pattern.type) : [pattern.type];
    cases.push(...types.map((type) => ({ pattern: { ...pattern, type }, result: yes })));
    const rest = bare(no);
    const next = isConditional(rest) ? conditionOf(side, rest) : undefined;
    if (next?.subject !== first.subject || (next.distributes && !first.distributes)) {
      const otherwise = { pattern: { type: side.checker.getUnknownType(), inferred: [] }, result: no };
      return cases.length <= MOST_CASES ? [...cases, otherwise] : undefined;
    }
    condition = next;
  }
  return undefined;
}
