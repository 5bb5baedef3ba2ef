import { componentLayouts } from './components/layout.js';
import type { ImportSite } from './imports.js';
import { hasModifier, isJavaScript } from './nodes.js';
import { aliasesImportedBy } from './outline.js';
import { ts } from './ts.js';
import { valueUsesOf } from './value-uses.js';

/** Stands for an import that is emitted whatever its target exports. */
export const WHOLE_MODULE = '*';

/** The options that decide which imports are emitted. */
export const ELISION_OPTIONS = [
  'verbatimModuleSyntax',
  'importsNotUsedAsValues',
  'preserveValueImports',
  'isolatedModules',
  'emitDecoratorMetadata',
  'jsx',
  'jsxFactory',
  'jsxFragmentFactory',
  'reactNamespace',
] as const;

/** The exports that an import asks for as values. It is emitted if one of them is a value; with none, never. */
export function valuesAskedFor({ kind, node }: ImportSite, options: ts.CompilerOptions): string[] {
  const file = node.getSourceFile();
  if (file.isDeclarationFile || kind === 'type') return [];
  if (kind === 'require' || kind === 'dynamic') return [WHOLE_MODULE];
  if (
    node.parent !== file ||
    ts.isTypeOnlyImportOrExportDeclaration(clauseOf(node)) ||
    isTypeOnlyExport(node)
  )
    return [];
  if (options.verbatimModuleSyntax || isJavaScript(file)) return [WHOLE_MODULE];
  if (ts.isExportDeclaration(node)) {
    const clause = node.exportClause;
    if (!clause || !ts.isNamedExports(clause)) return [WHOLE_MODULE];
    return clause.elements
      .filter(({ isTypeOnly }) => !isTypeOnly)
      .map((element) => (element.propertyName ?? element.name).text);
  }
  if (ts.isImportDeclaration(node) && (!node.importClause || options['importsNotUsedAsValues']))
    return [WHOLE_MODULE];
  return aliasesImportedBy(node)
    .filter(([local, { typeOnly }]) => !typeOnly && isKept(local, file, options))
    .map(([, { name }]) => name);
}

function clauseOf(node: ts.Node): ts.Node {
  return (ts.isImportDeclaration(node) ? node.importClause : undefined) ?? node;
}

function isTypeOnlyExport(node: ts.Node): boolean {
  return ts.isExportDeclaration(node) && node.isTypeOnly;
}

function isKept(local: string, file: ts.SourceFile, options: ts.CompilerOptions): boolean {
  // A component's markup can use any import.
  if (options['preserveValueImports'] || componentLayouts.has(file)) return true;
  const { names, inMetadata, hasJsx } = valueUsesOf(file);
  return (
    names.has(local) ||
    (options.emitDecoratorMetadata === true && inMetadata.has(local)) ||
    (hasJsx && jsxFactoriesOf(file, options).includes(local))
  );
}

/** The names that JSX calls without writing them. */
function jsxFactoriesOf(file: ts.SourceFile, options: ts.CompilerOptions): string[] {
  const header = file.text.slice(0, file.statements[0]?.getStart());
  const pragmas = [...header.matchAll(/@jsx(?:Frag)?\s+([\w$]+)/g)].map(([, name]) => name);
  const isAutomatic = options.jsx === ts.JsxEmit.ReactJSX || options.jsx === ts.JsxEmit.ReactJSXDev;
  if (isAutomatic && !/@jsxRuntime\s+classic/.test(header)) return [];
  const configured = [options.jsxFactory ?? options.reactNamespace ?? 'React', options.jsxFragmentFactory];
  return (pragmas.length > 0 ? pragmas : configured).flatMap((name) => name?.split('.', 1) ?? []);
}

/** Whether an import runs while its file loads, and not in a function that is called later. */
export function runsAtLoad({ kind, node }: ImportSite): boolean {
  if (ts.isImportDeclaration(node)) return node.importClause?.phaseModifier !== ts.SyntaxKind.DeferKeyword;
  if (kind !== 'require') return kind !== 'dynamic';
  return !ts.findAncestor(node, (above) =>
    ts.isPropertyDeclaration(above)
      ? !hasModifier(above, ts.SyntaxKind.StaticKeyword)
      : ts.isFunctionLike(above) && !isCalledAtOnce(above),
  );
}

function isCalledAtOnce(callee: ts.Node): boolean {
  const { parent } = callee;
  if (ts.isParenthesizedExpression(parent)) return isCalledAtOnce(parent);
  if (ts.isPropertyAccessExpression(parent))
    return /^(call|apply)$/.test(parent.name.text) && isCalledAtOnce(parent);
  return ts.isCallExpression(parent) && parent.expression === callee;
}
