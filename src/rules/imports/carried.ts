import { withoutFolders } from '../../files/moves.js';
import type { Codebase } from '../../project/codebase.js';
import { syntaxWithinLimits } from '../../project/import-scan.js';
import type { Link } from '../../project/links.js';
import { isReference, walk } from '../../syntax/nodes.js';
import { aliasesImportedBy } from '../../syntax/outline.js';
import { ts } from '../../syntax/ts.js';
import type { RuleContext } from '../context.js';

/** A statement's text, less what a move changes: `export`, its name, layout, and the folders in its imports. */
function keyOf(statement: ts.Statement): string {
  const [declaration] = ts.isVariableStatement(statement)
    ? statement.declarationList.declarations
    : [statement];
  const name = ts.getNameOfDeclaration(declaration as ts.Declaration);
  const { text } = statement.getSourceFile();
  return withoutFolders(text.slice(name?.end ?? statement.getStart(), statement.end)).replace(/\s+/g, '');
}

function keysIn(codebase: Codebase, path: string): Set<string> {
  return new Set(syntaxWithinLimits(codebase, path)?.statements.map(keyOf));
}

/** The top-level statements that need an import. */
function usersOf({ site }: Link): ts.Statement[] {
  if (typeof site === 'string') return [];
  const names = new Set(aliasesImportedBy(site.node).map(([local]) => local));
  return site.node.getSourceFile().statements.filter((statement) => {
    if (statement.pos <= site.node.pos && site.node.end <= statement.end) {
      return names.size === 0 && !ts.isImportDeclaration(statement) && !ts.isExportDeclaration(statement);
    }
    let isUser = false;
    walk(statement, (node) => {
      isUser ||= isReference(node) && names.has(node.text);
      return !isUser;
    });
    return isUser;
  });
}

/** Whether an import serves only code that the change moved here, out of files that `hadImport`. */
export function isCarriedAlong(
  { before, after, sources }: RuleContext,
  link: Link,
  hadImport: (path: string) => boolean,
): boolean {
  const users = usersOf(link);
  if (users.length === 0) return false;
  const departed = new Set(
    sources
      .filter(({ path, before: old }) => old && path !== link.importer && hadImport(path))
      .flatMap(({ path }) => {
        const successor = sources.find(({ movedFrom }) => movedFrom === path)?.path ?? path;
        const kept = keysIn(after, successor);
        return [...keysIn(before, path)].filter((key) => !kept.has(key));
      }),
  );
  return users.every((user) => departed.has(keyOf(user)));
}
