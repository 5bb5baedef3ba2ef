import { match } from '../../../support/match.js';
import { perObject } from '../../../support/memo.js';
import { isFunction } from '../../../syntax/expressions.js';
import { aliasesImportedBy, namesDeclaredBy } from '../../../syntax/outline.js';
import type { Side } from '../../../syntax/search.js';
import { ts } from '../../../syntax/ts.js';
import type { SourceChange } from '../../context.js';
import { type Catalogue, catalogueOf, catalogueWithout } from './catalogue.js';
import { type TestCall, testCallOf } from './test-calls.js';

type Statements = readonly ts.Statement[];

function testCallAt(statement: ts.Statement): TestCall | undefined {
  return ts.isExpressionStatement(statement) && ts.isCallExpression(statement.expression)
    ? testCallOf(statement.expression)
    : undefined;
}

/** The statements of a suite, and its text around them. */
function suiteAt(statement: ts.Statement): { inner: Statements; frame: string } | undefined {
  const { kind, body } = testCallAt(statement) ?? {};
  if (kind !== 'suite' || !body || !isFunction(body) || !ts.isBlock(body.body)) return undefined;
  const { text } = statement.getSourceFile();
  const inner = body.body.statements;
  return { inner, frame: `${text.slice(statement.pos, inner.pos)}\0${text.slice(inner.end, statement.end)}` };
}

/** Such a statement has no effect on code that does not name what it declares. */
function onlyDeclares(statement: ts.Statement): boolean {
  return ts.isFunctionDeclaration(statement) || aliasesImportedBy(statement).length > 0;
}

/** The names that stand for something else after an edit of these statements. */
function redefinedNames(lost: Statements, gained: Statements): string[] {
  const [was = [], is = []] = [lost, gained].map((side) => side.flatMap(aliasesImportedBy));
  const imports = match(was, is, (alias) => JSON.stringify(alias));
  return [
    ...[...imports.lost, ...imports.gained].map(([name]) => name),
    ...[...lost, ...gained].filter(ts.isFunctionDeclaration).flatMap(namesDeclaredBy),
  ];
}

/** The statements of both sides that the edit has no effect on, at any depth of suites. */
function unaffected(before: Statements, after: Statements): ts.Statement[] {
  const textOf = (statement: ts.Statement): string => statement.getFullText();
  const [oldSetUp, newSetUp] = [before, after].map((side) =>
    side
      .filter((statement) => !testCallAt(statement) && !onlyDeclares(statement))
      .map(textOf)
      .join(),
  );
  if (oldSetUp !== newSetUp) return [];
  const { pairs, lost, gained } = match(before, after, textOf);
  const suites = match(lost, gained, (statement) => suiteAt(statement)?.frame).pairs;
  const kept = [
    ...pairs.flat(),
    ...suites.flatMap(([old, next]) => unaffected(suiteAt(old)?.inner ?? [], suiteAt(next)?.inner ?? [])),
  ];
  const keptText = kept.map(textOf).join();
  return redefinedNames(lost, gained).some((name) => keptText.includes(name)) ? [] : kept;
}

/** What has to be compared in a changed file. Tests that the edit has no effect on are not even listed. */
export const editedCatalogues: (source: SourceChange) => Partial<Record<Side, Catalogue>> = perObject(
  ({ before, after }: SourceChange) => {
    const left = new Set(before && after ? unaffected(before.statements, after.statements) : []);
    const of = (file: ts.SourceFile): Catalogue =>
      left.size > 0 ? catalogueWithout(file, left) : catalogueOf(file);
    return { before: before && of(before), after: after && of(after) };
  },
);
