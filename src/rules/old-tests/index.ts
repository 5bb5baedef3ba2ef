import { ToolError } from '../../project/tools/runner.js';
import { distinctBy, groupBy } from '../../support/collections.js';
import { perObject } from '../../support/memo.js';
import { descendants } from '../../syntax/expressions.js';
import { positionOf } from '../../syntax/nodes.js';
import { ts } from '../../syntax/ts.js';
import type { Position } from '../../verdict/violation.js';
import type { OldTestsOutcome, RuleContext } from '../context.js';
import type { CheckFinding, ProcessCheck, RuleFamily } from '../rule.js';
import { MESSAGES } from './messages.js';
import { RUNNERS, type TestResult } from './runners.js';
import type { TestEdit } from './test-edits.js';
import { nameOf, type OldFailure, OldTests, type Trial } from './trial.js';

const BENT = 'test-bent';
const CHANGED = 'behaviour-changed';
/** A test that is written before its code does not load either, and nor does a file with no test. The runner works. */
const AWAITS_CODE =
  /(Cannot find module|Failed to load url|Failed to resolve import) ['"]?(\.|[^@'"\s]+\.[cm]?[jt]sx?\b)|does not provide an export|at least one test|No test suite found/;
/** One renamed export fails every old file. Past this many warnings, the last one counts the rest. */
const MOST_WARNINGS = 3;

const oldTestsOf = perObject((context: RuleContext) => {
  const runner = context.tools && context.policy.run?.tests;
  return runner && new OldTests(context, RUNNERS[runner]);
});

const titledCallsIn = perObject((file: ts.SourceFile) =>
  descendants(file, ts.isCallExpression).flatMap((call) => {
    const [title, ...rest] = call.arguments;
    const isTest =
      title && ts.isStringLiteralLike(title) && title.text !== '' && rest.some(ts.isFunctionLike);
    return isTest ? { call, title: title.text } : [];
  }),
);

/** The calls that may declare a test in the new version of its file. A wrapper may have added to the title. */
function declarationsOf({ titles }: TestResult, file: ts.SourceFile | undefined): ts.CallExpression[] {
  const name = titles.at(-1) ?? '';
  const calls = (file ? titledCallsIn(file) : []).filter(({ title }) => name.includes(title));
  const longest = Math.max(...calls.map(({ title }) => title.length));
  return calls.filter(({ title }) => title.length === longest).map(({ call }) => call);
}

function findingFor(
  context: RuleContext,
  tests: OldTests,
  group: readonly OldFailure[],
  moreFiles: number = 0,
): CheckFinding {
  const first = group[0] as OldFailure;
  const { failure = '', fate } = first;
  const path = tests.newPathOf(first.path);
  const [call] = declarationsOf(first, context.after.syntax(path));
  const names = group.map(nameOf);
  const place = { path, ...(call && positionOf(call.arguments[0] ?? call)), form: names.join('\n') };
  if (fate !== 'bent') {
    const failedBefore = fate !== 'changed';
    return {
      ...place,
      rule: CHANGED,
      message: MESSAGES.behaviourChanged({ names, failure, failedBefore, moreFiles }),
    };
  }
  const edits = tests.edits.all().filter((edit) => edit.tests.includes(first.path));
  const message = MESSAGES.bent({ names, failure, edited: edits.map((edit) => edit.path) });
  return {
    ...place,
    rule: BENT,
    message,
    severity: edits.some(({ isDoubtful }) => isDoubtful) ? 'warn' : undefined,
  };
}

function findingsOf(context: RuleContext, tests: OldTests, { failures }: Trial): CheckFinding[] {
  const byFile = (fate: OldFailure['fate']): OldFailure[][] => [
    ...groupBy(
      failures.filter((test) => test.fate === fate),
      ({ path }) => path,
    ).values(),
  ];
  const changed = byFile('changed');
  const told = distinctBy(changed, ([first]) => first?.failure).slice(0, MOST_WARNINGS);
  return [
    // A failure that the change hides is never left out.
    ...[...byFile('bent'), ...byFile('changed-and-failed-before')].map((group) =>
      findingFor(context, tests, group),
    ),
    ...told.map((group) =>
      findingFor(context, tests, group, group === told.at(-1) ? changed.length - told.length : 0),
    ),
  ];
}

/** A test that was skipped or fails in every version shows nothing about its own lines, or about a file that it uses. */
function outcomeOf(
  context: RuleContext,
  tests: OldTests,
  { path }: TestEdit,
  ran: readonly TestResult[],
  failed: readonly OldFailure[],
): OldTestsOutcome {
  const file = context.after.syntax(tests.newPathOf(path));
  const untried = [
    ...ran.filter(({ status }) => status === 'skipped'),
    ...failed.filter(({ fate, titles }) => fate === 'unsettled' || titles.length === 0),
  ];
  const places = untried.map((test) =>
    test.path === path ? declarationsOf(test, file).map((call) => positionOf(call)) : [],
  );
  const outcome = failed.some(({ fate }) => fate !== 'unsettled') ? 'failed' : 'passed';
  return (line) => {
    const holds = ({ line: from, endLine: to = from }: Position): boolean => from <= line && line <= to;
    return places.some((calls) => calls.length === 0 || calls.some(holds)) ? undefined : outcome;
  };
}

/** Says of each edited file what its old tests have shown, and lists those that showed nothing. */
function settle(context: RuleContext, tests: OldTests, { results, failures }: Trial): void {
  const unsettled = failures.filter(({ fate }) => fate === 'unsettled');
  for (const test of distinctBy(unsettled, ({ path }) => path)) {
    const subject = test.titles.length === 0 ? 'The file' : `The test '${nameOf(test)}'`;
    context.skip({
      rule: BENT,
      path: test.path,
      reason: `${subject} fails with and without the change: ${test.failure}`,
    });
  }
  const resultsIn = groupBy(results, ({ path }) => path);
  const failuresIn = groupBy(failures, ({ path }) => path);
  for (const edit of tests.edits.all()) {
    const ran = edit.tests.flatMap((path) => resultsIn.get(path) ?? []);
    if (ran.every(({ status }) => status === 'skipped')) {
      const reason = `${context.policy.run?.tests} runs none of the tests that depend on it.`;
      context.skip({ rule: BENT, path: edit.path, reason });
      continue;
    }
    const outcome = outcomeOf(
      context,
      tests,
      edit,
      ran,
      edit.tests.flatMap((path) => failuresIn.get(path) ?? []),
    );
    for (const path of [edit.path, tests.newPathOf(edit.path)]) context.noteOldTests(path, outcome);
  }
}

const oldTests: ProcessCheck = {
  rules: [
    { name: BENT, gate: 'CHECKS_WEAKENED', needsPerson: true },
    { name: CHANGED, gate: 'CHECKS_WEAKENED', severity: 'warn' },
  ],
  needs: "the project's test runner",
  runsTool: true,
  appliesTo: (context) => (oldTestsOf(context)?.edits.all().length ?? 0) > 0,
  async check(context) {
    const tests = oldTestsOf(context) as OldTests;
    const trial = await tests.trial();
    const { results, failures } = trial;
    const unable = failures.filter(
      ({ fate, titles, failure = '' }) =>
        fate === 'unsettled' && titles.length === 0 && !AWAITS_CODE.test(failure),
    );
    if (unable.length > 0 && unable.length === results.length)
      throw new ToolError(
        `\`${context.policy.run?.tests}\` cannot load ${unable[0]?.path}.`,
        unable[0]?.failure,
      );
    settle(context, tests, trial);
    return findingsOf(context, tests, trial);
  },
};

export const oldTestsFamily: RuleFamily = { processChecks: [oldTests] };
