import { remember } from '../../support/memo.js';
import { indentationAt, restOfLine } from '../../support/text.js';
import { positionOf } from '../../syntax/nodes.js';
import { ts } from '../../syntax/ts.js';
import { Refusal } from '../refusal.js';
import { insertAt, type Splice } from '../splice.js';
import { endOf, pastTrailingComments, startsLine, startWithComments } from './layout.js';
import { MESSAGES } from './messages.js';
import { type Import, isImport } from './patch.js';

/** One name that an import brings into a file. */
interface Binding {
  readonly local: string;
  /** The export's name, `*` for a namespace, or `=` for `import x = …`. */
  readonly imported: string;
  readonly isTypeOnly: boolean;
  readonly node: ts.Node;
  readonly from: Import;
}

/** Gives a file the imports of a patch: nothing for those it has, and new names in a statement that is there. */
export function mergeImports(file: ts.SourceFile, wanted: readonly Import[]): Splice[] {
  const present = file.statements.filter(isImport);
  const bound = new Map(present.flatMap(bindingsOf).map((binding) => [binding.local, binding]));
  const loaded = new Set(present.filter((statement) => bindingsOf(statement).length === 0).map(moduleOf));
  const neededAsValues = new Set<ts.Node>();
  const joining = new Map<ts.NamedImports, string[]>();
  const statements: string[] = [];

  for (const statement of wanted) {
    const bindings = bindingsOf(statement);
    const missing = bindings.filter((binding) => {
      const old = bound.get(binding.local);
      if (!old) return bound.set(binding.local, binding);
      assertSame(old, binding, file);
      if (old.isTypeOnly && !binding.isTypeOnly) neededAsValues.add(old.node);
      return false;
    });
    const list = missing.every(({ node }) => ts.isImportSpecifier(node))
      ? listFor(statement, present)
      : undefined;
    if (bindings.length === 0) {
      if (!loaded.has(moduleOf(statement))) statements.push(withComments(statement));
      loaded.add(moduleOf(statement));
    } else if (list) remember(joining, list, () => []).push(...missing.map(({ node }) => node.getText()));
    else if (missing.length > 0)
      statements.push(
        missing.length === bindings.length ? withComments(statement) : restated(statement, missing),
      );
  }
  return [
    ...present.flatMap((statement) => asValues(statement, neededAsValues)),
    ...[...joining].map(([list, names]) => extension(list, names, neededAsValues)),
    ...(statements.length > 0 ? [insertion(file, statements.join('\n'))] : []),
  ];
}

function bindingsOf(from: Import): Binding[] {
  const binding = (node: ts.Node, local: ts.Identifier, imported: string): Binding => ({
    local: local.text,
    imported,
    isTypeOnly: ts.isTypeOnlyImportDeclaration(node),
    node,
    from,
  });
  if (ts.isImportEqualsDeclaration(from)) return [binding(from, from.name, '=')];
  const clause = from.importClause;
  const named = clause?.namedBindings;
  const byDefault = clause?.name ? [binding(clause, clause.name, 'default')] : [];
  if (!named) return byDefault;
  if (ts.isNamespaceImport(named)) return [...byDefault, binding(named, named.name, '*')];
  return [
    ...byDefault,
    ...named.elements.map((node) => binding(node, node.name, (node.propertyName ?? node.name).text)),
  ];
}

