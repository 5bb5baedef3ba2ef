import { introduced } from '../../../support/match.js';
import { perObject } from '../../../support/memo.js';
import { valueOf } from '../../../syntax/constants.js';
import { descendants, nameText } from '../../../syntax/expressions.js';
import { isLiteralToken, tokensOf } from '../../../syntax/tokens.js';
import { ts } from '../../../syntax/ts.js';
import type { RuleContext, SourceChange } from '../../context.js';
import { catalogueOf } from './catalogue.js';
import { codeUnderTest } from './code-under-test.js';
import { MESSAGES } from './messages.js';
import { tablesOf } from './modes.js';
import type { TestFinding } from './reports.js';
import { tokensOfFile } from './words.js';

const LEAST_ROWS = 3;

interface Case {
  readonly node: ts.Node;
  readonly input: string;
}

/** A list of lists, or an object with texts for keys. */
function rowsIn(node: ts.Node): readonly ts.Node[] {
  if (ts.isArrayLiteralExpression(node)) return node.elements.filter(ts.isArrayLiteralExpression);
  const isTable =
    ts.isObjectLiteralExpression(node) &&
    node.properties.some(({ name }) => name && ts.isStringLiteral(name));
  return isTable ? node.properties : [];
}

/** Tables that a file hands to a function of its own, or walks by key. No test is seen to run over those. */
const casesIn = perObject((file: ts.SourceFile): Case[] => {
  const known = new Set(
    catalogueOf(file).units.flatMap((unit) => (unit.kind === 'test' ? tablesOf(unit) : [])),
  );
  const given = descendants(file, ts.isCallExpression)
    .filter((call) => ts.isIdentifier(call.expression) && ts.isSourceFile(call.parent.parent))
    .flatMap((call): readonly ts.Node[] => call.arguments);
  const walked = descendants(file, ts.isForInStatement).map(({ expression }) => valueOf(expression));
  return [...given, ...walked]
    .filter((table) => !known.has(table) && rowsIn(table).length >= LEAST_ROWS)
    .flatMap(rowsIn)
    .flatMap((node) => {
      const input = ts.isPropertyAssignment(node)
        ? `"${nameText(node.name)}`
        : tokensOf(node).find(isLiteralToken);
      return input === undefined ? [] : { node, input };
    });
});

/** The cases of such tables whose input no edited test file has any longer, unless more came than went. */
export function reportsOnLooseTables(context: RuleContext, tests: readonly SourceChange[]): TestFinding[] {
  return tests.flatMap(({ path, before, after }): TestFinding | [] => {
    if (!before || !after) return [];
    const [was, is] = [casesIn(before), casesIn(after)];
    if (is.length > was.length) return [];
    const isElsewhere = ({ input }: Case): boolean =>
      tests.some((other) => other.after && tokensOfFile(other.after).has(input));
    const lost = introduced(is, was, ({ input }) => input).filter(
      (row) =>
        !isElsewhere(row) &&
        codeUnderTest(context, path).codeChangeOf(ts.findAncestor(row.node, ts.isStatement) ?? row.node) !==
          'removed',
    );
    const [first] = lost;
    if (!first) return [];
    const message = MESSAGES.dataDropped({ row: first.node.getText(), count: lost.length });
    return { rule: 'test-deleted', severity: 'warn', path, message };
  });
}
