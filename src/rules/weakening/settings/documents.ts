import { readData } from '../../../data/read.js';
import { isScriptPath } from '../../../files/paths.js';
import type { Codebase } from '../../../project/codebase.js';
import { isRecord } from '../../../support/record.js';
import { isAssignment } from '../../../syntax/expressions.js';
import { hasModifier } from '../../../syntax/nodes.js';
import { whyUnreadable } from '../../../syntax/readable.js';
import { COMPUTED, staticValueOf } from '../../../syntax/static-value.js';
import { ts } from '../../../syntax/ts.js';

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
  if (isScriptPath(path)) {
    const file = whyUnreadable(path, text) ? undefined : codebase.syntax(path);
    const exported = file && exportedBy(file);
    return file && (exported ? staticValueOf(exported) : COMPUTED);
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
