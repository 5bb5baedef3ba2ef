import { isSourcePath } from '../../../files/paths.js';
import { introduced, type Matching } from '../../../support/match.js';
import { once, perObject } from '../../../support/memo.js';
import { valueOf } from '../../../syntax/constants.js';
import { contains, descendants, lastName } from '../../../syntax/expressions.js';
import { formOf, isLiteralToken, tokensOf } from '../../../syntax/tokens.js';
import { ts } from '../../../syntax/ts.js';
import type { RuleContext } from '../../context.js';
import { catalogueOf, type TestUnit } from './catalogue.js';
import { expectedForm } from './claims.js';
import { casesOf, type Row, rowsOf, runs } from './modes.js';
import { nearestTests, servesTests } from './reach.js';
import { isReal } from './replacement-tests.js';
import { levelOf } from './strength.js';
import {
  type Assertion,
  checksOf,
  literalsOf,
  ownTokensOf,
  strength,
  tokensOfUnit,
} from './unit-assertions.js';
import { tokensOfFile, wordsOf } from './words.js';

/** Values that say nothing about which case is meant. */
const PLAIN = /^(true|false|#[01]|")$/;

const isValue = (token: string): boolean =>
  isLiteralToken(token) || /^(null|undefined|NaN|Infinity)$/.test(token);

/** A table may put `'1.5h'` together from `1.5` and `'h'`. */
function piecesOf(text: string): string[] {
  return text.match(/\d+(\.\d+)?|\p{L}+/gu) ?? [text];
}

/** What an assertion gives the code. All values count where it does not say which are expected. */
function inputsOf(check: Assertion): string[] {
  const { claim } = check;
  const given = claim.subject
    ? [
        ...literalsOf({ ...check, claim: { ...claim, expected: [], implied: undefined } }),
        ...tokensOf(claim.subject).filter(isValue),
      ]
    : [];
  return given.some((value) => !PLAIN.test(value)) ? given : literalsOf(check);
}

function calleesOf({ claim }: Assertion): string[] {
  const calls = claim.subject ? descendants(valueOf(claim.subject), ts.isCallExpression) : [];
  return calls.flatMap(({ expression }) => lastName(expression) ?? []);
}

/** The values of a test that no assertion holds. */
function setUpOf(test: TestUnit): string[] {
  const asserted = checksOf(test).flatMap(({ node }) => tokensOf(node));
  return test.kind === 'test' ? introduced(asserted, tokensOfUnit(test), String).filter(isLiteralToken) : [];
}

/** What a test does beside asserting, in order. */
const preparationOf = perObject((test: TestUnit): string => {
  const prepares = (node: ts.Node): node is ts.Statement =>
    (ts.isExpressionStatement(node) || ts.isVariableStatement(node)) &&
    !checksOf(test).some((check) => contains(node, check.node));
  return descendants(test.node, prepares).map(formOf).join();
});

/** For each run of a test, all that it spells out. */
const runsOf = perObject((test: TestUnit): Set<string>[] => {
  const rows = rowsOf(test).map(({ tokens }) => tokens);
  return (rows.length > 0 ? rows : [[]]).map((row) => new Set([...row, ...tokensOfUnit(test)]));
});

/**
 * Where a lost check may live on in a form that cannot be followed. A loss rejects only if its inputs are neither in
 * what the change adds to the tests nor in another test.
 */
export class PossibleCoverage {
  readonly #context: RuleContext;
  readonly #units: Matching<TestUnit>;

  constructor(context: RuleContext, units: Matching<TestUnit>) {
    this.#context = context;
    this.#units = units;
  }

  mayKeepTest(test: TestUnit): boolean {
    const cases = casesOf(test).flatMap((table) => tokensOf(table).filter(isValue));
    const checks = checksOf(test).filter(({ flaw }) => !flaw);
    if (cases.length > 0 && this.#isAdded(cases, test, checks)) return true;
    const file = this.#context.after.syntax(test.path);
    if (!cases.every((value) => file && tokensOfFile(file).has(value))) return false;
    return checks.length > 0 && checks.every((check) => this.mayKeep(check));
  }

  mayKeep(check: Assertion): boolean {
    const inputs = inputsOf(check);
    // One on a caught error spells out nothing, so its test says what was tried.
    if (
      this.#isAdded(inputs.length > 0 ? inputs : setUpOf(check.unit), check.unit, [check]) ||
      this.#isInWhole(check)
    )
      return true;
    // A test that asks more of the same call also shows that it gives something.
    const values =
      strength(check) > 1 ? literalsOf(check) : inputs.filter((value) => !check.demand.endsWith(value));
    const callees = calleesOf(check);
    // Where the values say little, or no call ties them to the code, the other test has to spell out the whole subject.
    const subject =
      callees.length === 0 || values.every((value) => PLAIN.test(value))
        ? check.subjects[1].split(' ').filter((token) => !isLiteralToken(token))
        : [];
    const asksSame = (other: Assertion): boolean =>
      other.subjects[1] === check.subjects[1] && (other.demand === check.demand || strength(check) <= 1);
    // A change that only takes away has restated nothing, so another test must make this very assertion in the same state.
    const isRestating = this.#additions().some(({ pieces }) => pieces.size > 0);
    return this.#testsTrying([...setUpOf(check.unit), ...values, ...subject], check.unit, callees).some(
      (test) =>
        isRestating || (preparationOf(test) === preparationOf(check.unit) && checksOf(test).some(asksSame)),
    );
  }

  mayKeepRow({ tokens }: Row, test: TestUnit): boolean {
    const [values, checks] = [tokens.filter(isValue), checksOf(test)];
    return (
      this.#isAdded(values, test, checks) ||
      this.#testsTrying(values, test, checks.flatMap(calleesOf)).length > 0
    );
  }

  #nextOf(unit: TestUnit): TestUnit | undefined {
    return this.#units.pairs.find(([old]) => old.node === unit.node)?.[1];
  }

  /** Whether the same test newly writes out a whole that has the member and the value which an assertion was about. */
  #isInWhole({ unit, claim, subjects }: Assertion): boolean {
    const next = this.#nextOf(unit);
    const member = / \.(\w+)$/.exec(subjects[0])?.[1];
    const part = ` ${member} ${expectedForm(claim)} `;
    return (
      member !== undefined &&
      !claim.negated &&
      (next ? checksOf(next) : []).some(
        (other) =>
          !other.flaw &&
          !other.claim.negated &&
          other.claim.expected.some((whole) => `${formOf(valueOf(whole))} `.includes(part)) &&
          !checksOf(unit).some((old) => formOf(old.node) === formOf(other.node)),
      )
    );
  }

  /** Whether the change adds these values to tests that ask as much of the same code, or to helpers and data. */
  #isAdded(values: readonly string[], lost: TestUnit, checks: readonly Assertion[]): boolean {
    const callees = checks.flatMap(calleesOf);
    const isStrong = (check: Assertion): boolean =>
      !check.flaw && (strength(check) > 1 || check.demand === 'not truthy ');
    const willDo = (test: TestUnit): boolean => {
      const own = checksOf(test);
      if (test.node === this.#nextOf(lost)?.node) return false;
      if (own.length === 0) return tokensOfUnit(test).includes('(');
      const words = wordsOf(test.node, { withSetUp: true });
      return (
        (own.some(isStrong) || (isReal(test) && !checks.some(isStrong))) &&
        (callees.length === 0 ||
          callees.some((name) => words.has(name)) ||
          own.some(({ claim }) => levelOf(claim) === undefined))
      );
    };
    const additions = this.#additions().filter(({ test }) => !test || willDo(test));
    const telling = values.filter((value) => !PLAIN.test(value));
    const wanted =
      telling.length > 0 ? telling : [...values.filter((value) => /^["#]/.test(value)), ...callees];
    return (
      wanted.length > 0 &&
      wanted.flatMap(piecesOf).every((piece) => additions.some(({ pieces }) => pieces.has(piece)))
    );
  }

  /** The other tests of which one run has all these values and calls. */
  #testsTrying(values: readonly string[], lost: TestUnit, callees: readonly string[]): TestUnit[] {
    const { after } = this.#context;
    if (values.every((value) => /^(true|false)$/.test(value))) return [];
    const isStrong = (test: TestUnit): boolean =>
      checksOf(test).some((check) => !check.flaw && strength(check) > 1);
    const mayHold = (path: string): boolean => callees.every((name) => after.text(path)?.includes(name));
    return [...new Set([lost.path, ...nearestTests(after.tree)(lost.path)])]
      .filter(mayHold)
      .flatMap((path) => after.syntax(path) ?? [])
      .flatMap((file) => catalogueOf(file).units)
      .filter(({ kind, node }) => kind === 'test' && node !== this.#nextOf(lost)?.node)
      .filter(
        (test) =>
          runsOf(test).some(
            (tokens) =>
              values.every((value) => tokens.has(value)) &&
              callees.every((name) => tokens.has(name) || tokens.has(`.${name}`)),
          ) &&
          runs(test) &&
          (isStrong(test) || (isReal(test) && !isStrong(lost))),
      );
  }

  /** What the change adds to each running test, helper and file of data. */
  readonly #additions = once((): { test?: TestUnit; pieces: ReadonlySet<string> }[] => {
    const { authored, policy } = this.#context;
    const { pairs, gained } = this.#units;
    const withCases = (unit: TestUnit): string[] => [
      ...ownTokensOf(unit),
      ...(unit.kind === 'test'
        ? [
            ...casesOf(unit).flatMap((table) => tokensOf(table)),
            ...rowsOf(unit).flatMap(({ tokens }) => tokens),
          ]
        : []),
    ];
    const allOf = (unit: TestUnit): string[] => [
      ...withCases(unit),
      ...(unit.kind === 'test' && unit.body ? wordsOf(unit.body, { withSetUp: false }) : []),
    ];
    const inUnits = [
      ...gained.map((unit) => ({ unit, tokens: allOf(unit) })),
      // A test under a new title may be several old ones, and then its old values serve them all.
      ...pairs.map(([old, unit]) => ({
        unit,
        tokens: old.title === unit.title ? introduced(withCases(old), withCases(unit), String) : allOf(unit),
      })),
    ];
    return [
      ...inUnits
        .filter(({ unit }) => runs(unit))
        .map(({ unit, tokens }) => ({
          test: unit.kind === 'test' ? unit : undefined,
          pieces: new Set(tokens.flatMap(piecesOf)),
        })),
      ...authored
        .filter(({ path }) => servesTests(path, policy) && !isSourcePath(path))
        .map(({ before, after }) => ({
          pieces: new Set(introduced(piecesOf(before ?? ''), piecesOf(after ?? ''), String)),
        })),
    ];
  });
}
