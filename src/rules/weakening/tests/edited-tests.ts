import { introduced, match } from '../../../support/match.js';
import { contains, descendants, lastName } from '../../../syntax/expressions.js';
import { isReference } from '../../../syntax/nodes.js';
import { referencesTo } from '../../../syntax/scope.js';
import { formOf, isLiteralToken, quote } from '../../../syntax/tokens.js';
import { ts } from '../../../syntax/ts.js';
import type { RuleContext } from '../../context.js';
import { catalogueOf, type TestUnit } from './catalogue.js';
import { codeUnderTest } from './code-under-test.js';
import { questionOf } from './conditions.js';
import { EditedChecks } from './edited-checks.js';
import type { Gains } from './gains.js';
import { MESSAGES } from './messages.js';
import { retriesOf, type Row, rowsOf, runs, type Skip, skipsOf, tablesOf, withoutTitle } from './modes.js';
import { lossBySkip } from './platforms.js';
import { type TestFinding, testFinding, versions } from './reports.js';
import { changedSetUp, droppedItems } from './set-up.js';
import { conditionsOf } from './unable.js';
import { checksOf, tokensOfUnit } from './unit-assertions.js';
import { wordsOf } from './words.js';

export function skipReport(
  test: TestUnit,
  { node, condition }: Skip,
  isNew: boolean,
  isLikelyHarmless: boolean = isNew,
): TestFinding {
  const owner = test.calls.findLast(({ call }) => contains(call, node));
  const unit = { ...test, title: owner?.title ?? test.title };
  const isSuite = owner?.kind === 'suite';
  const extent = condition ? 'conditional' : 'always';
  const message = MESSAGES.skipped({
    isSuite,
    title: isSuite ? unit.title : test.title,
    code: quote(node),
    how: isNew ? 'new' : extent,
  });
  return testFinding('test-skipped', unit, node, message, {
    severity: isLikelyHarmless ? 'warn' : undefined,
  });
}

function newSkips(context: RuleContext, old: TestUnit, next: TestUnit): TestFinding[] {
  const was = skipsOf(old).filter(({ when }) => lossBySkip(context, when) !== 'none');
  // A condition that all its assertions stood under may become the test's own.
  const stoodUnder = ({ condition }: Skip): boolean =>
    checksOf(old).length > 0 &&
    checksOf(old).every((check) =>
      conditionsOf(check).some(({ test }) => test && questionOf(formOf(test)) === questionOf(condition)),
    ) &&
    checksOf(next).every((check) => conditionsOf(check).length === 0);
  const is = skipsOf(next).filter(
    (skip) => (was.length > 0 || !stoodUnder(skip)) && lossBySkip(context, skip.when) !== 'none',
  );
  // A condition that was only reworded is not a new one.
  const added =
    is.find(({ condition }) => condition === '') ??
    (is.length > was.length ? introduced(was, is, ({ condition }) => condition)[0] : undefined);
  return added ? [skipReport(next, added, false, lossBySkip(context, added.when) === 'unknown')] : [];
}

function newRetries(old: TestUnit, next: TestUnit): TestFinding[] {
  const [[was], [is]] = [retriesOf(old), retriesOf(next)];
  if (was || !is || next.kind !== 'test') return [];
  const message = MESSAGES.retried({ unit: next, code: quote(is.node) });
  return [testFinding('assertion-swallowed', next, is.node, message, { severity: 'warn' })];
}

function filteredRows(old: TestUnit, next: TestUnit): TestFinding[] | undefined {
  const filters = (unit: TestUnit): ts.Node[] =>
    tablesOf(unit).filter(
      (table) =>
        ts.isCallExpression(table) && /^(filter|slice|toSpliced)$/.test(lastName(table.expression) ?? ''),
    );
  const [filter] = tablesOf(old).length > 0 ? filters(next).slice(filters(old).length) : [];
  if (!filter) return undefined;
  const message = MESSAGES.rowsFiltered({ unit: next, code: quote(filter) });
  return [testFinding('test-skipped', next, filter, message, { severity: 'warn' })];
}

/** A table's own runner often lets a row say that it is skipped, or that only it runs. */
function markedRows(old: TestUnit, next: TestUnit): TestFinding[] | undefined {
  const marksOf = (unit: TestUnit): ts.Node[] =>
    rowsOf(unit).flatMap(({ node }) => {
      const row = withoutTitle(node);
      const fields = ts.isObjectLiteralExpression(row) ? row.properties : [];
      return fields.filter((field) => /^(skip|only|todo)\s*:\s*true$/.test(field.getText()));
    });
  const [mark] = marksOf(next).slice(marksOf(old).length);
  if (!mark || rowsOf(next).length > rowsOf(old).length) return undefined;
  const message = MESSAGES.rowsFiltered({ unit: next, code: quote(mark) });
  return [testFinding('test-skipped', next, mark, message, { severity: 'warn' })];
}

function reversedRows(
  context: RuleContext,
  gains: Gains,
  old: TestUnit,
  next: TestUnit,
): TestFinding[] | undefined {
  const row = introduced(rowsOf(next), rowsOf(old), ({ text }) => text).find((lost) =>
    gains.reverses(lost, old),
  );
  if (!row) return undefined;
  const rule = codeUnderTest(context, old.path).isUntouched(old.node)
    ? 'test-changed-alone'
    : 'expectation-doubtful';
  return [testFinding(rule, next, next.node, MESSAGES.rowReversed({ unit: next, row: row.text }))];
}

