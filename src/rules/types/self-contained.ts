import { isComponentPath } from '../../files/paths.js';
import { isReference, walk } from '../../syntax/nodes.js';
import { outlineOf } from '../../syntax/outline.js';
import { ts } from '../../syntax/ts.js';
import { restOfLine } from '../../support/text.js';
import { remember } from '../../support/memo.js';
import type { RuleContext } from '../context.js';
import type { LocatedError } from './old-errors.js';

/** A value that is used against its type. Missing, unused and clashing names are what a refactor passes through. */
const MISUSES: ReadonlySet<number> = new Set([
  2322, 2339, 2345, 2349, 2353, 2355, 2362, 2363, 2365, 2366, 2367, 2531, 2532, 2533, 2551, 2554, 2555, 2561,
  2588, 2739, 2740, 2741, 2769, 2820, 18046, 18047, 18048, 18049,
]);

/** The statement or member at an offset or, in a callback, the one that gives the callback its types. */
function statementAt(file: ts.SourceFile, offset: number): ts.Node | undefined {
  let found: ts.Node | undefined;
  walk(file, (node) => {
    const isCallback =
      ts.isArrowFunction(node) || ts.isFunctionExpression(node) || ts.isObjectLiteralExpression(node);
    if (offset < node.pos || offset >= node.end || isCallback) return false;
    if ((ts.isStatement(node) && !ts.isBlock(node)) || ts.isClassElement(node)) found = node;
    return true;
  });
  return found;
}

/** By name, the code that gives each local of a statement its type. */
function localsOf(statement: ts.Node): Map<string, ts.Node[]> {
  const locals = new Map<string, ts.Node[]>();
  walk(statement, (node) => {
    const isLocal =
      ts.isVariableDeclaration(node) ||
      ts.isParameter(node) ||
      ts.isBindingElement(node) ||
      ts.isTypeParameterDeclaration(node) ||
      ts.isDeclarationStatement(node);
    if (!isLocal || !node.name || !ts.isIdentifier(node.name)) return;
    const source = ts.findAncestor(
      node,
      (outer) => ts.isParameter(outer) || ts.isTypeParameterDeclaration(outer) || ts.isStatement(outer),
    );
    remember(locals, node.name.text, () => []).push(source ?? node);
  });
  return locals;
}

/** The lines that say something, less their indentation. */
function linesIn(text: string): string[] {
  return text.match(/[\p{L}\d].*\S|[\p{L}\d]/gu) ?? [];
}

/** Whether the latest step wrote all lines from the first of some nodes to the last. */
function isNewlyWritten(
  { change, previous = change.before }: RuleContext,
  path: string,
  file: ts.SourceFile,
  parts: readonly ts.Node[],
): boolean {
  const movedFrom = change.files.find((changed) => changed.path === path)?.movedFrom;
  const old = new Set(linesIn(previous.read(path) ?? previous.read(movedFrom ?? path) ?? ''));
  const start = file.text.lastIndexOf('\n', Math.min(...parts.map((part) => part.getStart()))) + 1;
  const end = Math.max(...parts.map((part) => part.end));
  return !linesIn(file.text.slice(start, end) + restOfLine(file.text, end)).some((line) => old.has(line));
}

/** Whether an error rests on nothing but what the latest step wrote, so that no edit elsewhere could mend it. */
export function isSelfContained(context: RuleContext, { error }: LocatedError): boolean {
  const file = MISUSES.has(error.code) ? context.after.syntax(error.path) : undefined;
  const statement =
    file &&
    statementAt(file, file.getPositionOfLineAndCharacter(error.position.line - 1, error.position.column - 1));
  // A component's markup is no statement, and can use any of its names.
  if (!file || !statement || isComponentPath(error.path)) return false;
  const { units, imports } = outlineOf(file);
  const locals = localsOf(ts.findAncestor(statement, ({ parent }) => ts.isSourceFile(parent)) ?? statement);
  const owner = ts.findAncestor(statement.parent, ts.isFunctionLike);
  const parts = new Set<ts.Node>([
    statement,
    ...(ts.isReturnStatement(statement) && owner?.type ? [owner.type] : []),
  ]);

  let reachesOut =
    ts.isClassElement(statement) && (statement.parent as ts.ClassDeclaration).heritageClauses !== undefined;
  for (const part of parts) {
    walk(part, (node) => {
      const { ThisKeyword, SuperKeyword, ImportKeyword, ImportType } = ts.SyntaxKind;
      reachesOut ||= [ThisKeyword, SuperKeyword, ImportKeyword, ImportType].includes(node.kind);
      if (!isReference(node)) return;
      reachesOut ||= units.has(node.text) || imports.has(node.text) || node.text === 'require';
      for (const local of locals.get(node.text) ?? []) parts.add(local);
    });
  }
  // In a script, any name may be another file's global.
  return !reachesOut && ts.isExternalModule(file) && isNewlyWritten(context, error.path, file, [...parts]);
}
