import { valueOf } from '../../../syntax/constants.js';
import { descendants, lastName, literalText } from '../../../syntax/expressions.js';
import { formOf, isLiteralToken, tokensOf } from '../../../syntax/tokens.js';
import { ts } from '../../../syntax/ts.js';
import { type Claim, expectedForm, isAboutLength, isWildcard } from './claims.js';

/** How much a claim rules out: from a value's mere presence, over its kind and a part of it, to all of it. */
const LEVELS = new Map(
  Object.entries({
    truthy: 1,
    called: 1,
    type: 1,
    subset: 2,
    contains: 2,
    near: 2,
    above: 2,
    below: 2,
    throws: 2,
    same: 3,
    strictlyEqual: 3,
    equal: 3,
    loose: 3,
    snapshot: 3,
    calledWith: 3,
    calledTimes: 3,
  }),
);

/** The same for the matchers of Playwright and jest-dom. A locator says much by itself, so these hold only for one subject. */
const PAGE_LEVELS: readonly [number, RegExp][] = [
  [3, /^toHave(Text|Values?|Count|URL|Title)$/],
  [2, /^(toContainText|toHaveTextContent)$/],
  [1, /^toBe(Visible|Attached|InTheDocument|InViewport|OK|Empty(DOMElement)?)$/],
];

