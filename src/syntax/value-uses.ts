import { perObject } from '../support/memo.js';
import { type Binding, bindingOf, bindingSeenBy } from './bindings.js';
import { importSitesOf } from './imports.js';
import { hasModifier, walk } from './nodes.js';
import { ts } from './ts.js';

/** How a file uses the names that it imports, outside of types. */
export interface ValueUses {
  /** In an expression or an export. */
  readonly names: ReadonlySet<string>;
  /** In the annotations that `emitDecoratorMetadata` turns into expressions. */
  readonly inMetadata: ReadonlySet<string>;
  readonly hasJsx: boolean;
}

/** A name that an import declares, and the export behind it; `*` is the whole module. */
export interface ImportedName {
  readonly local: string;
  readonly exported: string;
  readonly isTypeOnly: boolean;
}

export function namesImportedBy(node: ts.Node): ImportedName[] {
  if (ts.isImportEqualsDeclaration(node))
    return [{ local: node.name.text, exported: '*', isTypeOnly: node.isTypeOnly }];
  if (!ts.isImportDeclaration(node) || !node.importClause) return [];
  const { name, namedBindings, phaseModifier } = node.importClause;
  const isTypeOnly = phaseModifier === ts.SyntaxKind.TypeKeyword;
  const names = name ? [{ local: name.text, exported: 'default', isTypeOnly }] : [];
  if (!namedBindings) return names;
  if (ts.isNamespaceImport(namedBindings))
    return [...names, { local: namedBindings.name.text, exported: '*', isTypeOnly }];
  return names.concat(
    namedBindings.elements.map((element) => ({
      local: element.name.text,
      exported: (element.propertyName ?? element.name).text,
      isTypeOnly: isTypeOnly || element.isTypeOnly,
    })),
  );
}

export const valueUsesOf: (file: ts.SourceFile) => ValueUses = perObject((file: ts.SourceFile) => {
  const aliases = file.statements.filter(ts.isImportEqualsDeclaration);
  const declarations = [...importSitesOf(file).map(({ node }) => node), ...aliases];
  const imported = new Set(declarations.flatMap(namesImportedBy).map(({ local }) => local));
  const uses: ts.Identifier[] = [];
  const shadows: Binding[] = [];
  const inMetadata = new Set<string>();
  let hasJsx = false;
  walk(file, (node) => {
    if (ts.isIdentifier(node)) {
      const binding = imported.has(node.text) && bindingOf(node);
      if (binding) shadows.push(binding);
      else if (imported.has(node.text) && isUse(node)) uses.push(node);
      return false;
    }
    if (ts.isDecorator(node)) for (const type of typesDescribedBy(node)) inMetadata.add(rootNameOf(type));
    hasJsx ||= ts.isJsxOpeningLikeElement(node) || ts.isJsxFragment(node);
    return !isErased(node);
  });
  const names = new Set<string>();
  for (const use of uses) if (!names.has(use.text) && !bindingSeenBy(use, shadows)) names.add(use.text);
  // `import Row = db.Row` uses `db` only if `Row` is used.
  for (const alias of aliases.toReversed()) {
    if (hasModifier(alias, ts.SyntaxKind.ExportKeyword)) names.add(alias.name.text);
    if (names.has(alias.name.text)) names.add(rootNameOf(alias.moduleReference));
  }
  return { names, inMetadata, hasJsx };
});

function isErased(node: ts.Node): boolean {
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

/** Whether an identifier refers to something, as opposed to naming a property, a label or a declaration. */
export function isUse(identifier: ts.Identifier): boolean {
  const { parent } = identifier;
  if (ts.isExportSpecifier(parent)) return (parent.propertyName ?? parent.name) === identifier;
  if (ts.isShorthandPropertyAssignment(parent)) return true;
  const roles = parent as ts.Node & Partial<Record<'name' | 'propertyName' | 'label' | 'tagName', ts.Node>>;
  if (roles.tagName === identifier) return !/^[a-z]/.test(identifier.text);
  if (ts.isQualifiedName(parent)) return parent.left === identifier;
  return roles.name !== identifier && roles.propertyName !== identifier && roles.label !== identifier;
}

function typesDescribedBy({ parent }: ts.Decorator): ts.TypeNode[] {
  const decorated = ts.isParameter(parent) ? parent.parent : parent;
  const described = ts.isClassLike(decorated)
    ? decorated.members.filter(ts.isConstructorDeclaration)
    : [decorated];
  return described
    .flatMap((member): ts.Node[] => [member, ...(ts.isFunctionLike(member) ? member.parameters : [])])
    .flatMap((holder) => (holder as ts.Node & { type?: ts.TypeNode }).type ?? []);
}

/** The first identifier of a name or of a plain type reference; `''` for anything else. */
function rootNameOf(node: ts.Node): string {
  if (ts.isTypeReferenceNode(node)) return rootNameOf(node.typeName);
  if (ts.isParenthesizedTypeNode(node)) return rootNameOf(node.type);
  if (ts.isQualifiedName(node)) return rootNameOf(node.left);
  return ts.isIdentifier(node) ? node.text : '';
}
