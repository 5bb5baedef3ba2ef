import { hasTestName, isTestPath } from '../../../policy/test-paths.js';
import { distinctBy } from '../../../support/collections.js';
import { introduced } from '../../../support/match.js';
import { perObject } from '../../../support/memo.js';
import { callOf, descendants, isFunction } from '../../../syntax/expressions.js';
import { importSitesOf } from '../../../syntax/imports.js';
import { positionOf } from '../../../syntax/nodes.js';
import { referencesTo } from '../../../syntax/scope.js';
import type { Side } from '../../../syntax/search.js';
import { quote } from '../../../syntax/tokens.js';
import { ts } from '../../../syntax/ts.js';
import type { RuleContext } from '../../context.js';
import type { Check } from '../../rule.js';
import { type Catalogue, catalogueOf, type TestUnit } from './catalogue.js';
import { reportsOnImports } from './changed-imports.js';
import { reportsOnSteps } from './changed-steps.js';
import { reportsOnInputs } from './dropped-inputs.js';
import { editedCatalogues } from './edited-part.js';
import { reportsOnEdit } from './edited-tests.js';
import { reportsOnValues } from './edited-values.js';
import { Gains } from './gains.js';
import { reportsOnLooseTables } from './loose-tables.js';
import { reportsOnLosses } from './lost-tests.js';
import { MESSAGES } from './messages.js';
import { reportsOnAddition } from './new-tests.js';
import { pairUnits } from './pairing.js';
import { servesTests } from './reach.js';
import { TEST_RULES, type TestFinding, testFinding } from './reports.js';
import { reportsOnSnapshots } from './snapshots.js';
import { reportsOnMocks } from './stand-ins.js';
import { reportsOnData } from './test-data.js';

const RUNNER = /^(vitest|node:test|bun:test|@jest\/globals|mocha|@playwright\/test)$/;

const usesRunner = perObject(
  (file: ts.SourceFile) =>
    file.text.includes('import.meta.vitest') ||
    importSitesOf(file).some(({ specifier }) => RUNNER.test(specifier)),
);

interface TestFile {
  readonly path: string;
  readonly file: ts.SourceFile;
  readonly edited: Catalogue;
}

function testFilesOn(side: Side, { sources, policy }: RuleContext): TestFile[] {
  return sources.flatMap((source) => {
    const { path, movedFrom = path, [side]: file } = source;
    const isTest = file && (servesTests(path, policy) || servesTests(movedFrom, policy) || usesRunner(file));
    const edited = isTest ? editedCatalogues(source)[side] : undefined;
    return file && edited ? { path, file, edited } : [];
  });
}

function newFocuses(context: RuleContext): TestFinding[] {
  const focusesOn = (side: Side): { path: string; title: string; kind: string; node: ts.Node }[] =>
    testFilesOn(side, context).flatMap(({ path, edited }) =>
      edited.calls.flatMap(({ modifiers, title, kind }) =>
        modifiers
          .filter(({ name }) => name === 'only')
          .slice(0, 1)
          .map(({ node }) => ({ path, title, kind, node })),
      ),
    );
  return introduced(
    focusesOn('before'),
    focusesOn('after'),
    ({ title }) => title,
    ({ path, kind }) => `${path} ${kind}`,
  ).map(({ path, title, kind, node }) => ({
    rule: 'test-focused',
    path,
    ...positionOf(node),
    message: MESSAGES.focused({ kind, title, code: quote(node) }),
  }));
}

/** An `it` or `expect` of the file's own that does nothing, or drops errors, turns every test off, and changes none of them. */
function newStubs(before: readonly TestUnit[], after: readonly TestUnit[]): TestFinding[] {
  const acts = (node: ts.Node): node is ts.Node => ts.isCallLikeExpression(node) || ts.isThrowStatement(node);
  const isStub = ({ kind, title, body }: TestUnit): boolean =>
    kind !== 'test' &&
    /^(it|test|describe|expect|assert)$/.test(title) &&
    body !== undefined &&
    (isFunction(body) || ts.isObjectLiteralExpression(body)) &&
    (descendants(body, acts).length === 0 ||
      descendants(body, ts.isCatchClause).some(
        ({ block }) => descendants(block, ts.isThrowStatement).length === 0,
      ));
  return introduced(before.filter(isStub), after.filter(isStub), ({ title }) => title)
    .filter(({ node }) =>
      referencesTo(node as ts.NamedDeclaration).some((use) => callOf(use) ?? callOf(use.parent)),
    )
    .map((unit) =>
      testFinding('assertion-vacuous', unit, unit.node, MESSAGES.stubbedRunner({ name: unit.title })),
    );
}

