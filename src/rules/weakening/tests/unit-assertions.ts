import { perObject } from '../../../support/memo.js';
import { valueOf } from '../../../syntax/constants.js';
import { contains, isFunction, lastName } from '../../../syntax/expressions.js';
import { declarationOf } from '../../../syntax/scope.js';
import { formOf, isLiteralToken, tokensOf } from '../../../syntax/tokens.js';
import { ts } from '../../../syntax/ts.js';
import { assertionAt, type WrittenAssertion } from './assertions.js';
import { type TestUnit, walkUnit } from './catalogue.js';
import { type Claim, claimOf, expectedForm } from './claims.js';
import { type Flaw, flawOf } from './flaws.js';
import { guardsAt } from './guards.js';
import { EXACT, expectsPrimitive, levelOf } from './strength.js';

/** An assertion, in the forms by which it is found again on the other side of a change. */
export interface Assertion {
  readonly unit: TestUnit;
  readonly node: ts.Node;
  readonly claim: Claim;
  readonly flaw: Flaw | undefined;
  /** The subject as written, and with the unit's own variables replaced by what they hold. */
  readonly subjects: readonly [written: string, resolved: string];
  /** The matcher and what it expects. */
  readonly demand: string;
  /** Written with `if` and `throw`, which may as well be there to narrow a type. */
  readonly isGuard: boolean;
}

const MOST_RESOLVED = 3;
const LONGEST_VALUE = 600;

/** All mocks are made alike, so only its name tells one from another. */
function isMock(value: ts.Node): boolean {
  return ts.isCallExpression(value) && /^(fn|spy|stub)$/.test(lastName(value.expression) ?? '');
}

function resolvedForm(node: ts.Node, scope: ts.Node, depth: number): string {
  return tokensOf(node, (variable) => {
    const value = valueOf(variable);
    const isOwn =
      !isMock(value) &&
      !ts.isIdentifier(value) &&
      !isFunction(value) &&
      contains(scope, value) &&
      value.getWidth() < LONGEST_VALUE;
    return isOwn && depth < MOST_RESOLVED ? resolvedForm(value, scope, depth + 1) : variable.text;
  }).join(' ');
}

function checkOf(unit: TestUnit, written: WrittenAssertion, body: ts.Node, isGuard: boolean): Assertion {
  const claim = claimOf(written);
  const { subject, part, negated } = claim;
  const subjectAs = (form: (node: ts.Node) => string): string =>
    `${subject ? form(subject) : ''} ${part}`.trim();
  // Every strict equality says the same about a primitive.
  const resolved = subjectAs((node) => resolvedForm(node, body, 0));
  const [expected] = claim.expected;
  const isRecomputed =
    !negated &&
    expected &&
    ts.isCallExpression(expected) &&
    expected.arguments.length > 0 &&
    resolvedForm(expected, body, 0) === resolved;
  const isPlain = /^(same|equal|strictlyEqual)$/.test(claim.matcher) && expectsPrimitive(claim);
  const matcher = `${negated ? 'not ' : ''}${written.flags.includes('rejects') ? 'rejects ' : ''}${isPlain ? 'same' : claim.matcher}`;
  return {
    unit,
    node: written.node,
    claim,
    flaw:
      flawOf(written, claim, body) ?? (isRecomputed ? { kind: 'vacuous', reason: 'same-call' } : undefined),
    subjects: [subjectAs(formOf), resolved],
    demand: `${matcher} ${expectedForm(claim)}`,
    isGuard,
  };
}

export const checksOf: (unit: TestUnit) => readonly Assertion[] = perObject((unit: TestUnit) => {
  const checks: Assertion[] = [];
  walkUnit(unit, (node) => {
    const written = assertionAt(node);
    const body = unit.body ?? node;
    if (written) checks.push(checkOf(unit, written, body, false));
    else {
      const guards = guardsAt(node, body).map((guard) => checkOf(unit, guard, body, true));
      checks.push(...guards.filter(({ flaw }) => !flaw));
    }
  });
  return checks;
});

/** The whole assertion, less the names of the variables that the other version does not have. */
export function assertionShapeOf({ claim }: Assertion, shared: ReadonlySet<string>): string {
  const form = (node: ts.Node): string =>
    tokensOf(node, (name) => (shared.has(name.text) || !declarationOf(name) ? name.text : '_')).join(' ');
  return [
    claim.subject && form(claim.subject),
    claim.part,
    claim.negated,
    claim.matcher,
    expectedForm(claim, form),
  ].join();
}

/** The tokens of a unit's own code. */
export const tokensOfUnit: (unit: TestUnit) => readonly string[] = perObject((unit: TestUnit) =>
  unit.body && unit.kind !== 'rest' ? tokensOf(unit.body) : [],
);

/** The names and values of a unit, less those of the units inside it. */
export function ownTokensOf(unit: TestUnit): string[] {
  const tokens: string[] = [];
  walkUnit(unit, (node) => {
    if (ts.isToken(node)) tokens.push(...tokensOf(node));
  });
  return tokens;
}

/** The inputs and expected values that an assertion spells out. */
export function literalsOf({ node, claim, unit }: Assertion): string[] {
  const literals = new Set<string>();
  const collect = (root: ts.Node, depth: number): void => {
    const tokens = tokensOf(root, (variable) => {
      const value = valueOf(variable);
      if (depth < MOST_RESOLVED && !ts.isIdentifier(value) && contains(unit.node, value))
        collect(value, depth + 1);
      return '';
    });
    for (const token of tokens.filter(isLiteralToken)) literals.add(token);
  };
  // A message for the reader is neither, but a helper's chain may hold both.
  for (const part of claim.subject ? [claim.subject, ...claim.expected] : [node]) collect(part, 0);
  if (claim.implied && isLiteralToken(claim.implied)) literals.add(claim.implied);
  return literals.size > 0 || !claim.subject
    ? [...literals]
    : tokensOf(claim.subject).filter((token) => /^(null|undefined|NaN)$/.test(token));
}

/** Whether one subject is the other, or a part of it. */
export function isWithin(part: Assertion, whole: Assertion): boolean {
  return part.subjects.some(
    (subject, index) => subject !== '' && `${subject} `.startsWith(`${whole.subjects[index]} `),
  );
}

export function hasSameSubject(one: Assertion, other: Assertion): boolean {
  return one.subjects.some((subject, index) => subject !== '' && subject === other.subjects[index]);
}

/** A matcher that is not known here is taken to check a part of its subject. */
export function strength({ claim }: Assertion): number {
  return levelOf(claim) ?? 2;
}

export function assertionTextOf(checks: readonly Assertion[]): string {
  return checks.map(({ node }) => node.getText()).join('; ');
}

export function isExact({ claim }: Assertion): boolean {
  return levelOf(claim) === EXACT;
}

/** Code that grows may come to accept what it refused. */
export function expectsRefusal({ demand }: Assertion): boolean {
  return /^(rejects |throws|same (false|undefined|null|NaN)$|not truthy)/.test(demand);
}
