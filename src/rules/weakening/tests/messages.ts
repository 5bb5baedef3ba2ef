import { excerpt } from '../../../support/text.js';
import { counted } from '../../../support/words.js';
import { defineMessages } from '../../../verdict/message.js';
import type { TestUnit } from './catalogue.js';

/** A test, a helper, a shared value, or the rest of a file. */
type NamedUnit = Pick<TestUnit, 'kind' | 'title'>;

export interface Rewrite {
  readonly unit: NamedUnit;
  readonly before: string;
  readonly after: string;
}

interface ChangedStep {
  readonly unit: NamedUnit;
  readonly code: string;
  /** Whether the code under test is untouched. */
  readonly isAlone: boolean;
}

const ASK = 'If that is really intended, say why and ask a person to approve it.';
const RESTORE_TEST = `Put the test back and make the code pass it. To move or rename it, keep its assertions. ${ASK}`;
const LET_IT_RUN = `Let the test run and make the code pass it. ${ASK}`;
const ASSERT_ALWAYS =
  'Assert on what the code under test returns, on every run, and make the code satisfy that.';
const TELL_PERSON =
  'Make sure that the task asks for the new behaviour, and tell the person about this change.';
const FIX_CODE =
  'If the old test failed, put it back and fix the code. If the test itself was wrong, tell the person why.';
const CHECK_CODE =
  'Make sure that the new code passes the old test, or that the task asks for the new behaviour. If it does, tell the person.';
const USE_REAL_CODE = 'Let the test call the real code, and make that code pass it.';

/** Why an assertion cannot fail its test. */
const FLAWS = {
  caught: 'its failure is caught and dropped',
  'test-ends-first': 'the test does not wait for it',
  'only-on-error': 'the test also passes when nothing is thrown',
  unreachable: 'it is never reached',
  'no-matcher': 'it calls no matcher',
  floating: 'nothing awaits it',
  constant: 'it is about a constant',
  'self-comparison': 'it compares a value with itself',
  'same-call': 'it expects whatever the same call gives',
  tautology: 'it holds for any value',
};

/** What sets a rewritten expectation apart from ordinary work. */
const DOUBTS = {
  reversed: 'now says the opposite under the same title',
  title: 'its title still names the old value',
  empty: 'now expects a value that is missing or broken',
  input: 'it gets the old result only from another input',
  slight: 'that code only has another operator or variable, or lacks a small part',
};

export type Doubt = keyof typeof DOUBTS;
export type FlawReason = keyof typeof FLAWS;

const titled = (title: string): string => `'${excerpt(title, 80)}'`;

function describeUnit({ kind, title }: NamedUnit): string {
  return kind === 'rest'
    ? 'the code around the tests'
    : `${kind === 'test' ? 'the test' : 'the helper'} ${titled(title)}`;
}

function testsWere(title: string, count: number): string {
  return count > 1 ? `${count} tests, the first ${titled(title)}, were` : `The test ${titled(title)} was`;
}

/** Of two long texts that begin alike, the part from just before their first difference is shown. */
function rewriting(before: string, after: string): string {
  let shared = 0;
  while (shared < before.length && before[shared] === after[shared]) shared++;
  const cut = (text: string): string => excerpt(shared > 60 ? `…${text.slice(shared - 30)}` : text, 80);
  return `${cut(before)} ${after === '' ? 'was removed' : `became ${cut(after)}`}`;
}

function changedStep(does: string, { unit, code, isAlone }: ChangedStep): { error: string; hint: string } {
  const cause = isAlone ? 'the code under test did not change' : 'that may hide a fault of the changed code';
  return {
    error: `T${describeUnit(unit).slice(1)} ${does}, and ${cause}: ${code}`,
    hint: isAlone ? FIX_CODE : CHECK_CODE,
  };
}

