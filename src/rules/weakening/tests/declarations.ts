import { hasModifier, isReference, walk } from '../../../syntax/nodes.js';
import { ts } from '../../../syntax/ts.js';
import { gateCache } from '../../../support/cache.js';
import { perObject, remember } from '../../../support/memo.js';
import { tokensOf } from '../../../syntax/tokens.js';
import { declarationOf } from '../../../syntax/scope.js';
import { descendants, nameText } from '../../../syntax/expressions.js';

/** A named piece of a module: a top-level declaration or a member of a class. Loose statements have no name. */
export interface Declared {
  readonly names: readonly string[];
  /** Equal for two pieces that are written alike. */
  readonly text: string;
  readonly tokens: readonly string[];
  readonly parts: readonly ts.Node[];
}

/** With its types, `await` and `?.`, which a test may be about, and without the names of its local variables. */
function tokensIn(root: ts.Node): string[] {
  const tokens = tokensOf(root, (variable) => {
    const declaration = declarationOf(variable);
    return declaration && ts.findAncestor(declaration.parent, ts.isFunctionLike) ? '_' : variable.text;
  });
  walk(root, (node) => {
    if (ts.isTypeNode(node)) for (const token of tokensOf(node)) tokens.push(token);
    if (ts.isAwaitExpression(node)) tokens.push('await');
    if (ts.isQuestionDotToken(node)) tokens.push('?.');
    return !ts.isTypeNode(node);
  });
  return tokens.map((token) => token.replace(/^\./, ''));
}

/** An edit leaves most declarations of its file as they were. */
const tokensByText = gateCache<readonly string[]>((tokens, text) => text.length + 16 * tokens.length);

/** What the tokens leave out: keywords, nesting, and which local variable stands where. */
export function structureOf({ parts }: Declared): string {
  const variables: (ts.Node | undefined)[] = [];
  const marks = parts.flatMap((part) =>
    descendants(part, (node): node is ts.Node => !ts.isBlock(node) && !ts.isParenthesizedExpression(node)),
  );
  return marks
    .map((node) => {
      if (ts.isPostfixUnaryExpression(node)) return node.operator;
      if (!isReference(node)) return ts.isStringLiteralLike(node) ? '' : node.kind;
      if (!variables.includes(declarationOf(node))) variables.push(declarationOf(node));
      return `_${variables.indexOf(declarationOf(node))}`;
    })
    .join();
}

function alias(name: string, original: string): Declared {
  return { names: [name], text: `${original} as ${name}`, tokens: [original], parts: [] };
}

function aliasesIn(statement: ts.Node): Declared[] {
  const aliases: Declared[] = [];
  walk(statement, (node) => {
    if (ts.isImportClause(node) && node.name) aliases.push(alias(node.name.text, 'default'));
    if ((ts.isImportSpecifier(node) || ts.isExportSpecifier(node)) && node.propertyName)
      aliases.push(alias(node.name.text, node.propertyName.text));
  });
  return aliases;
}

function declaredBy(statement: ts.Statement): Declared[] {
  if (ts.isImportDeclaration(statement) || ts.isExportDeclaration(statement)) return aliasesIn(statement);
  const isDefault = ts.isExportAssignment(statement) || hasModifier(statement, ts.SyntaxKind.DefaultKeyword);
  const piece = (node: ts.Node, parts: readonly ts.Node[] = [node]): Declared => {
    const name = nameText((node as ts.NamedDeclaration).name);
    const text = `${node.kind} ${parts.map((part) => part.getText()).join('\0')}`;
    return {
      names: [...(name === undefined ? [] : [name]), ...(isDefault && node === statement ? ['default'] : [])],
      text,
      tokens: remember(tokensByText(), text, () => parts.flatMap(tokensIn)),
      parts,
    };
  };
  if (ts.isVariableStatement(statement))
    return statement.declarationList.declarations.map((node) => piece(node));
  if (!ts.isClassDeclaration(statement)) return [piece(statement)];
  const isMethod = (member: ts.Node): boolean => ts.isMethodDeclaration(member) || ts.isAccessor(member);
  const rest = [
    ...(statement.heritageClauses ?? []),
    ...statement.members.filter((member) => !isMethod(member)),
  ];
  return [piece(statement, rest), ...statement.members.filter(isMethod).map((member) => piece(member))];
}

export const declarationsOf: (file: ts.SourceFile) => readonly Declared[] = perObject((file: ts.SourceFile) =>
  file.statements.flatMap(declaredBy),
);

/** What a test can name or quote: the names that a module offers, and its texts. */
export const vocabularyOf: (file: ts.SourceFile) => ReadonlySet<string> = perObject((file: ts.SourceFile) => {
  const words = new Set(declarationsOf(file).flatMap(({ names }) => names));
  walk(file, (node) => {
    const isMember =
      ts.isClassElement(node) ||
      ts.isTypeElement(node) ||
      ts.isObjectLiteralElementLike(node) ||
      ts.isEnumMember(node);
    const name = isMember ? nameText(node.name) : undefined;
    if (name !== undefined) words.add(name);
    if ((ts.isStringLiteralLike(node) || ts.isTemplateLiteralToken(node)) && node.text.trim().length > 2)
      words.add(`"${node.text}`);
    return !ts.isImportDeclaration(node) && !ts.isExportDeclaration(node);
  });
  return words;
});

/** The names that other modules can import. */
export const exportsOf: (file: ts.SourceFile) => readonly string[] = perObject(
  ({ statements }: ts.SourceFile) =>
    statements.flatMap((statement) => {
      if (ts.isExportDeclaration(statement))
        return descendants(statement, ts.isExportSpecifier).map(({ name }) => name.text);
      if (ts.isExportAssignment(statement)) return 'default';
      const isExported = hasModifier(statement, ts.SyntaxKind.ExportKeyword);
      return isExported
        ? declaredBy(statement)
            .slice(0, ts.isClassDeclaration(statement) ? 1 : undefined)
            .flatMap(({ names }) => names)
        : [];
    }),
);

type Index = ReadonlyMap<string, readonly Declared[]>;

const distinctAmong = perObject((tokens: readonly string[]) => [...new Set(tokens)]);
const namesUsedIn = perObject((byName: Index) =>
  perObject(({ tokens }: Declared) => distinctAmong(tokens).filter((token) => byName.has(token))),
);

/** The declarations that some names lead to. Names are matched across modules, without types. */
export function reachedFrom(roots: Iterable<string>, byName: Index): Set<Declared> {
  const namesUsedBy = namesUsedIn(byName);
  const names = new Set(['', ...roots]);
  const reached = new Set<Declared>();
  for (const name of names) {
    for (const declared of byName.get(name) ?? []) {
      if (reached.has(declared)) continue;
      reached.add(declared);
      for (const used of namesUsedBy(declared)) names.add(used);
    }
  }
  return reached;
}
