import { perObject } from '../support/memo.js';
import { hasModifier, isReference, walk } from './nodes.js';
import { outlineOf } from './outline.js';
import { isImported } from './scope.js';
import { ts } from './ts.js';

/** How a file uses the names that it imports, outside of types. */
export interface ValueUses {
  /** In an expression or an export. */
  readonly names: ReadonlySet<string>;
  /** In the annotations that `emitDecoratorMetadata` turns into expressions. */
  readonly inMetadata: ReadonlySet<string>;
  readonly hasJsx: boolean;
}

export const valueUsesOf: (file: ts.SourceFile) => ValueUses = perObject((file: ts.SourceFile) => {
  const aliases = file.statements.filter(ts.isImportEqualsDeclaration);
  const imported = new Set([...outlineOf(file).imports.keys(), ...aliases.map(({ name }) => name.text)]);
  const names = new Set<string>();
  const inMetadata = new Set<string>();
  let hasJsx = false;
  walk(file, (node) => {
    if (ts.isIdentifier(node)) {
      if (imported.has(node.text) && !names.has(node.text) && isReference(node) && isImported(node))
        names.add(node.text);
      return false;
    }
    if (ts.isDecorator(node)) for (const type of typesDescribedBy(node)) inMetadata.add(rootNameOf(type));
    hasJsx ||= ts.isJsxOpeningLikeElement(node) || ts.isJsxFragment(node);
    return !isErased(node);
  });

  // `import Row = db.Row` uses `db` only if `Row` is used.
  for (const alias of aliases.toReversed()) {
    if (hasModifier(alias, ts.SyntaxKind.ExportKeyword)) names.add(alias.name.text);
    if (names.has(alias.name.text)) names.add(rootNameOf(alias.moduleReference));
  }
  return { names, inMetadata, hasJsx };
});

export function isErased(node: ts.Node): boolean {
  if (ts.isHeritageClause(node)) return node.token === ts.SyntaxKind.ImplementsKeyword;
  if (ts.isExportDeclaration(node)) return node.isTypeOnly || node.moduleSpecifier !== undefined;
  if (ts.isExportSpecifier(node)) return node.isTypeOnly;
  if (ts.isImportEqualsDeclaration(node)) return ts.isSourceFile(node.parent);
  return (
    (ts.isTypeNode(node) && !ts.isExpressionWithTypeArguments(node)) ||
    ts.isImportDeclaration(node) ||
    ts.isInterfaceDeclaration(node) ||
    ts.isTypeAliasDeclaration(node) ||
    (!ts.isPropertyDeclaration(node) && hasModifier(node, ts.SyntaxKind.DeclareKeyword))
  );
}

export function typesDescribedBy({ parent }: ts.Decorator): ts.TypeNode[] {
  const decorated = ts.isParameter(parent) ? parent.parent : parent;
  const described = ts.isClassLike(decorated)
    ? decorated.members.filter(ts.isConstructorDeclaration)
    : [decorated];
  return described
    .flatMap((member): ts.Node[] => [member, ...(ts.isFunctionLike(member) ? member.parameters : [])])
    .flatMap((holder) => (holder as ts.Node & { type?: ts.TypeNode }).type ?? []);
}

/** The first identifier of a name or of a plain type reference. */
export function rootOf(node: ts.Node): ts.Identifier | undefined {
  if (ts.isTypeReferenceNode(node)) return rootOf(node.typeName);
  if (ts.isParenthesizedTypeNode(node)) return rootOf(node.type);
  if (ts.isQualifiedName(node)) return rootOf(node.left);
  return ts.isIdentifier(node) ? node : undefined;
}

const rootNameOf = (node: ts.Node): string => rootOf(node)?.text ?? '';