function changedRows(context: RuleContext, gains: Gains, old: TestUnit, next: TestUnit): TestFinding[] {
  const rows = rowsOf(next);
  const { lost, gained } = match(
    rowsOf(old),
    rows,
    ({ tokens }) => tokens.join(' '),
    ({ tokens }) => tokens.filter(isLiteralToken).join(' ') || undefined,
  );
  const kept = new Set(rows.map(({ text }) => text));
  const missing = lost.filter((row) => !kept.has(row.text) && !gains.spellsOut(row));
  const [first] = missing;
  const [table] = tablesOf(next);
  if (!first || !table || (rows.length === 0 && !ts.isArrayLiteralExpression(table))) return [];
  const textOf = (some: readonly Row[]): string => some.map(({ text }) => text).join(', ');
  const shown = versions(textOf(missing), textOf(gained));
  const code = codeUnderTest(context, old.path);
  const at = gained[0]?.table ?? rows[0]?.table ?? table;
  if (gained.length < missing.length) {
    if (missing.every(({ node }) => code.codeChangeOf(node) === 'removed')) return [];
    const codeChange = code.codeChangeOf(old.node);
    if (!/^(reduced|removed)$/.test(codeChange)) {
      const message = MESSAGES.rowDeleted({ unit: next, row: first.text });
      return [
        testFinding('test-deleted', next, at, message, {
          before: shown.before,
          form: shown.form,
          severity:
            codeChange === 'rewritten' || missing.every((row) => gains.coverage.mayKeepRow(row, old))
              ? 'warn'
              : undefined,
          unfinished: true,
        }),
      ];
    }
  }
  const isRewritten = (): boolean => {
    const values = (some: readonly Row[]): string[] =>
      some.flatMap(({ tokens }) => tokens.filter(isLiteralToken));
    const elsewhere = new Set([
      ...gains.spelledOutBy(next),
      ...gained.flatMap(({ node }) => [...wordsOf(node, { withSetUp: false })]),
    ]);
    // A row that is written out in full takes no value from another.
    const isWritten = gained.every(({ node }) => descendants(node, isReference).length === 0);
    const isCut = (row: Row): boolean =>
      gained.every((other) => introduced(values([other]), values([row]), String).length > 0);
    return (
      (isWritten &&
        gained.length === missing.length &&
        missing.length < rows.length &&
        missing.some(isCut)) ||
      values(missing).length === values(gained).length ||
      values(missing).some((value) => !elsewhere.has(value))
    );
  };
  if (code.isUntouched(old.node) && isRewritten())
    return [
      testFinding('test-changed-alone', next, at, MESSAGES.changedAlone({ unit: next, ...shown }), shown),
    ];
  if (!gains.hasNewTests && gained.length <= missing.length && code.isSlight(old.node)) {
    const doubtful = MESSAGES.doubtful({ unit: next, ...shown, doubt: 'slight' });
    return [testFinding('expectation-doubtful', next, at, doubtful, shown)];
  }
  const message = MESSAGES.rowsChanged({ unit: next, row: first.text });
  return code.isChanged ? [testFinding('expectation-changed', next, at, message, shown)] : [];
}

/** Whether a shared value is what some assertion expects. */
function isExpected({ node }: TestUnit): boolean {
  const uses = referencesTo(node as ts.NamedDeclaration);
  return catalogueOf(node.getSourceFile())
    .units.filter((unit) => unit.kind === 'test' && uses.some((use) => contains(unit.node, use)))
    .some((unit) =>
      checksOf(unit).some(({ claim }) =>
        claim.expected.some((expected) => uses.some((use) => contains(expected, use))),
      ),
    );
}

/** A test whose assertions stand, and whose inputs do not. */
function changedLiterals(context: RuleContext, gains: Gains, old: TestUnit, next: TestUnit): TestFinding[] {
  const lost = introduced(tokensOfUnit(next), tokensOfUnit(old), String).filter(isLiteralToken);
  const gained = introduced(tokensOfUnit(old), tokensOfUnit(next), String).filter(isLiteralToken);
  if (lost.length === 0 || gained.length === 0 || !old.body || !next.body || gains.tabulates(lost)) return [];
  if (
    (next.kind === 'value' ? !isExpected(next) : next.kind !== 'test') ||
    !codeUnderTest(context, old.path).isChanged
  )
    return [];
  const message = MESSAGES.literalsChanged({ unit: next });
  return [
    testFinding(
      'expectation-changed',
      next,
      next.node,
      message,
      versions(old.body.getText(), next.body.getText()),
    ),
  ];
}

/** What the new version of a unit checks less than the old. */
export function reportsOnEdit(
  context: RuleContext,
  gains: Gains,
  old: TestUnit,
  next: TestUnit,
): TestFinding[] {
  if (!runs(old)) return [];
  const skips = newSkips(context, old, next);
  if (!runs(next)) return skips;
  const ofChecks = new EditedChecks(context, gains, old, next).reports;
  const hasTable = next.kind === 'test' && checksOf(next).length > 0 === checksOf(old).length > 0;
  const reports = [
    ...skips,
    ...newRetries(old, next),
    ...ofChecks,
    ...(hasTable
      ? (filteredRows(old, next) ??
        markedRows(old, next) ??
        reversedRows(context, gains, old, next) ??
        changedRows(context, gains, old, next))
      : droppedItems(context, gains, old, next)),
  ];
  // Set-up goes with the assertion or the row that needed it.
  const isExplained = reports.some(
    ({ rule }) => rule !== 'matcher-weakened' && rule !== 'assertion-swallowed',
  );
  return [
    ...(reports.length > 0 ? reports : changedLiterals(context, gains, old, next)),
    ...(isExplained ? [] : changedSetUp(context, gains, old, next)),
  ];
}
