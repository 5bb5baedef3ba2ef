import { perObject } from '../../../support/memo.js';
import { truthOf, valueOf } from '../../../syntax/constants.js';
import { callOf, descendants, isFunction, lastName, receiverOf } from '../../../syntax/expressions.js';
import { declarationOf, referencesTo } from '../../../syntax/scope.js';
import { formOf, tokensOf } from '../../../syntax/tokens.js';
import { ts } from '../../../syntax/ts.js';
import { type TestUnit, walkUnit } from './catalogue.js';
import { conditionsOn } from './conditions.js';
import type { SkipCondition } from './platforms.js';
import type { Modifier } from './test-calls.js';

const MOST_SPREADS = 2;

/** Something that keeps a test from running, or from failing. */
export interface Skip {
  readonly node: ts.Node;
  /** Empty when it always applies. */
  readonly condition: string;
  /** The condition, where there is just one. */
  readonly when?: SkipCondition;
}

function skipBy({ name, node, argument }: Modifier): Skip | [] {
  if (/^(skip|todo|fixme|fails|failing|fail|expectFailure)$/.test(name)) return { node, condition: '' };
  if (!argument || (name !== 'skipIf' && name !== 'runIf')) return [];
  const truth = truthOf(argument);
  if (truth === undefined)
    return { node, condition: formOf(argument), when: { test: argument, skipsIf: name === 'skipIf' } };
  return truth === (name === 'skipIf') ? { node, condition: '' } : [];
}

/** `this.skip()`, `t.skip()`, `test.skip(condition)` and a `skip` taken from the context. */
function isSkipCall(call: ts.CallExpression, callback: ts.Node): boolean {
  const name = lastName(call.expression) ?? '';
  if (!/^(skip|todo|fixme|pending)$/.test(name)) return false;
  const owner = receiverOf(call) ?? call.expression;
  if (!ts.isIdentifier(owner)) return owner.kind === ts.SyntaxKind.ThisKeyword;
  const declaration = declarationOf(owner);
  if (owner.text === 'test') return !call.arguments.some(isFunction);
  return declaration
    ? ts.findAncestor(declaration, ts.isParameter)?.parent === callback
    : owner.text === 'pending';
}

function skipsCalledIn(callback: ts.Node, calls: readonly ts.CallExpression[]): Skip[] {
  return calls
    .filter((call) => isSkipCall(call, callback))
    .map((node) => {
      const given = node.arguments.slice(0, 1).filter((first) => truthOf(first) !== true);
      const around = conditionsOn(node, callback);
      const tests = [...given, ...around.flatMap(({ test }) => test ?? [])];
      const [test] = tests;
      const isPlain = test && around.every((found) => !found.isExit && ts.isIfStatement(found.node));
      return {
        node,
        condition: tests.map(formOf).join(),
        when: isPlain ? { test, skipsIf: true } : undefined,
      };
    });
}

/** `this.skip()` in a `before` hook skips the whole suite. */
const skipsInHooks = perObject((suite: ts.Node): Skip[] =>
  (isFunction(suite) && ts.isBlock(suite.body) ? suite.body.statements : [])
    .flatMap((statement) =>
      ts.isExpressionStatement(statement) && ts.isCallExpression(statement.expression)
        ? statement.expression
        : [],
    )
    .filter((hook) => /^before(Each|All)?$/.test(lastName(hook.expression) ?? ''))
    .flatMap((hook) => hook.arguments.filter(isFunction))
    .flatMap((callback) => skipsCalledIn(callback, descendants(callback, ts.isCallExpression))),
);

/** The skips that can be seen without reading the test's body. */
export function outerSkipsOf({ calls, node, body }: TestUnit): Skip[] {
  const around = conditionsOn(node, node.getSourceFile()).map((found) => ({
    node: found.test ?? found.node,
    condition: found.never || !found.test ? '' : formOf(found.test),
    when:
      found.test && ts.isIfStatement(found.node) ? { test: found.test, skipsIf: found.isExit } : undefined,
  }));
  return [
    ...calls.flatMap(({ modifiers }) => modifiers.flatMap(skipBy)),
    ...calls.flatMap((call) => (call.kind === 'suite' && call.body ? skipsInHooks(call.body) : [])),
    ...around,
    ...(body ? [] : [{ node, condition: '' }]),
  ];
}

export const skipsOf: (test: TestUnit) => readonly Skip[] = perObject((test: TestUnit) => {
  if (test.kind !== 'test') return [];
  const calls: ts.CallExpression[] = [];
  walkUnit(test, (node) => {
    if (ts.isCallExpression(node)) calls.push(node);
  });
  return [...outerSkipsOf(test), ...skipsCalledIn(test.body ?? test.node, calls)];
});

