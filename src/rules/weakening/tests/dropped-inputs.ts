import { perObject } from '../../../support/memo.js';
import { lastName } from '../../../syntax/expressions.js';
import { positionOf } from '../../../syntax/nodes.js';
import { formOf, isLiteralToken, quote, tokensOf } from '../../../syntax/tokens.js';
import { ts } from '../../../syntax/ts.js';
import type { RuleContext, SourceChange } from '../../context.js';
import { catalogueOf, type TestUnit } from './catalogue.js';
import { codeUnderTest } from './code-under-test.js';
import { MESSAGES } from './messages.js';
import { type Row, rowsOf, runs, withoutTitle } from './modes.js';
import type { TestFinding } from './reports.js';
import { checksOf, expectsRefusal } from './unit-assertions.js';

/** A change that drops more inputs than this from one file rewrites its tests. */
const MOST_DROPPED = 3;

/** Values that a test gives to functions of the code: the arguments of a call, or the first cell of a row. */
interface Input {
  readonly test: TestUnit;
  readonly node: ts.Node;
  readonly values: readonly ts.Node[];
  readonly callees: readonly string[];
}

function firstCellOf({ node }: Row): ts.Node {
  const row = withoutTitle(node);
  if (ts.isArrayLiteralExpression(row)) return row.elements[0] ?? row;
  const field = ts.isObjectLiteralExpression(row) ? row.properties[0] : undefined;
  return field && ts.isPropertyAssignment(field) ? field.initializer : row;
}

function inputsOf(test: TestUnit): Input[] {
  const calls = checksOf(test)
    .filter((check) => !check.flaw && !expectsRefusal(check))
    .flatMap(({ claim: { subject } }) => (subject && ts.isCallExpression(subject) ? subject : []));
  const calleesOf = (some: readonly ts.CallExpression[]): string[] =>
    some.flatMap(({ expression }) => lastName(expression) ?? []);
  return [
    ...calls.map((call) => ({ test, node: call, values: call.arguments, callees: calleesOf([call]) })),
    ...rowsOf(test).map((row) => ({
      test,
      node: row.node,
      values: [firstCellOf(row)],
      callees: calleesOf(calls),
    })),
  ];
}

const literalsOf = ({ values }: Input): string[] =>
  values.flatMap((value) => tokensOf(value)).filter(isLiteralToken);

const inputsIn = perObject((file: ts.SourceFile): Input[] =>
  catalogueOf(file)
    .units.filter((unit) => unit.kind === 'test' && runs(unit))
    .flatMap(inputsOf),
);

/**
 * Inputs that no test tries any longer, beside a change to the code that they went to. A change of behaviour gives an
 * old input a new result, and a hidden fault takes the input away.
 */
export function reportsOnInputs(
  context: RuleContext,
  tests: readonly SourceChange[],
  { path, before, after }: SourceChange,
): TestFinding[] {
  const code = codeUnderTest(context, path);
  if (!before || !after || !code.isChanged) return [];
  const forms = tests.flatMap((test) => (test.after ? `${formOf(test.after)} ` : []));
  const isTried = ({ values }: Input): boolean =>
    forms.some((form) => form.includes(` ${values.map(formOf).join(' ')} `));
  const dropped = inputsIn(before).filter((input) => literalsOf(input).length > 0 && !isTried(input));
  const isUnexplained = (input: Input): boolean =>
    input.callees.some((name) => code.keepsParameters(name)) &&
    /^(tweaked|changed|rewritten|reduced)$/.test(code.codeChangeOf(input.test.node)) &&
    code.codeChangeOf(input.node) !== 'removed' &&
    // A bound that moves takes its test along.
    !code.editsAnyOf(
      input.test.node,
      literalsOf(input).filter((value) => !/^#[012]$/.test(value)),
    );
  const first = dropped.length > MOST_DROPPED ? undefined : dropped.find(isUnexplained);
  if (!first) return [];
  const { test, node } = first;
  const successor = catalogueOf(after).units.find(({ title }) => title === test.title);
  return [
    {
      rule: 'expectation-doubtful',
      path,
      ...(successor && positionOf(successor.node)),
      message: MESSAGES.inputDropped({ unit: test, code: quote(node) }),
      form: formOf(node),
    },
  ];
}
