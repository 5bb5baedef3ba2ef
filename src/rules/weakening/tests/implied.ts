import { valueOf } from '../../../syntax/constants.js';
import { contains, descendants, isFunction, lastName, unwrap } from '../../../syntax/expressions.js';
import { declarationOf } from '../../../syntax/scope.js';
import { formOf, tokensOf } from '../../../syntax/tokens.js';
import { ts } from '../../../syntax/ts.js';
import type { TestUnit } from './catalogue.js';
import { conditionsOn } from './conditions.js';
import { neighboursOf, repeatsNeighbour } from './copies.js';
import { isPinned } from './pinned.js';
import {
  type Assertion,
  checksOf,
  hasSameSubject,
  isWithin,
  strength,
  tokensOfUnit,
} from './unit-assertions.js';

/** Testing Library's queries that throw when they find nothing. */
const QUERY = /^(?:get|find)((?:All)?By[A-Z]\w*)$/;

/** That `list[2]` is missing, beside an assertion that the list has two items. */
function isPastKnownEnd({ subjects, demand }: Assertion, staying: readonly Assertion[]): boolean {
  const [, list, index] = /^(.+) #(\d+)$/.exec(subjects[0]) ?? [];
  if (list === undefined || !/^(not truthy |same undefined)$/.test(demand)) return false;
  return staying.some(
    (other) =>
      !other.flaw &&
      other.subjects[0] === `${list} .length` &&
      Number(/^same #(\d+)$/.exec(other.demand)?.[1]) <= Number(index),
  );
}

/** Whether an assertion that stays says the same in passing: that a value exists, or that a mock was called. */
function isSaidInPassing(check: Assertion, staying: readonly Assertion[]): boolean {
  if (strength(check) > 1 && check.demand !== 'calledTimes #1') return false;
  const others = staying.filter((other) => !other.flaw && isWithin(other, check));
  if (/^(not same (undefined|null)|truthy )$/.test(check.demand)) {
    return others.some((other) => strength(other) > 1 || !hasSameSubject(other, check));
  }
  if (check.demand === 'calledTimes #1')
    return others.some(({ node }) => node.getText().includes('OnceWith'));
  return check.demand === 'called ' && others.some(({ demand }) => /^called(With|Times (?!#0))/.test(demand));
}

/** The calls that a test makes on every run, and whose error would fail it. */
function plainCallsOf({ body }: TestUnit): ts.Node[] {
  if (!body || !isFunction(body) || !ts.isBlock(body.body)) return [];
  return body.body.statements
    .filter((statement) => conditionsOn(statement, body).length === 0)
    .flatMap((statement): readonly (ts.Node | undefined)[] => {
      if (ts.isVariableStatement(statement))
        return statement.declarationList.declarations.map(({ initializer }) => initializer);
      return ts.isExpressionStatement(statement) ? [statement.expression] : [];
    })
    .flatMap((node) => node ?? []);
}

function queryOf(expression: ts.Node): string | undefined {
  const call = unwrap(expression);
  const [, kind] = (ts.isCallExpression(call) && QUERY.exec(lastName(call.expression) ?? '')) || [];
  return kind && ts.isCallExpression(call) ? [kind, ...call.arguments.map(formOf)].join() : undefined;
}

/** `expect(() => run()).not.toThrow()` that became `run()`, and a query that fails by itself. */
function failsByItself({ claim, demand, node }: Assertion, next: TestUnit): boolean {
  if (!claim.subject) return false;
  const subject = valueOf(claim.subject);
  const query = /^(truthy|toBeInTheDocument|not same (null|undefined)) ?$/.test(demand) && queryOf(subject);
  if (query) {
    const isWaitedFor = (call: ts.Node): boolean =>
      ts.isAwaitExpression(call) || !/\bfind/.test(call.getText());
    return plainCallsOf(next).some((call) => queryOf(call) === query && isWaitedFor(call));
  }
  if (demand !== 'not throws ' && demand !== 'not reject ') return false;
  const code = formOf(isFunction(subject) ? subject.body : subject);
  const wasAwaited = ts.isAwaitExpression(node.parent);
  return plainCallsOf(next).some(
    (call) => formOf(call) === code && (!wasAwaited || ts.isAwaitExpression(call)),
  );
}

/** That a callback got no error, in a test that now awaits the result. */
function isAwaitedInstead({ claim: { subject }, demand }: Assertion, next: TestUnit): boolean {
  if (!subject || !ts.isIdentifier(subject) || !/^(e|err|error)$/.test(subject.text)) return false;
  const declaration = declarationOf(subject);
  return (
    /^(same (null|undefined)|not truthy |ifError )$/.test(demand) &&
    declaration !== undefined &&
    ts.isParameter(declaration) &&
    !tokensOfUnit(next).includes(subject.text) &&
    next.body !== undefined &&
    descendants(next.body, ts.isAwaitExpression).length > 0
  );
}

/** That an error is named `RangeError`, in a test that now asks for that class. */
function isAskedByClass({ subjects, demand }: Assertion, staying: readonly Assertion[]): boolean {
  const name = /^same "(\w+)$/.exec(demand)?.[1];
  const asksForClass = ({ claim, flaw }: Assertion): boolean =>
    !flaw &&
    !claim.negated &&
    /^(type|throws)$/.test(claim.matcher) &&
    claim.expected.some((node) => lastName(node) === name);
  return name !== undefined && subjects[0].endsWith(' .name') && staying.some(asksForClass);
}

/** Whether a new assertion on the same subject holds all the texts and values that an old one looked for. */
export function isFolded(check: Assertion, gained: readonly Assertion[]): boolean {
  const { claim } = check;
  // The assertions in the callback of `assert.throws` are about the error of its subject.
  const around = neighboursOf(check).earlier.find(
    (other) => other.claim.matcher === 'throws' && contains(other.node, check.node),
  );
  if (claim.negated || !(around ?? /^(contains|subset|throws)$/.test(claim.matcher))) return false;
  const wanted = claim.expected
    .flatMap((node) => tokensOf(valueOf(node)))
    .filter((token) => /\w/.test(token));
  const holdsAll = (other: Assertion): boolean => {
    const tokens = other.claim.expected.flatMap((node) => tokensOf(valueOf(node)));
    const texts = tokens.filter((token) => token.startsWith('"') || /^#\/[^|?]*$/.test(token));
    const holds = (token: string): boolean =>
      tokens.includes(token) ||
      (token.startsWith('"')
        ? texts.some((text) => text.includes(token.slice(1)))
        : texts.includes(`"${token}`));
    return wanted.every(holds);
  };
  return (
    wanted.length > 0 &&
    gained.some(
      (other) =>
        !other.claim.negated &&
        strength(other) > 1 &&
        hasSameSubject(other, around ?? check) &&
        holdsAll(other),
    )
  );
}

/** Whether the new version of a unit still fails wherever an assertion that it lost would have. */
export function isImplied(check: Assertion, next: TestUnit): boolean {
  const staying = checksOf(next);
  return (
    isPastKnownEnd(check, staying) ||
    isSaidInPassing(check, staying) ||
    isAskedByClass(check, staying) ||
    repeatsNeighbour(check, [check]) ||
    isPinned(check, staying) ||
    failsByItself(check, next) ||
    isAwaitedInstead(check, next)
  );
}
