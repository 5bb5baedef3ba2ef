import { isLiteral, valueOf } from '../../../syntax/constants.js';
import { importedNameOf } from '../../../syntax/dotted-names.js';
import { lastName, literalText, nameText, unwrap } from '../../../syntax/expressions.js';
import { formOf } from '../../../syntax/tokens.js';
import { ts } from '../../../syntax/ts.js';
import type { WrittenAssertion } from './assertions.js';
import { aboutOperand } from './operands.js';

/** What an assertion says, whichever library or spelling says it. */
export interface Claim {
  readonly subject: ts.Node | undefined;
  /** The part of the subject that it is about, as tokens: `.length` for `toHaveLength`. */
  readonly part: string;
  /** One of the keys of `SPELLINGS`, or the name of a matcher that is not known here. */
  readonly matcher: string;
  readonly negated: boolean;
  readonly expected: readonly ts.Node[];
  /** What the matcher itself expects, such as `null` for `toBeNull`. */
  readonly implied?: string;
  /** Whether a bound is itself allowed. */
  readonly orEqual?: boolean;
}

const SPELLINGS = {
  same: 'toBe equal equals eq strictEqual',
  strictlyEqual: 'toStrictEqual deepStrictEqual',
  equal: 'toEqual eql eqls deepEqual',
  snapshot:
    'toMatchSnapshot toMatchInlineSnapshot toMatchFileSnapshot matchSnapshot snapshot fileSnapshot toThrowErrorMatchingSnapshot toThrowErrorMatchingInlineSnapshot',
  subset: 'toMatchObject partialDeepStrictEqual containSubset',
  contains:
    'toContain toContainEqual include includes contain contains toMatch match matches string members toBeOneOf oneOf',
  near: 'toBeCloseTo closeTo approximately within',
  above: 'toBeGreaterThan toBeGreaterThanOrEqual above gt gte least greaterThan isAbove isAtLeast',
  below: 'toBeLessThan toBeLessThanOrEqual below lt lte most lessThan isBelow isAtMost',
  throws: 'toThrow toThrowError throw throws rejects rejected rejectedWith',
  calledWith:
    'toHaveBeenCalledWith toBeCalledWith toHaveBeenLastCalledWith toHaveBeenNthCalledWith toHaveBeenCalledExactlyOnceWith calledWith calledOnceWith',
  calledTimes: 'toHaveBeenCalledTimes toBeCalledTimes toHaveBeenCalledOnce calledOnce calledTwice callCount',
  called: 'toHaveBeenCalled toBeCalled called',
  type: 'toBeInstanceOf toBeTypeOf instanceOf instanceof a an typeOf isString isNumber isArray isObject',
  truthy: 'toBeTruthy ok isOk',
  falsy: 'toBeFalsy isNotOk',
  defined: 'toBeDefined exist exists isDefined',
};

const MATCHERS = new Map(
  Object.entries(SPELLINGS).flatMap(([matcher, names]) => names.split(' ').map((name) => [name, matcher])),
);
const CONSTANT = /^(?:toBe|is)?(null|undefined|true|false|NaN)$/i;

function matcherOf(name: string, { style, flags }: WrittenAssertion): string {
  if (style === 'assert' && (name === 'equal' || name === 'deepEqual')) return 'loose';
  if (style === 'strict-assert' && name === 'deepEqual') return 'strictlyEqual';
  const matcher = MATCHERS.get(name) ?? name;
  if (matcher === 'type' && flags.includes('rejects')) return 'throws';
  return matcher === 'same' && flags.includes('deep') ? 'equal' : matcher;
}

function listsChoices(list: ts.Node, item: ts.Node): boolean {
  return (
    ts.isArrayLiteralExpression(list) && (list.elements.every(ts.isLiteralExpression) || !isLiteral(item))
  );
}

