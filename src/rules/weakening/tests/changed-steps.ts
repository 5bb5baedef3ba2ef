import type { Codebase } from '../../../project/codebase.js';
import { distinctBy } from '../../../support/collections.js';
import { match, type Matching } from '../../../support/match.js';
import { once } from '../../../support/memo.js';
import { functionOf } from '../../../syntax/constants.js';
import { contains, isAssignment, isFunction, lastName, wrapped } from '../../../syntax/expressions.js';
import { pathOf } from '../../../syntax/parse.js';
import { formOf, quote } from '../../../syntax/tokens.js';
import { ts } from '../../../syntax/ts.js';
import type { Message } from '../../../verdict/message.js';
import type { RuleContext } from '../../context.js';
import { catalogueOf, type TestUnit } from './catalogue.js';
import { codeUnderTest } from './code-under-test.js';
import { assertingHelpersOf } from './helpers.js';
import { MESSAGES } from './messages.js';
import { casesOf, runs, tablesOf } from './modes.js';
import { type TestFinding, testFinding, type TestRule } from './reports.js';
import { type Step, stepsOf } from './steps.js';
import { type Assertion, checksOf } from './unit-assertions.js';

type Difference = Pick<Matching<Step>, 'lost' | 'gained'>;

/** Ways to wait, loop, watch and tidy up, of which one serves as well as another. */
const NEUTRAL =
  /^((before|after)(Each|All)?|then|finally|resolve|all|Promise|promisify|done|end|forEach|entries|\+|catch|fn|spy|spyOn|(get|find)(All)?By\w+|mocked|bind|expect|hasAssertions|fail|unreachable|(mock)?([cC]lear|[rR]estore|[rR]eset)(AllMocks)?|unstubAll\w+|use(Real|Fake)Timers|run\w*Timers\w*|cleanup|close|onTestFinished|act|step|waitFor)$/;
/** Makes unequal results equal. */
const EVENS_OUT =
  /^(sort|toSorted|reverse|toReversed|trim\w*|replace(All)?|to(Lower|Upper)Case|toFixed|round|floor|ceil|trunc|abs|normalize|slice|substring|filter|Set|omit|delete property|\?\?|\|\|)$/;