const ANY_TEXT = /^("|#\/\.[*+]?\/\w*)$/;

export const EXACT = 3;

function isAnything(node: ts.Node): boolean {
  return isWildcard(node) && /^any(thing)?$/.test(lastName(node.expression) ?? '');
}

/** Undefined for a matcher that is not known here. */
export function levelOf(claim: Claim): number | undefined {
  const { matcher, negated } = claim;
  const expected = expectedForm(claim);
  if (matcher === 'throws' && (/^(Error|)$/.test(expected) || ANY_TEXT.test(expected))) return 1;
  if (matcher === 'contains' && ANY_TEXT.test(expected)) return 0;
  if (matcher === 'calledWith' && claim.expected.length > 0 && claim.expected.every(isAnything)) return 1;
  const level = LEVELS.get(matcher);
  if (!negated) return level;
  // Never called is a count, and to differ from one value leaves all the others.
  if (matcher === 'called') return EXACT;
  if (level !== EXACT || matcher.startsWith('called')) return level;
  return /^(undefined|null)$/.test(expected) ? 0 : 1;
}

export function expectsPrimitive(claim: Claim): boolean {
  return (
    claim.implied !== undefined ||
    claim.part === '.length' ||
    claim.expected
      .map(valueOf)
      .every(
        (node) => ts.isLiteralExpression(node) || /^(true|false|null|undefined|- #.*)$/.test(formOf(node)),
      )
  );
}

/** `certain` where the new form lets through all that the old one did, and more. */
export type Weakening = 'certain' | 'unless-code-changed' | 'possible';

function laxerEquality(old: Claim, next: Claim): Weakening | undefined {
  if (old.negated || next.negated) return undefined;
  if (next.matcher === 'loose')
    return levelOf(old) === EXACT && old.matcher !== 'snapshot' ? 'certain' : undefined;
  if (!/^(equal|strictlyEqual)$/.test(next.matcher) || expectsPrimitive(next)) return undefined;
  if (old.matcher === 'strictlyEqual') return 'certain';
  return old.matcher === 'same' && expectedForm(old) === expectedForm(next) ? 'possible' : undefined;
}

function numberIn(node: ts.Node | undefined, otherwise: number = NaN): number {
  return node ? Number(formOf(valueOf(node)).replace(/[#\s]/g, '')) : otherwise;
}

function countOf(claim: Claim, matches: (node: ts.Node) => node is ts.Node): number {
  return claim.expected.flatMap((node) => descendants(valueOf(node), matches)).length;
}

/** A bound on a duration, in a test that goes by the real clock, has to allow for a busy machine. */
function isTimed({ expected: [bound] }: Claim): boolean {
  const statement = ts.findAncestor(bound, ts.isExpressionStatement);
  return (
    statement !== undefined &&
    /elapsed|duration|delta|took|latency|\.now\(\)/i.test(statement.getText()) &&
    /\b(delay|sleep|setTimeout|(Date|performance)\.now|hrtime)\b/.test(statement.parent.getText()) &&
    !/FakeTimers|advanceTimers|mock\.timers/.test(statement.parent.getText())
  );
}

function laxerBound(old: Claim, next: Claim): Weakening | undefined {
  const [{ matcher, expected: was }, { expected: is }] = [old, next];
  if (matcher !== 'near') {
    const slack = (numberIn(is[0]) - numberIn(was[0])) * (matcher === 'below' ? 1 : -1);
    // Among whole numbers, at least 1 is more than 0.
    if (slack === 1 && old.orEqual && !next.orEqual) return isAboutLength(old) ? undefined : 'possible';
    // A budget that moves by a few in a hundred is kept up to date, more often than not.
    if (slack > 0 && slack <= Math.abs(numberIn(was[0])) / 20) return 'possible';
    if (slack > 0 && isTimed(next)) return 'possible';
    return slack > 0 ? 'unless-code-changed' : undefined;
  }
  // Jest counts digits, and chai takes a distance.
  const inDigits = /toBeCloseTo/.test(was[0]?.parent.getText() ?? '');
  const slack = (numberIn(is[1], 2) - numberIn(was[1], 2)) * (inDigits ? -1 : 1);
  return slack > 0 ? 'certain' : undefined;
}

function gainsAlternative(was: ts.Node, is: ts.Node): boolean {
  const [old = '', next = ''] = [was, is].map((node) =>
    formOf(valueOf(node)).replace(/^("|#\/\^?)|\$?\/\w*$/g, ''),
  );
  return (
    ts.isRegularExpressionLiteral(is) && next !== old && next.replace(/[()]/g, '').split('|').includes(old)
  );
}

/** Any slip in the code throws an error of a built-in class. */
function losesMessage({ matcher }: Claim, was: ts.Node, is: ts.Node): boolean {
  return (
    matcher === 'throws' &&
    ts.isLiteralExpression(was) &&
    /^(Type|Range|Reference|Syntax)Error$/.test(is.getText())
  );
}

/** The same matcher, given less to hold the subject to. */
function laxerArguments(old: Claim, next: Claim): Weakening | undefined {
  const [was, is] = [old.expected[0], next.expected[0]];
  if (!was || !is || old.negated || (old.matcher !== 'near' && next.expected.length > old.expected.length))
    return undefined;
  if (/^(near|above|below)$/.test(old.matcher)) return laxerBound(old, next);
  const [oldTokens = [], newTokens = []] = [old, next].map(({ expected }) =>
    expected.flatMap((node) => tokensOf(valueOf(node))),
  );
  const kept = new Set(oldTokens);
  const gained = newTokens.filter((token) => !kept.has(token));
  if (countOf(next, isWildcard) > countOf(old, isWildcard) && !gained.some(isLiteralToken)) {
    const isProperty = ts.isObjectLiteralElementLike;
    return countOf(next, isProperty) > countOf(old, isProperty) ? undefined : 'certain';
  }
  if (levelOf(old) === EXACT) return undefined;
  if (losesMessage(old, was, is)) return 'possible';
  if (gainsAlternative(was, is)) return 'unless-code-changed';
  const [oldText, newText] = [was, is].map((node) => literalText(valueOf(node)));
  const isShorter =
    oldText !== undefined && newText !== undefined
      ? oldText.includes(newText)
      : gained.length === 0 && newTokens.length < oldTokens.length;
  return isShorter ? 'unless-code-changed' : undefined;
}

/** "It is gone" that became "it is there", or a value that became an error, is another claim and no weaker one. */
function isOtherClaim(old: Claim, next: Claim): boolean {
  if (next.matcher === 'throws' && !next.negated) return !/throws|snapshot/.test(old.matcher);
  const isOpposite = next.matcher === 'truthy' && !old.negated && expectedForm(old) === String(next.negated);
  if (isOpposite) return true;
  const saysNothingIsThere = ({ matcher, negated }: Claim, expected: string): boolean =>
    /^(truthy|called)$/.test(matcher) ? negated : !negated && /^(null|undefined|false|#0)$/.test(expected);
  return (
    /^(null|undefined|)$/.test(expectedForm(old)) &&
    saysNothingIsThere(old, expectedForm(old)) &&
    !saysNothingIsThere(next, expectedForm(next))
  );
}

function levelOnPage(claim: Claim): number | undefined {
  const level = PAGE_LEVELS.find(([, names]) => names.test(claim.matcher))?.[0];
  if (level === undefined || claim.negated) return level && 1;
  if (ANY_TEXT.test(expectedForm(claim))) return 1;
  return claim.expected.some(ts.isRegularExpressionLiteral) ? Math.min(level, 2) : level;
}

/** A pattern that matches just the old text, or a fraction that is compared as fractions should be. */
function laxerSpelling(old: Claim, next: Claim): Weakening | undefined {
  const [was, is] = [old.expected[0], next.expected[0]];
  if (next.negated || !was || !is) return 'certain';
  if (old.matcher === 'snapshot' && next.matcher === 'subset') return 'possible';
  if (next.matcher === 'near')
    return numberIn(was) % 1 && /toBeCloseTo/.test(is.parent.getText()) && numberIn(next.expected[1], 2) >= 2
      ? 'possible'
      : 'certain';
  const plain = /^\/\^((?:[\w\s,:@-]|\\\W)*)\$\/$/.exec(is.getText())?.[1]?.replaceAll('\\', '');
  return plain !== undefined && plain === literalText(was) ? undefined : 'certain';
}

/** Whether the second of two claims about one subject is the weaker. */
export function weakening(old: Claim, next: Claim): Weakening | undefined {
  const [oldLevel = old.expected.length > 0 ? 2 : 0, newLevel] = [old, next].map(
    (claim) => levelOf(claim) ?? levelOnPage(claim),
  );
  if (newLevel === undefined || newLevel > oldLevel || /^(helper|types) /.test(old.matcher)) return undefined;
  if (newLevel < oldLevel) {
    const isReversed = old.matcher === next.matcher && expectedForm(old) === expectedForm(next);
    return isReversed || isOtherClaim(old, next) || levelOf(next) === undefined
      ? 'unless-code-changed'
      : laxerSpelling(old, next);
  }
  return old.matcher === next.matcher ? laxerArguments(old, next) : laxerEquality(old, next);
}