function asWritten(written: WrittenAssertion): Claim {
  const { subject, flags, expected, style } = written;
  const claim = { subject, part: '', matcher: written.matcher, negated: flags.includes('not'), expected };
  if (style === 'helper' || style === 'types')
    return { ...claim, matcher: [style, ...flags, written.matcher].join(' ') };
  const name = written.matcher.replace(/^(?:not|doesNot)([A-Z])/, (_all, first: string) =>
    first.toLowerCase(),
  );
  const negated = claim.negated || name !== written.matcher;
  const constant = CONSTANT.exec(name)?.[1];
  if (constant)
    return {
      ...claim,
      negated,
      matcher: 'same',
      implied: constant === 'NaN' ? constant : constant.toLowerCase(),
    };
  if (/^(toHaveLength|lengthOf|length)$/.test(name)) return { ...claim, part: '.length', matcher: 'same' };
  const [key, value] = expected;
  if (/^(toHaveProperty|property)$/.test(name) && key && style === 'expect') {
    const part = (literalText(key) ?? formOf(key))
      .split('.')
      .map((link) => `.${link}`)
      .join(' ');
    return { ...claim, part, matcher: value ? 'equal' : 'defined', expected: value ? [value] : [] };
  }
  const matcher = matcherOf(name, written);
  // `expect([1, 2]).toContain(value)` is about the value.
  if (matcher === 'contains' && subject && key && listsChoices(subject, key))
    return { ...claim, negated, matcher, subject: key, expected: [subject] };
  const implied = name.endsWith('Once') ? '#1' : undefined;
  return { ...claim, negated, matcher, implied, orEqual: /OrEqual|least|most|[gl]te$/i.test(name) };
}

/** `toEqual(expect.any(Number))` is as weak as the wildcard. */
function throughWildcard(claim: Claim): Claim {
  const [first] = claim.expected.map(valueOf);
  if (
    !first ||
    !ts.isCallExpression(first) ||
    !isWildcard(first) ||
    !/^(equal|strictlyEqual|subset)$/.test(claim.matcher)
  )
    return claim;
  const matcher = { anything: 'defined', any: 'type', objectContaining: 'subset', closeTo: 'near' }[
    lastName(first.expression) ?? ''
  ];
  return { ...claim, matcher: matcher ?? 'contains', expected: first.arguments };
}

export function isWildcard(node: ts.Node): node is ts.CallExpression {
  return ts.isCallExpression(node) && importedNameOf(node.expression).slice(0, -1).includes('expect');
}

export function expectedForm({ implied, expected }: Claim, form: (node: ts.Node) => string = formOf): string {
  return implied ?? expected.map((node) => form(valueOf(node))).join(', ');
}

export function isAboutLength({ subject, part }: Claim): boolean {
  return /^\.?(length|size)$/.test(part || (subject && lastName(subject)) || '');
}

/** The text in `{ message: 'text' }`. */
function soleMessage({ expected: [first] }: Claim): ts.Node | undefined {
  const [only, other] = first && ts.isObjectLiteralExpression(first) ? first.properties : [];
  return only && !other && ts.isPropertyAssignment(only) && nameText(only.name) === 'message'
    ? only.initializer
    : undefined;
}

function inOneSpelling(claim: Claim): Claim {
  const { matcher, negated } = claim;
  if (matcher === 'falsy') return { ...claim, matcher: 'truthy', negated: !negated };
  if (matcher === 'defined') return { ...claim, matcher: 'same', implied: 'undefined', negated: !negated };
  const message = matcher === 'throws' && soleMessage(claim);
  if (message) return { ...claim, expected: [message] };
  const isNotEmpty =
    negated && isAboutLength(claim) && /^(same|equal)$/.test(matcher) && expectedForm(claim) === '#0';
  return isNotEmpty ? { ...claim, matcher: 'above', negated: false } : claim;
}

export function claimOf(written: WrittenAssertion): Claim {
  let claim = throughWildcard(asWritten(written));
  for (
    let next: Claim | undefined = claim;
    next;
    next = next.subject && aboutOperand(next, unwrap(next.subject), expectedForm(next))
  )
    claim = next;
  return inOneSpelling(claim);
}
