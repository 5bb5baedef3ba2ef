import { type Checker, hiddenOn } from '../../checker/internals/checker.js';
import { docTagsOf } from '../../syntax/nodes.js';
import { pathOf } from '../../syntax/parse.js';
import { ts } from '../../syntax/ts.js';
import { isInstalledPath } from '../../files/paths.js';

const { SymbolFlags } = ts;

export const NAMED_TYPE: ts.SymbolFlags =
  SymbolFlags.Class | SymbolFlags.Interface | SymbolFlags.Enum | SymbolFlags.TypeAlias;

export function firstDeclarationOf(symbol: ts.Symbol | undefined): ts.Declaration | undefined {
  return symbol?.valueDeclaration ?? symbol?.declarations?.[0];
}

export function resolveAlias(checker: Checker, symbol: ts.Symbol): ts.Symbol {
  return checker.getMergedSymbol(
    symbol.flags & SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol,
  );
}

/** In the standard library or an installed package. */
export function isLibraryNode(node: ts.Node): boolean {
  const path = pathOf(node);
  return path === undefined || isInstalledPath(path);
}

export function isLibrarySymbol(symbol: ts.Symbol | undefined): boolean {
  return symbol?.declarations?.some(isLibraryNode) ?? false;
}

/** The name in the source, which for a default export is not the symbol's. */
export function symbolNameOf(symbol: ts.Symbol): string {
  const declaration = firstDeclarationOf(symbol);
  const name =
    declaration && !ts.isSourceFile(declaration) ? ts.getNameOfDeclaration(declaration) : undefined;
  if (name && ts.isComputedPropertyName(name)) return name.getText();
  return symbol.name === 'default' && name && ts.isIdentifier(name) ? name.text : symbol.name;
}

/** Whether a declaration stands in a file or a namespace, where it is the same for every use. */
export function isTopLevel(declaration: ts.Node): boolean {
  if (ts.isSourceFile(declaration) || ts.isJSDocTypedefTag(declaration) || ts.isJSDocCallbackTag(declaration))
    return true;
  const { parent } = ts.isVariableDeclaration(declaration) ? declaration.parent.parent : declaration;
  return ts.isSourceFile(parent) || ts.isModuleBlock(parent) || ts.isModuleDeclaration(parent);
}

/** A declaration's name with those of the declarations around it: `Api.V1.Query`. */
export function qualifiedNameOf(declaration: ts.Node): string {
  const names: string[] = [];
  for (let node: ts.Node = declaration; !ts.isSourceFile(node); node = node.parent) {
    const name = (node as ts.NamedDeclaration).name;
    const isAugmentation =
      node.flags & ts.NodeFlags.GlobalAugmentation ||
      (name && ts.isStringLiteral(name) && ts.isModuleDeclaration(node) && name.text.startsWith('.'));
    if (name && !isAugmentation) names.unshift(ts.isStringLiteral(name) ? name.text : name.getText());
  }
  return names.join('.') || 'default';
}

export function ownerOf(checker: Checker, member: ts.Symbol): ts.Symbol | undefined {
  const { parent } = hiddenOn(member);
  return parent && checker.getMergedSymbol(parent);
}

/** The node that a declaration's doc comment stands on. */
function commented(declaration: ts.Node): ts.Node[] {
  if (ts.isVariableDeclaration(declaration)) return [declaration, declaration.parent.parent];
  if (ts.isExportSpecifier(declaration)) return [declaration, declaration.parent.parent];
  if (ts.isNamespaceExport(declaration)) return [declaration.parent];
  return ts.isSourceFile(declaration) ? [] : [declaration];
}

function hasTag(declaration: ts.Node, names: readonly string[]): boolean {
  const { parent } = declaration;
  const tags =
    parent && ts.isJSDoc(parent)
      ? (parent.tags ?? []).map(({ tagName }) => tagName.text)
      : commented(declaration).flatMap(docTagsOf);
  return tags.some((tag) => names.includes(tag));
}

export function isUnreleasedNode(declaration: ts.Node | undefined): boolean {
  return declaration !== undefined && hasTag(declaration, ['internal', 'alpha']);
}

/** Whether all that consumers could see of a symbol is `@internal` or `@alpha`. */
export function isUnreleased(symbol: ts.Symbol): boolean {
  const all = symbol.declarations ?? [];
  const overloads = all.filter(
    (node) => ts.isFunctionLike(node) && !ts.isAccessor(node) && !('body' in node && node.body),
  );
  const visible = all.filter(
    (node) => overloads.length === 0 || !ts.isFunctionLike(node) || overloads.includes(node),
  );
  return visible.length > 0 && visible.every(isUnreleasedNode);
}

export function isSealed(symbol: ts.Symbol): boolean {
  return symbol.declarations?.some((node) => hasTag(node, ['sealed'])) ?? false;
}
