import { perObject } from '../support/memo.js';
import { docCommentsOf, isJavaScript, walk } from './nodes.js';
import { ts } from './ts.js';

/** `type` is an import in a type position or in JSDoc. */
export type ImportKind = 'import' | 're-export' | 'import-equals' | 'require' | 'dynamic' | 'type';

/** A place where a file names a module. */
export interface ImportSite {
  readonly specifier: string;
  readonly kind: ImportKind;
  readonly literal: ts.StringLiteralLike;
  /** The declaration, call or type that holds the literal. */
  readonly node: ts.Node;
}

/** Every import of a file, in source order. */
export const importSitesOf: (file: ts.SourceFile) => readonly ImportSite[] = perObject(
  (file: ts.SourceFile) => {
    const sites: ImportSite[] = [];
    const readsDocComments = isJavaScript(file);
    const visit = (node: ts.Node): void => {
      if (readsDocComments) for (const comment of docCommentsOf(node)) walk(comment, visit);
      const [kind, literal] = moduleNamedBy(node) ?? [];
      if (kind && literal && ts.isStringLiteralLike(literal))
        sites.push({ specifier: literal.text, kind, literal, node });
    };
    walk(file, visit);
    return sites;
  },
);

function moduleNamedBy(node: ts.Node): [ImportKind, ts.Node | undefined] | undefined {
  if (ts.isCallExpression(node)) {
    const callee = node.expression;
    if (callee.kind === ts.SyntaxKind.ImportKeyword) return ['dynamic', node.arguments[0]];
    return ts.isIdentifier(callee) && callee.text === 'require' ? ['require', node.arguments[0]] : undefined;
  }
  if (ts.isImportDeclaration(node)) return ['import', node.moduleSpecifier];
  if (ts.isExportDeclaration(node)) return ['re-export', node.moduleSpecifier];
  if (ts.isImportEqualsDeclaration(node) && ts.isExternalModuleReference(node.moduleReference)) {
    return ['import-equals', node.moduleReference.expression];
  }
  if (ts.isImportTypeNode(node) && ts.isLiteralTypeNode(node.argument))
    return ['type', node.argument.literal];
  return ts.isJSDocImportTag(node) ? ['type', node.moduleSpecifier] : undefined;
}