export function retriesOf({ calls }: TestUnit): Modifier[] {
  return calls
    .flatMap(({ modifiers }) => modifiers)
    .filter(({ name, argument }) => name === 'retry' && argument && truthOf(argument) !== false);
}

export function runs(test: TestUnit): boolean {
  return skipsOf(test).every(({ condition }) => condition !== '');
}

/** One case of a test that runs for each row of a table. */
export interface Row {
  readonly table: ts.Node;
  readonly node: ts.Node;
  readonly text: string;
  readonly tokens: readonly string[];
}

/** The items of a list, with those of the lists that are spread into it. */
function itemsOf({ elements }: ts.ArrayLiteralExpression, depth: number = 0): ts.Node[] {
  return elements.flatMap((item) => {
    const spread = ts.isSpreadElement(item) && depth < MOST_SPREADS ? valueOf(item.expression) : undefined;
    return spread && ts.isArrayLiteralExpression(spread) ? itemsOf(spread, depth + 1) : item;
  });
}

/** The object whose entries a table lists, or else the table. */
function sourceOf(table: ts.Node): ts.Node {
  const isListing =
    ts.isCallExpression(table) && /^(entries|keys|values)$/.test(lastName(table.expression) ?? '');
  return isListing && table.arguments[0] ? valueOf(table.arguments[0]) : table;
}

/** The key of a row with fields is a title. That of a single value is the input. */
export function withoutTitle(row: ts.Node): ts.Node {
  return ts.isPropertyAssignment(row) && ts.isObjectLiteralExpression(row.initializer)
    ? row.initializer
    : row;
}

const rowsIn = perObject((table: ts.Node): Row[] => {
  if (ts.isObjectLiteralExpression(table))
    return table.properties.map((row) => ({
      table,
      node: row,
      text: row.getText(),
      tokens: tokensOf(withoutTitle(row)),
    }));
  if (ts.isArrayLiteralExpression(table))
    return itemsOf(table).map((row) => ({ table, node: row, text: row.getText(), tokens: tokensOf(row) }));
  if (!ts.isTemplateExpression(table)) return [];
  const rows: ts.Node[][] = [];
  let gap = table.head.text;
  for (const { expression, literal } of table.templateSpans) {
    if (gap.includes('\n') || rows.length === 0) rows.push([]);
    rows.at(-1)?.push(expression);
    gap = literal.text;
  }
  return rows.map((cells) => ({
    table,
    node: cells[0] ?? table,
    text: cells.map((cell) => cell.getText()).join(' | '),
    tokens: cells.flatMap((cell) => tokensOf(cell)),
  }));
});

function listLoopedBy(node: ts.Node): ts.Node[] {
  if (ts.isForOfStatement(node)) return [node.expression];
  const receiver =
    ts.isCallExpression(node) && lastName(node.expression) === 'forEach' ? receiverOf(node) : undefined;
  return receiver ? [receiver] : [];
}

/** The tables of `each`, and the lists of the loops around a test. */
export function outerTablesOf({ calls, node }: TestUnit): ts.Node[] {
  const tables = calls.flatMap(({ modifiers }) =>
    modifiers.flatMap(({ name, argument }) => (/^(each|for)$/.test(name) && argument) || []),
  );
  for (let outer = node.parent; outer; outer = outer.parent) tables.push(...listLoopedBy(outer));
  return tables.map(valueOf).map(sourceOf);
}

export const tablesOf: (test: TestUnit) => readonly ts.Node[] = perObject((test: TestUnit) => {
  const tables = outerTablesOf(test);
  walkUnit(test, (node) => {
    const lists = listLoopedBy(node);
    if (lists.length > 0 && /\b(expect|assert)/.test(node.getText()))
      tables.push(...lists.map(valueOf).map(sourceOf));
  });
  return tables;
});

/** What a test takes its cases from: its tables, and the calls of a function that declares it. */
export function casesOf(test: TestUnit): ts.Node[] {
  const maker = ts.findAncestor(test.node, isFunction);
  const named = maker && (ts.isVariableDeclaration(maker.parent) ? maker.parent : maker);
  const calls =
    named && (ts.isVariableDeclaration(named) || ts.isFunctionDeclaration(named))
      ? referencesTo(named).flatMap((use) => callOf(use) ?? [])
      : [];
  return [...tablesOf(test), ...calls];
}

export function rowsOf(test: TestUnit): Row[] {
  return tablesOf(test).flatMap(rowsIn);
}
