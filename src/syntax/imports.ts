import { docCommentsOf } from '../checker/internals/syntax.js';
import { perObject } from '../support/memo.js';
import { withoutCasts } from './expressions.js';
import { isJavaScript, walk } from './nodes.js';
import { declarationOf, isImported } from './scope.js';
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

type RequireTest = (callee: ts.Expression) => boolean;

/** A file with none of this has its imports among its statements. */
const NESTED_IMPORT = /[rR]equire\b|\bimport\s*[(./]|@import|getBuiltinModule|\\u/;
const LOADER_METHOD = /^(module\.require|(globalThis\.)?process\.getBuiltinModule)$/;

const scan = perObject((file: ts.SourceFile) => {
  const sites: ImportSite[] = [];
  const computed: ts.Node[] = [];
  const isDeep = NESTED_IMPORT.test(file.text);
  const readsDocComments = isDeep && isJavaScript(file);
  const isRequire = requireTestFor(file);
  const visit = (node: ts.Node): boolean => {
    if (readsDocComments) for (const comment of docCommentsOf(node)) walk(comment, visit);
    const [kind, name] = moduleNamedBy(node, isRequire) ?? [];
    if (kind && name) {
      const literal = withoutCasts(name);
      if (ts.isStringLiteralLike(literal)) sites.push({ specifier: literal.text, kind, literal, node });
      else if (ts.isCallExpression(node)) computed.push(node);
    }
    return isDeep || node === file || ts.isModuleDeclaration(node) || ts.isModuleBlock(node);
  };
  walk(file, visit);
  return { sites, computed };
});

/** Every import of a file, in source order. */
export function importSitesOf(file: ts.SourceFile): readonly ImportSite[] {
  return scan(file).sites;
}

/** The `import()` and `require()` calls whose argument is known only at run time. */
export function computedImportsOf(file: ts.SourceFile): readonly ts.Node[] {
  return scan(file).computed;
}

function moduleNamedBy(node: ts.Node, isRequire: RequireTest): [ImportKind, ts.Node | undefined] | undefined {
  if (ts.isCallExpression(node)) {
    const callee = node.expression;
    const keyword = ts.isMetaProperty(callee) ? callee.keywordToken : callee.kind;
    if (keyword === ts.SyntaxKind.ImportKeyword) return ['dynamic', node.arguments[0]];
    return node.arguments.length === 1 && isRequire(callee) ? ['require', node.arguments[0]] : undefined;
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

function createsRequire(node: ts.Node | undefined): boolean {
  if (!node || !ts.isCallExpression(node)) return false;
  const callee = ts.isPropertyAccessExpression(node.expression) ? node.expression.name : node.expression;
  return ts.isIdentifier(callee) && callee.text === 'createRequire';
}

/** Tells Node's `require`, under any name that `createRequire` gives it, from a function that shadows it. */
function requireTestFor(file: ts.SourceFile): RequireTest {
  const mayRename = file.text.includes('createRequire');
  return (callee) => {
    if (ts.isPropertyAccessExpression(callee)) {
      return /^(require|getBuiltinModule)$/.test(callee.name.text) && LOADER_METHOD.test(callee.getText());
    }
    if (!ts.isIdentifier(callee)) return createsRequire(callee);
    if (callee.text !== 'require' && !mayRename) return false;
    const declaration = declarationOf(callee);
    if (!declaration || isImported(callee)) return callee.text === 'require';
    if (ts.isVariableDeclaration(declaration) && createsRequire(declaration.initializer)) return true;
    return (
      callee.text === 'require' && (ts.getCombinedModifierFlags(declaration) & ts.ModifierFlags.Ambient) !== 0
    );
  };
}