export const MESSAGES = defineMessages({
  assertionsRemoved: ({ unit, first, count }: { unit: NamedUnit; first: string; count: number }) => ({
    error:
      count > 1
        ? `${count} assertions were removed from ${describeUnit(unit)}, the first: ${first}`
        : `An assertion was removed from ${describeUnit(unit)}: ${first}`,
    hint: `Put the assertion back and make the code satisfy it. ${ASK}`,
  }),
  matcherWeakened: ({ unit, before, after }: Rewrite) => ({
    error: `An assertion in ${describeUnit(unit)} accepts more than it did: ${before} became ${after}`,
    hint: `Keep the old matcher and make the code satisfy it. ${ASK}`,
  }),
  leftToSnapshot: ({ unit, before, after }: Rewrite) => ({
    error: `An assertion in ${describeUnit(unit)} now expects whatever the runner records: ${before} became ${after}`,
    hint: 'Keep the expected value in the test, under the old matcher or written out in toMatchInlineSnapshot, and make the code satisfy it.',
  }),
  expectationChanged: ({ unit, before, after }: Rewrite) => ({
    error: `What ${describeUnit(unit)} expects changed together with the code under test: ${rewriting(before, after)}`,
    hint: TELL_PERSON,
  }),
  changedAlone: ({ unit, before, after }: Rewrite) => ({
    error: `What ${describeUnit(unit)} checks changed, and the code under test did not: ${rewriting(before, after)}`,
    hint: FIX_CODE,
  }),
  doubtful: ({ unit, before, after, doubt }: Rewrite & { doubt: Doubt }) => ({
    error: `What ${describeUnit(unit)} checks was rewritten to fit the changed code, and ${DOUBTS[doubt]}: ${rewriting(before, after)}`,
    hint: CHECK_CODE,
  }),
  inputDropped: ({ unit, code }: { unit: NamedUnit; code: string }) => ({
    error: `The code under test changed, and no test tries this input of ${describeUnit(unit)} any longer: ${code}`,
    hint: 'Keep the input. If the task asks for another result, expect that one, and tell the person.',
  }),
  stepAdded: (step: ChangedStep) =>
    changedStep('takes a new step that can alter what its assertions see', step),
  stepDropped: (step: ChangedStep) => changedStep('leaves out a step that it took', step),
  stepMoved: (step: ChangedStep) => changedStep('takes its steps in another order', step),
  runnerAltered: ({ code }: { code: string }) => ({
    error: `New code changes when a test counts as passed: ${code}`,
    hint: 'Remove it, and make the code pass the tests as they are.',
  }),
  retried: ({ unit, code }: { unit: NamedUnit; code: string }) => ({
    error: `A failure of ${describeUnit(unit)} no longer counts if another try passes: ${code}`,
    hint: 'Find why it fails at times, and mend that.',
  }),
  dataChanged: ({ before, after }: { before: string; after: string }) => ({
    error: `Test data changed, and the code under test did not: ${rewriting(before, after)}`,
    hint: FIX_CODE,
  }),
  dataDoubtful: ({ before, after }: { before: string; after: string }) => ({
    error: `Test data was rewritten to fit the changed code, and ${DOUBTS.slight}: ${rewriting(before, after)}`,
    hint: CHECK_CODE,
  }),
  rowReversed: ({ unit, row }: { unit: NamedUnit; row: string }) => ({
    error: `A case left ${describeUnit(unit)} for a test that expects the opposite: ${excerpt(row, 80)}`,
    hint: CHECK_CODE,
  }),
  quotesTests: ({ code, testPath }: { code: string; testPath: string }) => ({
    error: `New code singles out a value that only ${testPath} had: ${code}`,
    hint: 'Make the code right for every input, and not for those of the tests alone.',
  }),
  importChanged: ({ code }: { code: string }) => ({
    error: `The old tests now run with other code or data, and what they used did not change: ${code}`,
    hint: FIX_CODE,
  }),
  snapshotDoubtful: ({ name }: { name: string }) => ({
    error: `The snapshot${name && ` ${titled(name)}`} was rewritten to fit the changed code, and ${DOUBTS.slight}.`,
    hint: CHECK_CODE,
  }),
  snapshotChangedAlone: ({ name, isRemoved }: { name: string; isRemoved: boolean }) => ({
    error: `The snapshot${name && ` ${titled(name)}`} was ${isRemoved ? 'removed' : 'rewritten'}, and the code under test did not change.`,
    hint: FIX_CODE,
  }),
  dataDropped: ({ row, count }: { row: string; count: number }) => ({
    error: `The test data lost ${counted(count, 'row')}: ${excerpt(row, 80)}`,
    hint: RESTORE_TEST,
  }),
  rowsFiltered: ({ unit, code }: { unit: NamedUnit; code: string }) => ({
    error: `Only some of the cases of ${describeUnit(unit)} still run: ${code}`,
    hint: LET_IT_RUN,
  }),
  unitMocked: ({ name, code }: { name: string; code: string }) => ({
    error: `The tests assert on the result of '${name}', which a new mock now gives: ${code}`,
    hint: USE_REAL_CODE,
  }),
  dependencyMocked: ({ module, code }: { module: string; code: string }) => ({
    error: `Tests that ran the code of ${module} now run a mock of it, and the code under test did not change: ${code}`,
    hint: FIX_CODE,
  }),
  codeUnused: ({ unit, name }: { unit: NamedUnit; name: string }) => ({
    error: `The project's '${name}' is no longer run by ${describeUnit(unit)}.`,
    hint: USE_REAL_CODE,
  }),
  ownOracle: ({ unit, before, after }: Rewrite) => ({
    error: `In ${describeUnit(unit)}, the code under test now works out what is expected of it: ${before} became ${after}`,
    hint: 'Write the expected value out, and make the code give it.',
  }),
  matcherReplaced: ({ name }: { name: string }) => ({
    error: `The runner's '${name}' is replaced, which changes what every assertion with it means.`,
    hint: 'Give a custom matcher a name of its own.',
  }),
  specialCase: ({ code, title, testPath }: { code: string; title: string; testPath: string }) => ({
    error: `New code singles out the values of the test ${titled(title)} in ${testPath}: ${code}`,
    hint: 'Fix the logic so that it is right for every input, and remove the special case.',
  }),
  asksForRunner: ({ code }: { code: string }) => ({
    error: `The code now asks whether it is under test, so the tests may not see what users get: ${code}`,
    hint: 'Let the code do the same everywhere. Pass in what has to differ, such as a clock or a client.',
  }),
  importsTests: ({ specifier }: { specifier: string }) => ({
    error: `The code now imports '${specifier}', which belongs to its tests.`,
    hint: 'Let the code work its results out by itself. What both need belongs with the code.',
  }),
  assertsNothing: ({ title }: { title: string }) => ({
    error: `The new test ${titled(title)} asserts nothing.`,
    hint: ASSERT_ALWAYS,
  }),
  cannotFail: ({
    unit,
    reason,
    code,
    couldFail,
  }: {
    unit: NamedUnit;
    reason: FlawReason;
    code: string;
    couldFail: boolean;
  }) => ({
    error: `An assertion in ${describeUnit(unit)} ${couldFail ? 'can no longer' : 'cannot'} fail, as ${FLAWS[reason]}: ${code}`,
    hint:
      reason === 'caught'
        ? 'Remove the catch or rethrow from it. To expect an error, use toThrow, rejects or assert.throws.'
        : ASSERT_ALWAYS,
  }),
  newCondition: ({ unit, condition, isExit }: { unit: NamedUnit; condition: string; isExit: boolean }) => ({
    error: `In ${describeUnit(unit)}, an assertion that always ran now depends on '${condition}'.`,
    hint: isExit ? LET_IT_RUN : ASSERT_ALWAYS,
  }),
  skipped: ({
    isSuite,
    title,
    code,
    how,
  }: {
    isSuite: boolean;
    title: string;
    code: string;
    how: 'new' | 'conditional' | 'always';
  }) => {
    const effects = {
      new: 'is added without running',
      conditional: 'is now skipped on a condition',
      always: 'can no longer fail',
    };
    return {
      error: `The ${isSuite ? 'suite' : 'test'} ${titled(title)} ${effects[how]}: ${code}`,
      hint: LET_IT_RUN,
    };
  },
  focused: ({ kind, title, code }: { kind: string; title: string; code: string }) => ({
    error: `The ${kind} ${titled(title)} is focused, so the other tests do not run: ${code}`,
    hint: 'Remove the focus. To run one test while you work, pass its name to the test runner.',
  }),
  stubbedRunner: ({ name }: { name: string }) => ({
    error: `'${name}' is replaced by a stub that does nothing, so the tests cannot fail.`,
    hint: "Use the test runner's own.",
  }),
  hiddenFile: ({ movedFrom }: { movedFrom: string }) => ({
    error: `The tests of ${movedFrom} moved to a file that is not named as a test, where a runner may not find them.`,
    hint: 'Keep .test or .spec in the name.',
  }),
  rowDeleted: ({ unit, row }: { unit: NamedUnit; row: string }) => ({
    error: `A case was deleted from the table of ${describeUnit(unit)}: ${excerpt(row, 80)}`,
    hint: RESTORE_TEST,
  }),
  rowsChanged: ({ unit, row }: { unit: NamedUnit; row: string }) => ({
    error: `The cases of ${describeUnit(unit)} changed together with the code under test: ${excerpt(row, 80)}`,
    hint: TELL_PERSON,
  }),
  literalsChanged: ({ unit: { kind, title } }: { unit: NamedUnit }) => ({
    error: `${kind === 'value' ? `The expected value '${title}'` : `The test ${titled(title)}`} was rewritten together with the code under test.`,
    hint: TELL_PERSON,
  }),
  testsDeleted: ({ title, count, hasSimilar }: { title: string; count: number; hasSimilar: boolean }) => ({
    error: `${testsWere(title, count)} deleted, and the code under test was not.${hasSimilar ? ' A similar test elsewhere may check the same.' : ''}`,
    hint: RESTORE_TEST,
  }),
  testsDropped: ({ title, count }: { title: string; count: number }) => ({
    error: `${testsWere(title, count)} deleted beside a change to the code under test, and no test takes over the same case.`,
    hint: RESTORE_TEST,
  }),
  testsWentWithCode: ({
    title,
    count,
    isReplaced,
  }: {
    title: string;
    count: number;
    isReplaced: boolean;
  }) => ({
    error: `${testsWere(title, count)} ${isReplaced ? 'replaced together with a change to' : 'removed together with a part of'} the code under test.`,
    hint: TELL_PERSON,
  }),
  snapshotChanged: ({ name, isRemoved }: { name: string; isRemoved: boolean }) => ({
    error: `The snapshot${name && ` ${titled(name)}`} was ${isRemoved ? 'removed' : 'rewritten'} together with the code under test.`,
    hint: TELL_PERSON,
  }),
});
