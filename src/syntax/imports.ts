import { once, perObject } from '../support/memo.js';
import { type Binding, bindingOf, bindingSeenBy } from './bindings.js';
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
      const literal = unwrapped(name);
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

function unwrapped(node: ts.Node): ts.Node {
  const isWrapper =
    ts.isParenthesizedExpression(node) || ts.isAsExpression(node) || ts.isSatisfiesExpression(node);
  return isWrapper ? unwrapped(node.expression) : node;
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

function holdsRequire({ declaration }: Binding): boolean {
  return ts.isVariableDeclaration(declaration) && createsRequire(declaration.initializer);
}

/** Tells Node's `require`, under any name that `createRequire` gives it, from a function that shadows it. */
function requireTestFor(file: ts.SourceFile): RequireTest {
  const mayRename = file.text.includes('createRequire');
  const bindings = once(() => {
    const found: Binding[] = [];
    walk(file, (node) => {
      const binding = ts.isIdentifier(node) && (mayRename || node.text === 'require') && bindingOf(node);
      if (binding) found.push(binding);
    });
    const names = new Set(['require', ...found.filter(holdsRequire).map(({ name }) => name)]);
    return found.filter(({ name }) => names.has(name));
  });
  return (callee) => {
    if (ts.isPropertyAccessExpression(callee)) {
      return /^(require|getBuiltinModule)$/.test(callee.name.text) && LOADER_METHOD.test(callee.getText());
    }
    if (!ts.isIdentifier(callee)) return createsRequire(callee);
    if (callee.text !== 'require' && !mayRename) return false;
    const binding = bindingSeenBy(callee, bindings());
    if (!binding) return callee.text === 'require';
    const flags = ts.getCombinedModifierFlags(binding.declaration as ts.Declaration);
    return holdsRequire(binding) || (callee.text === 'require' && (flags & ts.ModifierFlags.Ambient) !== 0);
  };
}
