import { withEdits } from '../../files/overlay.js';
import { isScriptPath } from '../../files/paths.js';
import type { Tree } from '../../files/tree.js';
import { withoutSecrets } from '../../support/secrets/mask.js';
import { digest, plainText } from '../../support/text.js';
import { parse } from '../../syntax/parse.js';
import { whyUnreadable } from '../../syntax/readable.js';
import { ts } from '../../syntax/ts.js';
import type { Violation } from '../../verdict/violation.js';

const LONGEST_DECLARATION = 8000;

/** Stands for a file's content, or its absence, in a record's `from`. */
export function contentDigest(tree: Tree, path: string): string {
  const text = tree.read(path);
  return digest(text === undefined ? null : plainText(text)).slice(0, 12);
}

/** The statement, or the member of a class, that a violation is in. */
function declarationAt(tree: Tree, { path, line, column }: Violation): ts.Node | undefined {
  const text = plainText(tree.read(path) ?? '');
  if (!isScriptPath(path) || whyUnreadable(path, text)) return undefined;
  const file = parse(path, text);
  const offset = (file.getLineStarts()[line - 1] ?? Infinity) + column - 1;
  const holds = (node: ts.Node): boolean => node.getStart(file) <= offset && offset < node.end;
  const statement = file.statements.find(holds);
  return (statement && ts.isClassDeclaration(statement) && statement.members.find(holds)) || statement;
}

/** What a record keeps of a changed declaration, so that later edits can be compared with the approved form. */
export function declarationOf(tree: Tree, violation: Violation): string | undefined {
  const text = violation.after === undefined ? undefined : declarationAt(tree, violation)?.getText();
  return text !== undefined && text.length <= LONGEST_DECLARATION ? withoutSecrets(text) : undefined;
}

/** The tree with another text for the declaration that a violation is in. */
export function withDeclaration(tree: Tree, violation: Violation, declaration: string): Tree | undefined {
  const node = declarationAt(tree, violation);
  if (!node) return undefined;
  const { text } = node.getSourceFile();
  const edited = text.slice(0, node.getStart()) + declaration + text.slice(node.end);
  return withEdits(tree, new Map([[violation.path, edited]]));
}
