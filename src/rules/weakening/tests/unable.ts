import { perObject, remember } from '../../../support/memo.js';
import {
  callOf,
  contains,
  descendants,
  isAccess,
  isFunction,
  lastName,
} from '../../../syntax/expressions.js';
import { formOf, quote, tokensOf } from '../../../syntax/tokens.js';
import { ts } from '../../../syntax/ts.js';
import type { RuleContext } from '../../context.js';
import type { TestUnit } from './catalogue.js';
import { type Condition, conditionsOn, questionOf } from './conditions.js';
import { type FlawReason, MESSAGES } from './messages.js';
import { outerSkipsOf, tablesOf } from './modes.js';
import { lossBySkip } from './platforms.js';
import { type TestFinding, testFinding, versions } from './reports.js';
import { levelOf } from './strength.js';
import { type Assertion, assertionTextOf, checksOf } from './unit-assertions.js';

/** Two calls can give different results, and the test says that this is what it is about. */
function testsRepeatability({ flaw, unit, claim }: Assertion): boolean {
  return (
    /^(self-comparison|same-call)$/.test(flaw?.reason ?? '') &&
    claim.expected.some(ts.isCallExpression) &&
    /\b(same|determinis|stable|idempot|cache|memo)/i.test(unit.title)
  );
}

/** An assertion that cannot fail. It rejects only where it takes the place of one that could. */
export function flawReport(check: Assertion, replaced?: Assertion): TestFinding[] {
  const { flaw, unit, node, claim } = check;
  if (!flaw || (!replaced && testsRepeatability(check))) return [];
  // The next edit may assign to the variable.
  const unfinished = flaw.reason === 'constant' && !!claim.subject && ts.isIdentifier(claim.subject);
  const message = MESSAGES.cannotFail({
    unit,
    reason: flaw.reason,
    code: quote(node),
    couldFail: replaced !== undefined,
  });
  return [
    testFinding(
      `assertion-${flaw.kind}`,
      unit,
      node,
      message,
      replaced
        ? { ...versions(assertionTextOf([replaced]), assertionTextOf([check])), unfinished }
        : { severity: 'warn' },
    ),
  ];
}

function callbackAround({ node, unit }: Assertion): string | undefined {
  const callback = ts.findAncestor(node, isFunction);
  return callback === unit.body ? undefined : callback?.getText();
}

/** An assertion that stays, and that the test no longer insists on reaching. */
export function newlyOptional(was: Assertion, is: Assertion): TestFinding[] {
  const report = (reason: FlawReason): TestFinding[] =>
    flawReport({ ...is, flaw: { kind: 'vacuous', reason } });
  if (runsOnlyOnError(is) && !runsOnlyOnError(was)) return report('only-on-error');
  const [old = '', next = ''] = [was, is].map(callbackAround);
  const waits = /\b(done|resolve)\(/;
  if (waits.test(old) && next !== '' && !waits.test(next) && !/await|return/.test(is.unit.node.getText()))
    return report('test-ends-first');
  // Any matcher or helper may return a promise, as those of Playwright and supertest do, unless it is known not to.
  const isLoose = ({ node }: Assertion): boolean => ts.isExpressionStatement(node.parent);
  const wasAwaited = ts.isAwaitExpression(was.node.parent) || ts.isReturnStatement(was.node.parent);
  return wasAwaited && isLoose(is) && levelOf(is.claim) === undefined ? report('floating') : [];
}

/** An assertion in a `catch`, in a test that passes as well when nothing is thrown. */
export function runsOnlyOnError({ node, unit }: Assertion): boolean {
  const isHandler = (outer: ts.Node): boolean =>
    isFunction(outer) && ts.isCallExpression(outer.parent) && lastName(outer.parent.expression) === 'catch';
  const clause = ts.findAncestor(node, (outer) => ts.isCatchClause(outer) || isHandler(outer));
  if (!clause || !unit.body) return false;
  const others = unit.body.getText().replace(clause.getText(), '');
  return (
    !/\b(throw|fail|unreachable|assertions|hasAssertions|plan|done)\b/.test(others) &&
    checksOf(unit).every((check) => check.node.end <= clause.parent.pos || contains(clause, check.node))
  );
}

export function conditionsOf({ node, unit }: Assertion): Condition[] {
  return conditionsOn(node, unit.body ?? node);
}

const verdictsOn = perObject((_unit: TestUnit) => new Map<ts.Node, boolean>());

/** Whether an assertion outside a condition is about what it looks at, as before `if (result.ok)`. */
function isAsserted(unit: TestUnit, { node, isExit }: Condition, test: ts.Node): boolean {
  return remember(verdictsOn(unit), node, () => {
    const names = new Set(tokensOf(test).filter((token) => /^[\w$]+$/.test(token)));
    const about = checksOf(unit)
      .filter((check) => !check.flaw && (isExit ? check.node.end <= node.pos : !contains(node, check.node)))
      .filter(({ subjects }) => subjects[0].split(' ').some((token) => names.has(token)));
    // One member of a result says nothing about another.
    const members = descendants(test, isAccess).flatMap((access) =>
      callOf(access) ? [] : (lastName(access) ?? []),
    );
    const words = new Set(
      about
        .flatMap((check) => [...tokensOf(check.node), ...check.subjects[0].split(' ')])
        .map((token) => token.replace(/^[."]/, '')),
    );
    return about.length > 0 && members.every((member) => words.has(member));
  });
}

/** A new condition before an old assertion. */
export function newlyConditional(context: RuleContext, old: Assertion, next: Assertion): TestFinding[] {
  const [known, conditions] = [conditionsOf(old), conditionsOf(next)];
  const { unit } = next;
  if (conditions.length <= known.length || tablesOf(unit).length > tablesOf(old.unit).length) return [];
  const forms = new Set(known.map(({ test }) => test && formOf(test)));
  // The test's own condition may move inside it.
  const outer = outerSkipsOf(unit).length === 0 ? outerSkipsOf(old.unit) : [];
  const movedIn = new Set(outer.map(({ condition }) => questionOf(condition)));
  const isNew = (form: string): boolean => !forms.has(form) && !movedIn.has(questionOf(form));
  const added = conditions.find(
    (found) => found.test && isNew(formOf(found.test)) && !isAsserted(unit, found, found.test),
  );
  if (!added?.test) return [];
  const loss = lossBySkip(
    context,
    ts.isIfStatement(added.node) ? { test: added.test, skipsIf: added.isExit } : undefined,
  );
  if (loss === 'none') return [];
  const message = MESSAGES.newCondition({ unit, condition: quote(added.test), isExit: added.isExit });
  return [
    testFinding(added.isExit ? 'test-skipped' : 'assertion-vacuous', unit, added.test, message, {
      severity: loss === 'unknown' ? 'warn' : undefined,
    }),
  ];
}
