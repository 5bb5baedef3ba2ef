import { hasModifier } from '../../../syntax/nodes.js';
import { ts } from '../../../syntax/ts.js';
import { perObject } from '../../../support/memo.js';
import { type WireField, FieldReader } from './fields.js';

/** A top-level declaration as a sequence of fields. */
export interface Layout {
  readonly name: string;
  readonly exported: boolean;
  readonly node: ts.Node;
  readonly fields: readonly WireField[];
}

export const layoutsOf: (file: ts.SourceFile) => readonly Layout[] = perObject((file: ts.SourceFile) => {
  const declarations = new Map<string, ts.Node[]>();
  const exported = new Set<string>();
  const declare = (statement: ts.Statement, prefix: string): void => {
    const isExported = hasModifier(statement, ts.SyntaxKind.ExportKeyword);
    if (ts.isModuleDeclaration(statement) && statement.body && ts.isModuleBlock(statement.body)) {
      for (const inner of statement.body.statements) declare(inner, `${prefix}${statement.name.text}.`);
    }
    for (const name of namesExportedBy(statement)) exported.add(name);
    for (const node of ts.isVariableStatement(statement)
      ? statement.declarationList.declarations
      : [statement]) {
      const name = prefix + (ts.getNameOfDeclaration(node as ts.Declaration)?.getText() ?? 'default');
      if (!hasFields(node)) continue;
      declarations.set(name, [...(declarations.get(name) ?? []), node]);
      if (isExported || ts.isExportAssignment(node)) exported.add(name);
    }
  };
  for (const statement of file.statements) declare(statement, '');
  const reader = new FieldReader(declarations);
  return [...declarations].map(([name, nodes]) => ({
    name,
    exported: exported.has(name),
    node: nodes[0] ?? file,
    fields: reader.declared(name) ?? [],
  }));
});

function hasFields(node: ts.Node): boolean {
  return [
    ts.isInterfaceDeclaration,
    ts.isTypeAliasDeclaration,
    ts.isClassDeclaration,
    ts.isEnumDeclaration,
    ts.isVariableDeclaration,
    ts.isExportAssignment,
  ].some((test) => test(node));
}

function namesExportedBy(statement: ts.Statement): string[] {
  if (ts.isExportAssignment(statement)) return [statement.expression.getText()];
  const clause =
    ts.isExportDeclaration(statement) && !statement.moduleSpecifier ? statement.exportClause : undefined;
  return clause && ts.isNamedExports(clause)
    ? clause.elements.map((element) => (element.propertyName ?? element.name).text)
    : [];
}