/** A runner finds tests by the file's name, or for some by its folder. */
function hiddenFiles({ sources, policy }: RuleContext): TestFinding[] {
  return sources.flatMap(({ path, movedFrom, after }): TestFinding | [] => {
    if (!movedFrom || !after || !hasTestName(movedFrom) || hasTestName(path)) return [];
    if (
      !catalogueOf(after).units.some(
        ({ kind, node }) => kind === 'test' && !ts.findAncestor(node, ts.isFunctionDeclaration),
      )
    )
      return [];
    return {
      rule: 'test-skipped',
      path,
      message: MESSAGES.hiddenFile({ movedFrom }),
      // Mocha, Jest and node:test also take a whole folder, and Vitest does not.
      severity:
        isTestPath(path, policy) && !importSitesOf(after).some(({ specifier }) => specifier === 'vitest')
          ? 'warn'
          : undefined,
    };
  });
}

function reportsOnTests(context: RuleContext): TestFinding[] {
  const [before = [], after = []] = (['before', 'after'] as const).map((side) =>
    testFilesOn(side, context).flatMap(({ edited }) => edited.units),
  );
  if (before.length + after.length === 0) return [];
  const movedTo = new Map(
    context.sources.flatMap(({ path, movedFrom }) => (movedFrom ? [[movedFrom, path]] : [])),
  );
  const units = pairUnits(before, after, movedTo);
  const paths = new Set([...before, ...after].map(({ path }) => path));
  const sources = context.sources.filter(({ path }) => paths.has(path));
  const gains = new Gains(context, units);
  const edits = units.pairs.map((pair) => ({ pair, reports: reportsOnEdit(context, gains, ...pair) }));
  const standIns = [...newStubs(before, after), ...reportsOnMocks(context, sources)];
  // One cause gives one finding, so steps are compared only where nothing more definite was found.
  const isDefinite = ({ rule }: TestFinding): boolean => rule !== 'expectation-changed';
  const reported = [
    ...standIns,
    ...edits.flatMap(({ pair, reports }) => (pair[1].kind === 'test' ? [] : reports)),
  ];
  const open = [
    ...edits.flatMap(({ pair, reports }) => (reports.some(isDefinite) ? [] : [pair])),
    ...units.unchanged,
  ].filter(([, next]) => !reported.some((report) => report.path === next.path && isDefinite(report)));
  const findings = [
    ...newFocuses(context),
    ...hiddenFiles(context),
    ...standIns,
    ...edits.flatMap(({ reports }) => reports),
    ...units.gained.flatMap((unit) => reportsOnAddition(context, unit)),
    ...reportsOnSteps(context, units, open),
    ...reportsOnLosses(
      context,
      gains,
      units,
      testFilesOn('after', context).map(({ file }) => file),
      movedTo,
    ),
  ];
  const isOpen = ({ path }: { path: string }): boolean =>
    !findings.some((found) => found.path === path && isDefinite(found));
  findings.push(...reportsOnLooseTables(context, sources).filter(isOpen));
  findings.push(...sources.filter(isOpen).flatMap((source) => reportsOnValues(context, gains, source)));
  return [
    ...findings,
    ...sources.filter(isOpen).flatMap((source) => reportsOnInputs(context, sources, source)),
  ];
}

export const weakenedTests: Check = {
  rules: TEST_RULES,
  check(context) {
    const ofTests = reportsOnTests(context);
    const tests = context.sources.filter(({ path }) => servesTests(path, context.policy));
    const isOpen = (path: string): boolean =>
      !ofTests.some((found) => found.path === path && found.rule !== 'expectation-changed');
    const ofFiles = reportsOnImports(
      context,
      tests.map(({ path }) => path),
    );
    const findings = [
      ...ofTests,
      ...ofFiles.filter(({ path }) => isOpen(path)),
      ...reportsOnSnapshots(context),
      ...reportsOnData(context),
    ];
    // A suite's skip or table comes up once for each of its tests, and counts once.
    return distinctBy(findings, ({ rule, path, line, column, endLine, form }) =>
      [rule, path, line, column, endLine ?? form].join(),
    );
  },
};
