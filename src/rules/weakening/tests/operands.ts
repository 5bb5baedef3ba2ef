import { truthOf, valueOf } from '../../../syntax/constants.js';
import { importedNameOf } from '../../../syntax/dotted-names.js';
import {
  isAccess,
  lastName,
  literalText,
  operatorOf,
  receiverOf,
  unwrap,
} from '../../../syntax/expressions.js';
import { ts } from '../../../syntax/ts.js';
import type { Claim } from './claims.js';

const OPERATORS: Record<string, string> = {
  '===': 'same',
  '!==': 'same',
  '==': 'loose',
  '!=': 'loose',
  '>': 'above',
  '>=': 'above',
  '<': 'below',
  '<=': 'below',
  instanceof: 'type',
};
const OPPOSITES: Record<string, string> = { above: 'below', below: 'above' };
const EQUALITIES = {
  same: /^Object\.is$/,
  strictlyEqual: /(^|\.)isDeepStrictEqual$/,
  equal: /^(_|lodash(-es)?)[./]isEqual$|^(fast-)?deep-equal$/,
};
const CONVERSIONS = new Map([
  ['Boolean', 'truthy'],
  ['Array.isArray', 'type'],
]);
/** What a Sinon spy says of itself. */
const SPY_FLAGS = new Map<string | undefined, Partial<Claim>>([
  ['called', { matcher: 'called' }],
  ['calledOnce', { matcher: 'calledTimes', implied: '#1' }],
]);

function aboutKey(claim: Claim, owner: ts.Node | undefined, key: ts.Node | undefined): Claim | undefined {
  const name = key && literalText(key);
  return name === undefined ? undefined : { ...claim, subject: owner, part: `.${name}`, matcher: 'defined' };
}

function aboutComparison(claim: Claim, comparison: ts.BinaryExpression): Claim | undefined {
  const operator = operatorOf(comparison);
  if (operator === 'in') return aboutKey(claim, comparison.right, comparison.left);
  const matcher = OPERATORS[operator];
  if (matcher === undefined) return undefined;
  const negated = claim.negated !== operator.startsWith('!');
  const isBackwards = ts.isLiteralExpression(comparison.left) && !ts.isLiteralExpression(comparison.right);
  const [subject, value] = isBackwards
    ? [comparison.right, comparison.left]
    : [comparison.left, comparison.right];
  const about = { ...claim, subject, expected: [value] };
  const opposite = OPPOSITES[matcher];
  // What is not below a bound is at least that.
  return opposite
    ? {
        ...about,
        matcher: negated === isBackwards ? matcher : opposite,
        negated: false,
        orEqual: operator.endsWith('=') !== negated,
      }
    : { ...about, matcher, negated };
}

/** `assert(list.includes(item))` is about the list, and `assert(Object.is(a, b))` about `a`. */
function aboutPredicate(claim: Claim, call: ts.CallExpression): Claim | undefined {
  const [first, second] = call.arguments;
  const receiver = receiverOf(call);
  const name = importedNameOf(call.expression).join('.');
  if (first && second) {
    const [matcher] = Object.entries(EQUALITIES).find(([, names]) => names.test(name)) ?? [];
    return matcher === undefined ? undefined : { ...claim, matcher, subject: first, expected: [second] };
  }
  if (!first || !receiver) return undefined;
  if (name.endsWith('.test') && ts.isRegularExpressionLiteral(valueOf(receiver)))
    return { ...claim, matcher: 'contains', subject: first, expected: [receiver] };
  return /\.(includes|has|startsWith|endsWith|match)$/.test(name)
    ? { ...claim, matcher: 'contains', subject: receiver, expected: [first] }
    : undefined;
}

/** The claim that a boolean is true, as one about its operand. */
function aboutBoolean(claim: Claim, subject: ts.Node): Claim | undefined {
  if (ts.isBinaryExpression(subject)) return aboutComparison(claim, subject);
  if (ts.isPrefixUnaryExpression(subject) && subject.operator === ts.SyntaxKind.ExclamationToken)
    return { ...claim, subject: subject.operand, matcher: 'truthy', negated: !claim.negated };
  const flag = isAccess(subject) && SPY_FLAGS.get(lastName(subject));
  if (flag) return { ...claim, ...flag, subject: subject.expression };
  if (!ts.isCallExpression(subject)) return undefined;
  const [first, second] = subject.arguments;
  const name = importedNameOf(subject.expression).join('.');
  if (/^Object\.hasOwn$|\.hasOwnProperty\.call$/.test(name)) return aboutKey(claim, first, second);
  if (name.endsWith('.hasOwnProperty')) return aboutKey(claim, receiverOf(subject), first);
  if (name === 'Number.isNaN') return { ...claim, subject: first, matcher: 'same', implied: 'NaN' };
  const matcher = CONVERSIONS.get(name);
  return matcher === undefined ? undefined : { ...claim, subject: first, matcher };
}

/** `assert(a === b)` and `expect(a > b).toBe(true)` are about `a`. `expected` is the form of what the claim expects. */
export function aboutOperand(claim: Claim, subject: ts.Node, expected: string): Claim | undefined {
  if (ts.isTypeOfExpression(subject)) return { ...claim, subject: subject.expression, matcher: 'type' };
  const isEquality = /^(same|equal|strictlyEqual|loose)$/.test(claim.matcher);
  const expectsTrue = claim.matcher === 'truthy' || (isEquality && expected === 'true');
  const expectsFalse = claim.matcher === 'falsy' || (isEquality && expected === 'false');
  if (!expectsTrue && !expectsFalse) return undefined;
  const plain = { ...claim, negated: claim.negated !== expectsFalse, expected: [], implied: undefined };
  if (ts.isBinaryExpression(subject) && operatorOf(subject) === '||') {
    // With an alternative, the subject is one of several values.
    const isOpen = !plain.negated && truthOf(subject) === undefined;
    const first = isOpen ? aboutOperand(claim, unwrap(subject.left), expected) : undefined;
    return first?.matcher === 'same' && !first.negated
      ? { ...first, matcher: 'contains', expected: [subject] }
      : undefined;
  }
  // A project's own `has` or `match` may be the very thing that is tested, and need not give a boolean.
  const isCondition =
    ts.isCallExpression(subject) &&
    (!isEquality || /^(includes|startsWith|endsWith|test)$/.test(lastName(subject.expression) ?? ''));
  return aboutBoolean(plain, subject) ?? (isCondition ? aboutPredicate(plain, subject) : undefined);
}
