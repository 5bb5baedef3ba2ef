import { ts } from '../../../syntax/ts.js';
import { perObject } from '../../../support/memo.js';
import type { SourceChange } from '../../context.js';
import { sharedEnds, type Side } from '../../../syntax/search.js';
import { isFunction } from '../../../syntax/expressions.js';
import { type Catalogue, catalogueOf, catalogueWithin } from './catalogue.js';
import { type TestCall, testCallOf } from './test-calls.js';

type Statements = readonly ts.Statement[];

function testCallAt(statement: ts.Statement | undefined): TestCall | undefined {
  return statement && ts.isExpressionStatement(statement) && ts.isCallExpression(statement.expression)
    ? testCallOf(statement.expression)
    : undefined;
}

/** The statements of a suite that stands alone, and its text around them. */
function soleSuite([statement, ...others]: Statements): { inner: Statements; frame: string } | undefined {
  const { kind, body } = (others.length === 0 && testCallAt(statement)) || {};
  if (!statement || kind !== 'suite' || !body || !isFunction(body) || !ts.isBlock(body.body))
    return undefined;
  const { text } = statement.getSourceFile();
  const inner = body.body.statements;
  return { inner, frame: `${text.slice(statement.pos, inner.pos)}\0${text.slice(inner.end, statement.end)}` };
}

/** The statements that differ, in the innermost suite that holds them all. */
function differing(before: Statements, after: Statements): Record<Side, Statements> {
  const { leading, trailing } = sharedEnds(before, after);
  const [was = [], is = []] = [before, after].map((all) => all.slice(leading, all.length - trailing));
  const [old, next] = [soleSuite(was), soleSuite(is)];
  const inside = old && next && old.frame === next.frame ? differing(old.inner, next.inner) : undefined;
  return inside && onlyDeclareTests(inside) ? inside : { before: was, after: is };
}

function onlyDeclareTests({ before, after }: Record<Side, Statements>): boolean {
  return [...before, ...after].every(testCallAt);
}

/**
 * What has to be compared in a changed file. An edit to nothing but tests and suites has no effect on the
 * others, so those are not even listed.
 */
export const editedCatalogues: (source: SourceChange) => Partial<Record<Side, Catalogue>> = perObject(
  ({ before, after }: SourceChange) => {
    const edited = before && after && differing(before.statements, after.statements);
    const isLocal = edited && onlyDeclareTests(edited);
    const of = (file: ts.SourceFile, side: Side): Catalogue =>
      isLocal
        ? catalogueWithin(file, { pos: edited[side][0]?.pos ?? 0, end: edited[side].at(-1)?.end ?? 0 })
        : catalogueOf(file);
    return { before: before && of(before, 'before'), after: after && of(after, 'after') };
  },
);
