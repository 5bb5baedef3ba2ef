import { perObject, remember } from '../support/memo.js';
import { hasModifier, isTransparent } from './nodes.js';
import { ts } from './ts.js';

/** A node whose children are declarations with names. */
export type Container =
  | ts.SourceFile
  | ts.ModuleBlock
  | ts.ClassLikeDeclaration
  | ts.InterfaceDeclaration
  | ts.TypeLiteralNode
  | ts.EnumDeclaration
  | ts.ObjectLiteralExpression;

const KINDS: Partial<Record<ts.SyntaxKind, string>> = {
  [ts.SyntaxKind.FunctionDeclaration]: 'function',
  [ts.SyntaxKind.ClassDeclaration]: 'class',
  [ts.SyntaxKind.InterfaceDeclaration]: 'interface',
  [ts.SyntaxKind.TypeAliasDeclaration]: 'type',
  [ts.SyntaxKind.EnumDeclaration]: 'enum',
  [ts.SyntaxKind.ModuleDeclaration]: 'namespace',
  [ts.SyntaxKind.VariableDeclaration]: 'const',
  [ts.SyntaxKind.BindingElement]: 'const',
  [ts.SyntaxKind.ExportAssignment]: 'const',
  [ts.SyntaxKind.GetAccessor]: 'get',
  [ts.SyntaxKind.SetAccessor]: 'set',
};

const QUALIFIED =
  /^((?:(?:function|class|interface|type|enum|namespace|const|get|set|static|instance) )*)(.+)$/s;

/**
 * The declarations that `name`, `Class.member` or `default` means, in source order: every overload, both
 * accessors, and each meaning of a shared name. Words in front, as in `type Id` or `static Cart.of`, pick some.
 */
export function findSymbol(file: ts.SourceFile, symbol: string): ts.Node[] {
  const { qualifiers, name } = parseSymbol(symbol);
  return (symbolsOf(file).get(name) ?? []).filter((node) =>
    qualifiers.every((word) => qualifiersOf(node).includes(word)),
  );
}

export function parseSymbol(symbol: string): { qualifiers: string[]; name: string } {
  const [, words = '', name = symbol] = QUALIFIED.exec(symbol) ?? [];
  return { qualifiers: words.split(' ').filter(Boolean), name };
}

/** The words that tell a declaration from others of its name. A member has its owner's too. */
export function qualifiersOf(node: ts.Node): string[] {
  const side = hasModifier(node, ts.SyntaxKind.StaticKeyword) ? 'static' : 'instance';
  const isMember = ts.isClassElement(node) || ts.isTypeElement(node) || ts.isObjectLiteralElement(node);
  const owner = isMember ? ts.findAncestor(node.parent, ({ kind }) => kind in KINDS) : undefined;
  const words = [
    owner && KINDS[owner.kind],
    ts.isClassLike(node.parent) ? side : undefined,
    KINDS[node.kind],
  ];
  return words.filter((word) => word !== undefined);
}

/** Every declaration of a file that has a dotted name. Those inside functions have none. */
export const symbolsOf: (file: ts.SourceFile) => ReadonlyMap<string, readonly ts.Node[]> = perObject(
  (file: ts.SourceFile) => {
    const symbols = new Map<string, ts.Node[]>();
    const add = (node: ts.Node, prefix: string): void => {
      for (const name of namesOf(node)) {
        remember(symbols, prefix + name, () => []).push(node);
        for (const member of declarationsBelow(node)) add(member, `${prefix}${name}.`);
      }
    };
    for (const node of file.statements.flatMap(declarationsIn)) add(node, '');
    return symbols;
  },
);

function declarationsBelow(node: ts.Node): readonly ts.Node[] {
  // `namespace A.B {}` nests without a block.
  if (ts.isModuleDeclaration(node) && node.body && ts.isModuleDeclaration(node.body)) return [node.body];
  const scope = containerOf(node);
  return scope ? entriesOf(scope).flatMap(declarationsIn) : [];
}

/** The statements or members of a scope. */
export function entriesOf(scope: Container): ts.NodeArray<ts.Node> {
  if (ts.isSourceFile(scope) || ts.isModuleBlock(scope)) return scope.statements;
  return ts.isObjectLiteralExpression(scope) ? scope.properties : scope.members;
}

/** What a statement or member declares: itself, or its variables. */
export function declarationsIn(entry: ts.Node): readonly ts.Node[] {
  return ts.isVariableStatement(entry) ? entry.declarationList.declarations.flatMap(variablesIn) : [entry];
}

function variablesIn(node: ts.VariableDeclaration | ts.ArrayBindingElement): ts.Node[] {
  if (ts.isOmittedExpression(node)) return [];
  return ts.isIdentifier(node.name) ? [node] : [...node.name.elements].flatMap(variablesIn);
}

/** The names of a declaration within its scope. A named default export has two. */
export function namesOf(node: ts.Node): string[] {
  if (ts.isExportAssignment(node)) return ['default'];
  if (ts.isConstructorDeclaration(node)) return ['constructor'];
  if (ts.isImportEqualsDeclaration(node) || ts.isNamespaceExportDeclaration(node)) return [];
  const { name } = node as ts.NamedDeclaration;
  const own = name && ('text' in name ? name.text : name.getText());
  return [...(own ? [own] : []), ...(hasModifier(node, ts.SyntaxKind.DefaultKeyword) ? ['default'] : [])];
}

/** Where the members of a declaration are, if it has any. */
export function containerOf(node: ts.Node | undefined): Container | undefined {
  if (!node) return undefined;
  if (ts.isClassLike(node) || ts.isInterfaceDeclaration(node) || ts.isEnumDeclaration(node)) return node;
  if (ts.isObjectLiteralExpression(node) || ts.isTypeLiteralNode(node) || ts.isModuleBlock(node)) return node;
  if (ts.isModuleDeclaration(node)) return node.body && ts.isModuleBlock(node.body) ? node.body : undefined;
  if (ts.isTypeAliasDeclaration(node)) return containerOf(node.type);
  if (ts.isVariableDeclaration(node) || ts.isPropertyAssignment(node) || ts.isPropertyDeclaration(node)) {
    return containerOf(node.initializer);
  }
  return ts.isExportAssignment(node) || isTransparent(node) ? containerOf(node.expression) : undefined;
}
