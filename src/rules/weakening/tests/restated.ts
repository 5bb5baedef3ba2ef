import { isDeepStrictEqual } from 'node:util';
import { introduced, match } from '../../../support/match.js';
import { sorted } from '../../../support/order.js';
import { MOST_ALIASES, valueOf } from '../../../syntax/constants.js';
import { descendants, isFunction, operatorOf } from '../../../syntax/expressions.js';
import { isReference } from '../../../syntax/nodes.js';
import { staticValueOf } from '../../../syntax/static-value.js';
import { formOf, isLiteralToken, tokensOf } from '../../../syntax/tokens.js';
import { ts } from '../../../syntax/ts.js';
import type { TestUnit } from './catalogue.js';
import { expectedForm } from './claims.js';
import type { Doubt } from './messages.js';
import { rowsOf, tablesOf } from './modes.js';
import { pins } from './pinned.js';
import {
  type Assertion,
  hasSameSubject,
  isExact,
  literalsOf,
  strength,
  tokensOfUnit,
} from './unit-assertions.js';

/** Whether a value is among some tokens: itself, as the name of a key, or written inside a longer text. */
export function isAmong(literal: string, tokens: ReadonlySet<string>): boolean {
  if (tokens.has(literal)) return true;
  const text = literal.replace(/^["#]/, '');
  if (literal.startsWith('"') && (tokens.has(text) || tokens.has(`.${text}`))) return true;
  // A short value is found in most texts, unless it has to stand there as a word.
  const holds = (longer: string): boolean =>
    text.length > 3
      ? longer.replaceAll('\\', '').includes(text)
      : longer.split(/[^\w.]+|\.(?!\d)/).includes(text);
  return text !== '' && [...tokens].some((token) => /^("|#\/)/.test(token) && holds(token.slice(1)));
}

function expectedTokens({ claim }: Assertion): string[] {
  return [
    ...claim.expected.flatMap((node) => tokensOf(valueOf(node))),
    ...(claim.implied ? [claim.implied] : []),
  ];
}

/** Whether some assertions still ask for every value that an old one spelled out. */
export function coversSameGround(was: Assertion, is: readonly Assertion[]): boolean {
  const wanted = expectedTokens(was).filter(isLiteralToken);
  const asked = new Set(is.filter(({ claim }) => !claim.negated).flatMap(expectedTokens));
  return !was.claim.negated && wanted.length > 0 && wanted.every((literal) => isAmong(literal, asked));
}

function writtenValue({ claim }: Assertion): unknown[] | undefined {
  if (claim.implied !== undefined) return [claim.implied];
  const values = claim.expected.map(valueOf);
  const isWritten = values.every((value) =>
    descendants(value, isReference).every(({ text }) => text === 'undefined'),
  );
  if (!isWritten) return undefined;
  return values.map((value) =>
    ts.isObjectLiteralExpression(value) || ts.isArrayLiteralExpression(value)
      ? staticValueOf(value)
      : tokensOf(value).join(' '),
  );
}

/** Whether one name or value stands in the place of another, as in `Role.Admin` for `Role.Guest`, or two changed places. */
function isSubstituted(old: readonly string[], next: readonly string[]): boolean {
  const differences = old.filter((token, index) => token !== next[index]).length;
  // A value that only gets a name is the same value.
  const hasSameKinds = old.every(
    (token, index) => isLiteralToken(token) === isLiteralToken(next[index] ?? ''),
  );
  return old.length === next.length && hasSameKinds && differences > 0 && differences <= 2;
}

/** Whether two assertions on one subject cannot both hold. */
function contradicts(was: Assertion, is: Assertion): boolean {
  const [old, next] = [was.claim, is.claim];
  const failure = ({ demand }: Assertion): boolean => /^(rejects |throws)/.test(demand);
  if (failure(was) !== failure(is)) return old.matcher !== 'snapshot' && next.matcher !== 'snapshot';
  if ([old.matcher, next.matcher].toSorted().join() === 'above,below') return true;
  if (old.negated !== next.negated)
    return old.matcher === next.matcher && expectedForm(old) === expectedForm(next);
  if (
    old.matcher === next.matcher &&
    /^(throws|type)$/.test(old.matcher) &&
    /^[A-Z]\w*$/.test(expectedForm(old))
  )
    return expectedForm(old) !== 'Error' && isSubstituted(expectedTokens(was), expectedTokens(is));
  const areEqualities = [old, next].every(({ matcher }) =>
    /^(same|equal|strictlyEqual|loose)$/.test(matcher),
  );
  if (!areEqualities && !(old.matcher === next.matcher && isExact(was))) return false;
  const [one, other] = [writtenValue(was), writtenValue(is)];
  if (old.negated) return false;
  return one?.length && other?.length
    ? !isDeepStrictEqual(one, other)
    : isSubstituted(expectedTokens(was), expectedTokens(is));
}

/** Whether the same demand is made of a subject that has other arguments, or passes through something first. */
export function isAdjusted(was: Assertion, is: Assertion): boolean {
  const [old = [], next = []] = [was, is].map(({ subjects }) => subjects[1].split(' '));
  if (was.demand !== is.demand || was.subjects[1] === '') return false;
  const isSameCall =
    old[0] === '(' && old[1] === next[1] && old.at(-1)?.startsWith('.') === next.at(-1)?.startsWith('.');
  const isRenamed =
    was.subjects[0] === is.subjects[0] ||
    old.some(
      (token, index) => token !== next[index] && /^\w/.test(token) && !tokensOfUnit(is.unit).includes(token),
    );
  return (
    (next.length > old.length && introduced(next, old, String).length === 0) ||
    (isSameCall && !isRenamed && isSubstituted(old, next))
  );
}

const ARITHMETIC = new Map<string, (a: number, b: number) => number>([
  ['*', (a, b) => a * b],
  ['+', (a, b) => a + b],
  ['-', (a, b) => a - b],
  ['/', (a, b) => a / b],
]);

function numberAt(expression: ts.Node, depth: number = 0): number {
  const node = valueOf(expression);
  if (!ts.isBinaryExpression(node) || depth > MOST_ALIASES)
    return Number(formOf(node).replace(/^(-?) ?#/, '$1') || NaN);
  return (
    ARITHMETIC.get(operatorOf(node))?.(numberAt(node.left, depth + 1), numberAt(node.right, depth + 1)) ?? NaN
  );
}

/** The number or text that an exact assertion expects, also as a sum or in a snapshot. */
function primitiveOf(check: Assertion): number | string | undefined {
  const [written] = check.claim.expected;
  if (!written || check.claim.negated || !isExact(check)) return undefined;
  const value = valueOf(written);
  const text = ts.isStringLiteralLike(value) ? value.text : undefined;
  if (text === undefined) return numberAt(written);
  if (check.claim.matcher !== 'snapshot') return `"${text}"`;
  return Number.isNaN(Number(text)) ? text.trim() : Number(text);
}

/** Whether an assertion gave way to some that say something else. `kept` is all that their tests spell out. */
export function saysOtherwise(
  was: Assertion,
  is: readonly Assertion[],
  kept: () => ReadonlySet<string>,
): boolean {
  if (is.some((other) => !hasSameSubject(was, other) && pins(other, was))) return false;
  const alike = is.filter((other) => hasSameSubject(was, other));
  if (
    alike.some((other) => primitiveOf(other) !== undefined && primitiveOf(other) === primitiveOf(was)) &&
    alike.every((other) => other.subjects[1] === was.subjects[1])
  )
    return false;
  if (alike.length > 0 && alike.every((other) => contradicts(was, other))) return true;
  const expectsError = ({ claim, demand, node }: Assertion): boolean =>
    /^(rejects |throws)/.test(demand) ||
    /^helper|snapshot/.test(claim.matcher) ||
    /\bcatch\b|err|reject/i.test(ts.findAncestor(node, isFunction)?.getText() ?? '');
  if (was.demand.startsWith('throws') && is.length > 0 && !is.some(expectsError)) return true;
  // A bound that is looser is reported as such.
  const isTighter = (other: Assertion): boolean =>
    strength(other) > strength(was) ||
    (/^(above|below)$/.test(was.claim.matcher) && other.claim.matcher === was.claim.matcher);
  if (alike.some(isTighter)) return false;
  // The callback of `assert.throws` ends with `return true`.
  const values = literalsOf(was).filter((literal) => literal !== 'true' || was.claim.matcher !== 'throws');
  return is.some((other) => isAdjusted(was, other)) || values.some((literal) => !isAmong(literal, kept()));
}

const BROKEN = /^(undefined|NaN)$|^".*(\bundefined\b|\bNaN\b|\[object Object\]|Invalid Date)/s;

/** What speaks against an expectation that changed together with its code, where its title did not. */
export function doubtAbout(was: Assertion, is: Assertion): Doubt | undefined {
  const { title, kind } = is.unit;
  if (kind !== 'test' || title !== was.unit.title) return undefined;
  const values = (check: Assertion): string[] =>
    check.claim.subject ? expectedTokens(check) : tokensOf(check.node);
  const { lost, gained } = match(values(was), values(is), String);
  const words = new Set(title.split(/[^\w.-]+/).map((word) => word.replace(/\.$/, '')));
  const isNamed = (token: string): boolean =>
    isLiteralToken(token) && token.length > 2 && words.has(token.replace(/^["#]/, ''));
  if (lost.some(isNamed) && !gained.some(isNamed)) return 'title';
  if (!hasSameSubject(was, is)) return undefined;
  const fails = ({ demand }: Assertion): boolean => /^(rejects |throws)/.test(demand);
  const isDenied = was.claim.negated !== is.claim.negated && was.claim.matcher === is.claim.matcher;
  const isFlipped = [was.demand, is.demand].toSorted().join() === 'same false,same true';
  if (isFlipped || (isDenied && gained.length === 0) || (fails(was) && !fails(is))) return 'reversed';
  const isBroken = gained.some((token) => BROKEN.test(token)) && !is.claim.negated;
  return isBroken && lost.some((token) => isLiteralToken(token) && token !== '"') ? 'empty' : undefined;
}

/** Whether the values of an assertion went into a table, and no one row has them all. */
export function isScattered(was: Assertion, next: TestUnit): boolean {
  if (tablesOf(was.unit).length > 0 || tablesOf(next).length !== 1) return false;
  const rows = rowsOf(next).map(({ tokens }) => new Set(tokens));
  const moved = literalsOf(was).filter(
    (value) => !tokensOfUnit(next).includes(value) && rows.some((row) => row.has(value)),
  );
  return moved.length > 0 && !rows.some((row) => moved.every((value) => row.has(value)));
}

/** Whether the same result is asked of a list whose items have changed places. */
export function isReordered(was: Assertion, is: Assertion): boolean {
  if (was.demand !== is.demand) return false;
  const [old = [], next = []] = [was, is].map(({ claim: { subject } }) =>
    (subject ? descendants(subject, ts.isArrayLiteralExpression) : []).map(({ elements }) =>
      elements.map(formOf),
    ),
  );
  return old.some((items, index) => {
    const others = next[index] ?? [];
    return items.join() !== others.join() && sorted(items).join() === sorted(others).join();
  });
}
