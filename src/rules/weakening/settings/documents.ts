import type { Codebase } from '../../../project/codebase.js';
import { hasModifier } from '../../../syntax/nodes.js';
import { whyUnreadable } from '../../../syntax/readable.js';
import { ts } from '../../../syntax/ts.js';

import { isRecord } from '../../../support/record.js';
import { isSourcePath } from '../../../files/paths.js';
import { readData } from '../../../data/read.js';
import { quote } from '../../../syntax/tokens.js';
import { valueOf } from '../../../syntax/scope.js';
import { isAssignment, isFunction, lastName, nameText, returnedBy } from '../../../syntax/expressions.js';

/** Marks a value that only running the file would give. Its source text follows. */
export const COMPUTED = '\0';
const DEEPEST = 24;
const MOST_VALUES = 100_000;

/** The value under some keys, whatever shape the user's file turns out to have. */
export function settingAt(value: unknown, ...keys: readonly string[]): unknown {
  return keys.reduce(
    (outer, key) => (isRecord(outer) && Object.hasOwn(outer, key) ? outer[key] : undefined),
    value,
  );
}

export function settingsEntriesOf(value: unknown): [string, unknown][] {
  return isRecord(value) ? Object.entries(value) : [];
}

export function listOf(value: unknown): unknown[] {
  return value === undefined || value === null ? [] : [value].flat();
}

export function textsOf(value: unknown): string[] {
  return listOf(value).filter((item) => typeof item === 'string');
}

/** Reads what a module spells out, without running it. A call such as `defineConfig(…)` stands for its arguments. */
function evaluate(root: ts.Node): unknown {
  let budget = MOST_VALUES;
  const valueAt = (expression: ts.Node, depth: number): unknown => {
    const node = valueOf(expression);
    const inner = (child: ts.Node): unknown => valueAt(child, depth + 1);
    if (depth > DEEPEST || budget-- < 0) return COMPUTED;
    if (ts.isStringLiteralLike(node)) return node.text;
    if (ts.isSpreadElement(node)) return inner(node.expression);
    if (ts.isArrayLiteralExpression(node))
      return node.elements.flatMap((item) => (ts.isSpreadElement(item) ? inner(item) : [inner(item)]));
    if (ts.isObjectLiteralExpression(node))
      return Object.fromEntries(node.properties.flatMap((property) => entriesFor(property, inner)));
    if (ts.isCallExpression(node) && lastName(node.expression) === 'globalIgnores')
      return { ignores: node.arguments.slice(0, 1).flatMap(inner) };
    const parts = isFunction(node)
      ? returnedBy(node)
      : ts.isCallExpression(node) && node.arguments.some(isStructure) && node.arguments;
    if (parts) return parts.length === 1 ? parts.map(inner)[0] : parts.flatMap(inner);
    const text = quote(node, 200);
    if (text === 'true' || text === 'false') return text === 'true';
    return Number.isNaN(Number(text)) ? COMPUTED + text : Number(text);
  };
  return valueAt(root, 0);
}

function isStructure(argument: ts.Node): boolean {
  return !ts.isLiteralExpression(valueOf(argument));
}

function entriesFor(
  property: ts.ObjectLiteralElementLike,
  inner: (node: ts.Node) => unknown,
): [string, unknown][] {
  if (!ts.isSpreadAssignment(property)) {
    return [
      [
        nameText(property.name) ?? COMPUTED,
        inner(ts.isPropertyAssignment(property) ? property.initializer : property.name),
      ],
    ];
  }
  const spread = inner(property.expression);
  return typeof spread === 'string' ? [[spread, spread]] : settingsEntriesOf(spread);
}

function exportedBy({ statements }: ts.SourceFile): ts.Node | undefined {
  for (const statement of statements.toReversed()) {
    if (ts.isExportAssignment(statement)) return statement.expression;
    if (ts.isFunctionDeclaration(statement) && hasModifier(statement, ts.SyntaxKind.DefaultKeyword))
      return statement;
    const assigned = ts.isExpressionStatement(statement) ? statement.expression : statement;
    if (isAssignment(assigned) && assigned.left.getText() === 'module.exports') return assigned.right;
  }
  return undefined;
}

/** A settings file as plain data: null if there is no such file, and undefined if it does not parse. */
export function readSettings(codebase: Codebase, path: string): unknown {
  const text = codebase.text(path);
  if (text === undefined) return null;
  if (isSourcePath(path)) {
    const file = whyUnreadable(path, text) ? undefined : codebase.syntax(path);
    const exported = file && exportedBy(file);
    return file && (exported ? evaluate(exported) : COMPUTED);
  }
  if (path.endsWith('ignore'))
    return {
      ignores: text
        .split('\n')
        .map((line) => line.trim())
        .filter((line) => /^[^#]/.test(line)),
    };
  const { documents, fault } = readData(
    text,
    /\.jsonc?$/.test(path) || /^\s*[{/]/.test(text) ? 'jsonc' : 'yaml',
  );
  return fault && text.trim() !== '' ? undefined : (documents[0]?.value ?? {});
}

/** The line of the last of some words that the text holds one after another. */
export function lineOf(text: string | undefined, ...words: readonly string[]): number {
  const offset = words.reduce((from, word) => Math.max(from, text?.indexOf(word, from) ?? 0), 0);
  return (text ?? '').slice(0, offset).split('\n').length;
}