function moduleOf(statement: Import): string {
  const source = ts.isImportDeclaration(statement)
    ? statement.moduleSpecifier.getText() + (statement.attributes?.getText() ?? '')
    : statement.moduleReference.getText();
  return source.replace(/['"\s]/g, '');
}

function assertSame(old: Binding, wanted: Binding, file: ts.SourceFile): void {
  if (old.imported === wanted.imported && moduleOf(old.from) === moduleOf(wanted.from)) return;
  throw new Refusal(
    'import-conflict',
    MESSAGES.importConflict({ local: wanted.local, from: old.from.getText() }),
    old.node.getSourceFile() === file ? positionOf(old.node) : {},
  );
}

function isTypeOnly(statement: Import): boolean {
  return ts.isImportDeclaration(statement)
    ? statement.importClause?.phaseModifier === ts.SyntaxKind.TypeKeyword
    : statement.isTypeOnly;
}

/** The braces of an import in the file that can take the names of a new one. */
function listFor(statement: Import, present: readonly Import[]): ts.NamedImports | undefined {
  return present
    .filter((old) => moduleOf(old) === moduleOf(statement) && isTypeOnly(old) === isTypeOnly(statement))
    .map((old) => (ts.isImportDeclaration(old) ? old.importClause?.namedBindings : undefined))
    .find(
      (named): named is ts.NamedImports =>
        named !== undefined && ts.isNamedImports(named) && named.elements.length > 0,
    );
}

function withComments(statement: Import): string {
  const { text } = statement.getSourceFile();
  return text.slice(startWithComments(statement), pastTrailingComments(text, statement.end));
}

/** An import statement with only some of its names. */
function restated(statement: Import, bindings: readonly Binding[]): string {
  const named = bindings.filter(({ node }) => ts.isImportSpecifier(node)).map(({ node }) => node.getText());
  const parts = [
    ...bindings
      .filter(({ node }) => !ts.isImportSpecifier(node))
      .map(({ imported, local }) => (imported === '*' ? `* as ${local}` : local)),
    ...(named.length > 0 ? [`{ ${named.join(', ')} }`] : []),
  ];
  const rest = statement
    .getSourceFile()
    .text.slice((statement as ts.ImportDeclaration).importClause?.end, statement.end);
  return `import ${isTypeOnly(statement) ? 'type ' : ''}${parts.join(', ')}${rest}`;
}

/** Drops `type` from the names that the patch needs as values, and keeps it on the others. */
function asValues(statement: Import, needed: ReadonlySet<ts.Node>): Splice[] {
  const nodes = bindingsOf(statement).map(({ node }) => node);
  if (!nodes.some((node) => needed.has(node))) return [];
  const withoutKeyword = (node: ts.Node): Splice => {
    const { index = 0, 0: keyword = '' } = /\btype\b\s*/.exec(node.getText()) ?? {};
    return { start: node.getStart() + index, end: node.getStart() + index + keyword.length, text: '' };
  };
  if (!isTypeOnly(statement)) return nodes.filter((node) => needed.has(node)).map(withoutKeyword);
  const others = nodes.filter((node) => !needed.has(node));
  return [withoutKeyword(statement), ...others.map((node) => insertAt(node.getStart(), 'type '))];
}

function extension(
  list: ts.NamedImports,
  names: readonly string[],
  neededAsValues: ReadonlySet<ts.Node>,
): Splice {
  const { text } = list.getSourceFile();
  const last = list.elements.at(-1) ?? list;
  const losesKeyword =
    isTypeOnly(list.parent.parent as Import) && list.elements.some((node) => neededAsValues.has(node));
  const gap = startsLine(text, last.getStart()) ? `\n${indentationAt(text, last.getStart())}` : ' ';
  const added = names.map((name) => `${gap}${losesKeyword ? 'type ' : ''}${name}`);
  // After the last name's comma and comment, where it has them.
  const hasOwnLines = gap !== ' ' && list.elements.hasTrailingComma;
  const at = hasOwnLines ? pastTrailingComments(text, list.elements.end) : last.end;
  return insertAt(at, added.map((name) => (hasOwnLines ? `${name},` : `,${name}`)).join(''));
}

/** Below the imports and directives that open the file or, without any, below its header. */
function insertion(file: ts.SourceFile, statements: string): Splice {
  const { text } = file;
  const isDirective = (node: ts.Node): boolean =>
    ts.isExpressionStatement(node) && ts.isStringLiteral(node.expression);
  const first = file.statements.find((statement) => !isImport(statement) && !isDirective(statement));
  const last = file.statements.findLast(({ end }) => end <= (first?.pos ?? text.length));
  if (last) {
    const at = pastTrailingComments(text, endOf(last));
    const rest = restOfLine(text, at);
    const added = `${isImport(last) ? '' : '\n'}\n${statements}`;
    return rest.trim() === '' ? insertAt(at + rest.length, added) : insertAt(at, `${added}\n`);
  }
  const at = first ? startWithComments(first) : text.length;
  return insertAt(at, `${startsLine(text, at) ? '' : '\n'}${statements}\n${first ? '\n' : ''}`);
}
