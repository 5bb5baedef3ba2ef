import { once, perObject, remember } from '../support/memo.js';
import { hasModifier, isJavaScript } from './nodes.js';
import { type Mentions, namesMentionedIn, shapeOf, WHOLE } from './shape.js';
import { declarationsIn, namesOf } from './symbols.js';
import { ts } from './ts.js';

/** What an import or export specifier stands for. */
export interface Alias {
  /** Undefined for a name of the same file. */
  readonly specifier: string | undefined;
  /** `WHOLE` for the module itself. */
  readonly name: string;
  readonly typeOnly: boolean;
}

/** The statements that declare one top-level name. */
export interface Unit {
  readonly statements: readonly ts.Statement[];
  shape(): string;
  mentions(): Mentions;
}

/** The key of the statements that declare nothing. They can still give a function properties, or narrow a name. */
export const LOOSE_STATEMENTS = '#loose';
/** The key of what a file adds to the global scope, or to a package. */
export const AMBIENT = '#ambient';

export function augmentationKey(specifier: string): string {
  return `#augments ${specifier}`;
}

/** The top level of a file, from its syntax alone. */
export interface Outline {
  readonly units: ReadonlyMap<string, Unit>;
  /** By local name. */
  readonly imports: ReadonlyMap<string, Alias>;
  /** By exported name. `WHOLE` stands for `export =` and for CommonJS, where the names are not plain to see. */
  readonly exports: ReadonlyMap<string, Alias>;
  readonly stars: readonly Alias[];
  /** Each `declare module './relative'` block. */
  readonly augmentations: readonly { readonly specifier: string; readonly names: readonly string[] }[];
  /** What any part of the file refers to, bodies included. */
  mentions(): Mentions;
}

/** The keys of the units that a top-level statement is part of. */
export function unitKeysOf(statement: ts.Statement): string[] {
  const file = statement.getSourceFile();
  if (isCommonJs(file)) return [WHOLE];
  if (ts.isModuleDeclaration(statement) && ts.isStringLiteral(statement.name)) {
    return [statement.name.text.startsWith('.') ? augmentationKey(statement.name.text) : AMBIENT];
  }
  if (statement.flags & ts.NodeFlags.GlobalAugmentation || ts.isNamespaceExportDeclaration(statement))
    return [AMBIENT];
  const names = namesDeclaredBy(statement);
  if (names.length === 0) return [LOOSE_STATEMENTS];
  return ts.isExternalModule(file) ? names : [AMBIENT];
}

const isCommonJs = perObject(
  (file: ts.SourceFile) =>
    isJavaScript(file) && !ts.isExternalModule(file) && /\b(require|exports)\b/.test(file.text),
);

export function namesDeclaredBy(statement: ts.Statement): string[] {
  if (ts.isVariableStatement(statement)) return declarationsIn(statement).flatMap(namesOf);
  if (ts.isExportAssignment(statement)) return [statement.isExportEquals ? WHOLE : 'default'];
  const { name } = statement as ts.DeclarationStatement;
  if (name) return [name.text];
  return hasModifier(statement, ts.SyntaxKind.DefaultKeyword) ? ['default'] : [];
}

function local(name: string): Alias {
  return { specifier: undefined, name, typeOnly: false };
}

/** The names that an import declares, and what each stands for. None for any other node. */
export function aliasesImportedBy(statement: ts.Node): [local: string, Alias][] {
  if (ts.isImportEqualsDeclaration(statement) && ts.isExternalModuleReference(statement.moduleReference)) {
    const specifier = (statement.moduleReference.expression as ts.StringLiteral).text;
    return [[statement.name.text, { specifier, name: WHOLE, typeOnly: statement.isTypeOnly }]];
  }
  if (!ts.isImportDeclaration(statement)) return [];
  const { importClause: clause, moduleSpecifier } = statement;
  if (!clause || !ts.isStringLiteral(moduleSpecifier)) return [];
  const link = (name: string, typeOnly: boolean = false): Alias => ({
    specifier: moduleSpecifier.text,
    name,
    typeOnly: typeOnly || clause.phaseModifier === ts.SyntaxKind.TypeKeyword,
  });
  const { namedBindings: bindings } = clause;
  const links: [string, Alias][] = clause.name ? [[clause.name.text, link('default')]] : [];
  if (bindings && ts.isNamespaceImport(bindings)) return [...links, [bindings.name.text, link(WHOLE)]];
  for (const { name, propertyName = name, isTypeOnly } of bindings?.elements ?? []) {
    links.push([name.text, link(propertyName.text, isTypeOnly)]);
  }
  return links;
}

class OutlineBuilder {
  readonly imports = new Map<string, Alias>();
  readonly exports = new Map<string, Alias>();
  readonly stars: Alias[] = [];
  readonly augmentations: { specifier: string; names: string[] }[] = [];
  readonly statements = new Map<string, ts.Statement[]>();

  add(statement: ts.Statement): void {
    for (const [name, alias] of aliasesImportedBy(statement)) this.imports.set(name, alias);
    if (ts.isExportDeclaration(statement)) this.#addExportList(statement);
    else if (!ts.isImportDeclaration(statement)) this.#addDeclaration(statement);
  }

  #addExportList({ moduleSpecifier, exportClause, isTypeOnly: typeOnly }: ts.ExportDeclaration): void {
    const specifier =
      moduleSpecifier && ts.isStringLiteral(moduleSpecifier) ? moduleSpecifier.text : undefined;
    if (!exportClause) this.stars.push({ specifier, name: WHOLE, typeOnly });
    else if (ts.isNamespaceExport(exportClause))
      this.exports.set(exportClause.name.text, { specifier, name: WHOLE, typeOnly });
    else {
      for (const { name, propertyName = name, isTypeOnly } of exportClause.elements) {
        this.exports.set(name.text, { specifier, name: propertyName.text, typeOnly: typeOnly || isTypeOnly });
      }
    }
  }

  #addDeclaration(statement: ts.Statement): void {
    const isDefault = hasModifier(statement, ts.SyntaxKind.DefaultKeyword);
    // A declaration file exports what it does not mark, too.
    const isExported =
      hasModifier(statement, ts.SyntaxKind.ExportKeyword) || statement.getSourceFile().isDeclarationFile;
    for (const key of unitKeysOf(statement)) {
      remember(this.statements, key, () => []).push(statement);
      if (key.startsWith('#')) continue;
      if (isDefault) this.exports.set('default', local(key));
      else if ((isExported || key === WHOLE || key === 'default') && !this.exports.has(key))
        this.exports.set(key, local(key));
    }
    if (ts.isModuleDeclaration(statement) && statement.name.text.startsWith('.')) {
      const names =
        statement.body && ts.isModuleBlock(statement.body)
          ? statement.body.statements.flatMap(namesDeclaredBy)
          : [];
      this.augmentations.push({ specifier: statement.name.text, names });
    }
  }
}

export const outlineOf: (file: ts.SourceFile) => Outline = perObject((file: ts.SourceFile) => {
  const builder = new OutlineBuilder();
  for (const statement of file.statements) builder.add(statement);
  const units = new Map<string, Unit>();
  for (const [key, statements] of builder.statements) {
    units.set(key, {
      statements,
      shape: once(() => statements.map(shapeOf).join('\n')),
      mentions: once(() => namesMentionedIn(statements, true)),
    });
  }
  const { imports, exports, stars, augmentations } = builder;
  return {
    units,
    imports,
    exports,
    stars,
    augmentations,
    mentions: once(() => namesMentionedIn([file], false)),
  };
});