/** Changes what passing means, for every test. */
const OF_RUNNER =
  /\b(addEqualityTesters|overwrite(Method|Property)|retryTimes)\b|^process\.(exit|on\(.(un|exit))|^(assert|expect|\S*\.result)\.\w+ = /;

/** A change to the steps of more files than this moves the tests to another style. */
const MOST_FILES = 4;

const isValue = ({ kind }: Step): boolean => kind === 'value' || kind === 'expected';
const isStatement = ({ node }: Step): boolean => ts.isExpressionStatement(wrapped(node).parent);
const tampers = (step: Step): boolean => isStatement(step) && OF_RUNNER.test(step.node.getText());

function isCleanUp({ node }: Step): boolean {
  const tidies = (outer: ts.Node): boolean =>
    (ts.isCallExpression(outer) &&
      /^(after(Each|All)?|onTestFinished)$/.test(lastName(outer.expression) ?? '')) ||
    (ts.isBlock(outer) && (outer.parent as ts.TryStatement).finallyBlock === outer);
  return ts.findAncestor(node, tidies) !== undefined;
}

/** What a spy is put on is only watched until the spy is given an answer. */
function isWatched({ node: { parent } }: Step): boolean {
  return ts.isCallExpression(parent) && lastName(parent.expression) === 'spyOn';
}

/** A condition on an assertion or on a whole test has a rule of its own. */
function isCondition(test: TestUnit, { node }: Step): boolean {
  if (ts.isCatchClause(node)) return false;
  const branch = ts.findAncestor(node, (outer) => ts.isIfStatement(outer) || ts.isCatchClause(outer));
  return !!branch && isPartOf(test, branch) && /\b(expect|assert|return|throw|skip)\b/.test(branch.getText());
}

/** How often a value is worked out does not matter. How often a statement runs does. */
function differences(before: readonly Step[], after: readonly Step[]): Difference {
  const [old = [], next = []] = [before, after].map((steps) =>
    steps.filter(
      (step) => tampers(step) || (!NEUTRAL.test(step.name) && !isCleanUp(step) && !isWatched(step)),
    ),
  );
  const nameOf = (step: Step): string => `${isValue(step)} ${step.name}`;
  const { lost, gained } = match(old, next, (step) => `${nameOf(step)} ${formOf(step.node)}`, nameOf);
  const missingFrom = (side: readonly Step[]): ((step: Step) => boolean) => {
    const names = new Set(side.map(nameOf));
    return (step) => (isStatement(step) && !isValue(step)) || !names.has(nameOf(step));
  };
  return {
    lost: lost.filter(missingFrom(next)),
    gained: gained.filter(({ kind }) => kind !== 'expected').filter(missingFrom(old)),
  };
}

/** The first statement of a test that changed places with another, or with an assertion. */
function movedStatement(old: TestUnit, next: TestUnit, before: Step[], after: Step[]): ts.Node | undefined {
  const inOrder = (unit: TestUnit, steps: readonly Step[]): ts.Node[] =>
    [...steps.filter((step) => !isValue(step) && isStatement(step)), ...checksOf(unit)]
      .map(({ node }) => node)
      .filter((node) => isPartOf(unit, node))
      .toSorted((a, b) => a.pos - b.pos);
  const assertions = new Set([old, next].flatMap(checksOf).map(({ node }) => node));
  const keyOf = (node: ts.Node): string => (assertions.has(node) ? '' : formOf(node));
  const [was, is] = [inOrder(old, before), inOrder(next, after)];
  const { lost, gained } = match(was, is, formOf);
  if (lost.length + gained.length > 0) return undefined;
  return is.find((node, index) => keyOf(node) !== '' && keyOf(node) !== keyOf(was[index] ?? node));
}

function isPartOf(unit: TestUnit, node: ts.Node): boolean {
  return node.getSourceFile() === unit.node.getSourceFile() && contains(unit.node, node);
}

function evensOut(unit: TestUnit, { kind, name, node }: Step): boolean {
  // A helper counts where it is put around both sides of a comparison.
  const isAroundBoth = ({ claim: { subject, expected } }: Assertion): boolean =>
    [subject, expected[0]].every((side) => {
      const helper = side && ts.isCallExpression(side) ? functionOf(side.expression) : undefined;
      return helper?.getSourceFile() === node.getSourceFile() && contains(helper, node);
    });
  return (
    kind === 'operation' &&
    EVENS_OUT.test(name) &&
    (isPartOf(unit, node) || checksOf(unit).some(isAroundBoth))
  );
}

/** The project's code that a test no longer runs, if it does that work itself or runs none at all. */
function unusedCode(
  lost: readonly Step[],
  gained: readonly Step[],
  all: readonly Step[],
  isSpare: (step: Step) => boolean,
): Step[] {
  const isCode = ({ kind }: Step): boolean => kind === 'code';
  const isReplaced = gained.some((step) => !isValue(step))
    ? gained.filter(isCode).every(isSpare)
    : !all.some(isCode);
  return lost.filter((step) => isReplaced && isCode(step) && !all.some(({ name }) => name === step.name));
}

/** The node may be in a helper of another file. */
function findingAt(rule: TestRule, unit: TestUnit, node: ts.Node, message: Message): TestFinding {
  return testFinding(rule, { ...unit, path: pathOf(node.getSourceFile()) ?? unit.path }, node, message);
}

function reportOnDifference(
  unit: TestUnit,
  { lost, gained }: Difference,
  moved: ts.Node | undefined,
  isAlone: boolean,
): TestFinding | undefined {
  const evening = gained.find((step) => evensOut(unit, step));
  // Many steps in the place of others say the same in other words.
  if (lost.length > 1 && gained.length > 0 && !evening) return undefined;
  const report = (words: typeof MESSAGES.stepAdded, node: ts.Node, at: ts.Node = node): TestFinding => {
    // A value means little without what it is given to.
    const code = quote(ts.isToken(node) ? node.parent : node);
    const rule = isAlone ? 'test-changed-alone' : 'expectation-doubtful';
    return findingAt(rule, unit, at, words({ unit, code, isAlone }));
  };
  const added = evening ?? gained.find((step) => !isValue(step)) ?? gained[0];
  if (added) return report(MESSAGES.stepAdded, added.node);
  if (lost[0]) return report(MESSAGES.stepDropped, lost[0].node, unit.node);
  return moved && report(MESSAGES.stepMoved, moved);
}

/** Compares what the two versions of a test do, apart from the way in which they assert. */
class ChangedSteps {
  readonly #context: RuleContext;
  readonly #newTests: readonly TestUnit[];

  constructor(context: RuleContext, { gained }: Matching<TestUnit>) {
    this.#context = context;
    this.#newTests = gained.filter((unit) => unit.kind === 'test' && runs(unit));
  }

  /** What went to a new test, as when one is split, is not lost. */
  readonly #ofNewTests = once(() => {
    const { after, policy } = this.#context;
    const steps = this.#newTests.flatMap((unit) => stepsOf(after, policy, unit));
    return new Set(steps.flatMap(({ name, node }) => [name, formOf(node)]));
  });

  reportOn(old: TestUnit, next: TestUnit): TestFinding | undefined {
    const { before, after, policy } = this.#context;
    const [was, is] = [stepsOf(before, policy, old), stepsOf(after, policy, next)];
    const found = differences(was, is);
    const moved = movedStatement(old, next, was, is);
    if (found.lost.length + found.gained.length === 0 && !moved) return undefined;
    const tampering = found.gained.find(tampers)?.node;
    if (tampering)
      return findingAt('code-bypassed', next, tampering, MESSAGES.runnerAltered({ code: quote(tampering) }));

    const code = codeUnderTest(this.#context, old.path);
    const isTest = next.kind === 'test';
    const isAlone = code.isUntouched(isTest ? old.node : undefined);
    const lacksCause = isAlone || (isTest && code.isSlight(old.node));
    const { lost, gained } = this.#unexplained(old, next, found);
    // Other code that the change leaves alone says nothing about the code that it edits.
    const isSpare = ({ name, node }: Step): boolean =>
      code.declares(name) && code.codeChangeOf(node) === 'untouched';
    const unused = unusedCode(lost, found.gained, is, (step) => !isAlone && isSpare(step)).find(
      ({ node }) => {
        const change = code.codeChangeOf(node);
        return isTest && change !== 'removed' && (lacksCause || change !== 'untouched');
      },
    );
    if (unused)
      return findingAt(
        'code-bypassed',
        next,
        next.node,
        MESSAGES.codeUnused({ unit: next, name: unused.name }),
      );
    // Beside a real change to the code, only what evens a result out still counts.
    const evening = lost.length === 0 ? gained.filter((step) => evensOut(next, step)) : [];
    const left = lacksCause ? { lost, gained } : { lost: [], gained: evening };
    return reportOnDifference(next, left, isAlone ? moved : undefined, isAlone);
  }

  /** Steps come with the assertions, rows and tests that need them, and go with them. Changed values have their own report. */
  #unexplained(old: TestUnit, next: TestUnit, { lost, gained }: Difference): Difference {
    if (tablesOf(old).length !== tablesOf(next).length)
      return {
        lost: [],
        gained: gained.filter((step) => /^(filter|some)$/.test(step.name) || evensOut(next, step)),
      };
    const growth = checksOf(next).length - checksOf(old).length;
    const assertsAnew = growth > 0 || assertingHelpersOf(this.#context, next, old).length > 0;
    const isRevalued = lost.some(isValue);
    const oldForms = new Set(checksOf(old).map(({ node }) => formOf(node)));
    const lastOld = checksOf(next).findLast(({ node }) => oldForms.has(formOf(node)))?.node.pos ?? 0;
    const altersOld = (node: ts.Node): boolean => isAssignment(node) && node.pos < lastOld;
    const isOverride = (node: ts.Node): boolean => isAssignment(node) && isFunction(node.right);
    const servesOthers = ({ node }: Step): boolean =>
      next.kind === 'test' && isPartOf(next, node)
        ? assertsAnew && !altersOld(node)
        : this.#newTests.length > 0 && !isOverride(node);
    // A test that moves, or a hook that does, meets set-up that was there all along.
    const isShared = (step: Step, other: Codebase): boolean => {
      const file = step.node.getSourceFile();
      const countIn = (text: string = ''): number => text.split(step.node.getText()).length;
      return !!step.isAround && countIn(other.text(pathOf(file) ?? '')) >= countIn(file.text);
    };
    const counts = (unit: TestUnit, step: Step, other: Codebase): boolean =>
      !isShared(step, other) && !(unit.kind === 'test' && isCondition(unit, step));
    return {
      lost: lost.filter(
        (step) =>
          !isValue(step) &&
          (growth >= 0 || isStatement(step)) &&
          counts(old, step, this.#context.after) &&
          !this.#ofNewTests().has(growth < 0 ? step.name : formOf(step.node)),
      ),
      gained: gained.filter(
        (step) =>
          !servesOthers(step) &&
          !(
            step.kind === 'value' &&
            (isRevalued || casesOf(next).some((table) => contains(table, step.node)))
          ) &&
          counts(next, step, this.#context.before),
      ),
    };
  }
}

/** `pairs` may hold tests whose own text is the same, since a hook or a helper may not be. */
export function reportsOnSteps(
  context: RuleContext,
  units: Matching<TestUnit>,
  pairs: Matching<TestUnit>['pairs'],
): TestFinding[] {
  const steps = new ChangedSteps(context, units);
  // What a file with tests does around them is compared as a part of each.
  const isSupport = ({ node, path }: TestUnit): boolean =>
    !path.includes('bench') &&
    catalogueOf(node.getSourceFile()).units.every(
      (unit) => unit.kind !== 'test' && (unit.kind !== 'rest' || checksOf(unit).length === 0),
    );
  const reports = pairs
    .filter(([old, next]) =>
      next.kind === 'test' ? runs(old) && runs(next) : isSupport(old) && isSupport(next),
    )
    .flatMap(([old, next]) => steps.reportOn(old, next) ?? []);
  if (new Set(reports.map(({ path }) => path)).size > MOST_FILES) return [];
  return distinctBy(reports, ({ path, message }) => `${path} ${message.id}`);
}
