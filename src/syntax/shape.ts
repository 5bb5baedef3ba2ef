import { docCommentsOf } from '../checker/internals/syntax.js';
import { perObject } from '../support/memo.js';
import { isJavaScript, isReference, walk } from './nodes.js';
import { ts } from './ts.js';

/** All that a comment can change about an API. */
export function releaseTagsIn(comments: string): string {
  return comments.match(/@(internal|alpha|sealed)\b/g)?.join('') ?? '';
}

/** A statement's text less the parts that cannot affect any type outside it, such as annotated bodies. */
export function shapeOf(statement: ts.Statement): string {
  const { text } = statement.getSourceFile();
  if (isJavaScript(statement)) return text.slice(statement.pos, statement.end);
  let from = statement.getStart();
  let shape = releaseTagsIn(text.slice(statement.pos, from));
  walk(statement, (node) => {
    if (!isHiddenByAnnotation(node)) return true;
    shape += text.slice(from, node.pos);
    from = node.end;
    return false;
  });
  return shape + text.slice(from, statement.end);
}

export function isHiddenByAnnotation(node: ts.Node): boolean {
  const variable = annotatedTopLevelVariableOf(node);
  return variable === undefined
    ? isHiddenWhereverItStands(node)
    : !narrowedNamesIn(node.getSourceFile()).has(variable);
}

/** The name of the variable, if the node is its initializer and its annotation could be a union. */
function annotatedTopLevelVariableOf(node: ts.Node): string | undefined {
  const { parent } = node;
  if (!ts.isVariableDeclaration(parent) || node !== parent.initializer || !parent.type) return undefined;
  const isTopLevel = ts.isSourceFile(parent.parent.parent.parent);
  return isTopLevel && ts.isIdentifier(parent.name) && !isHiddenWhereverItStands(node)
    ? parent.name.text
    : undefined;
}

/** An initializer narrows a union only for its own file, so it shows only where a shape there uses the variable's value. */
const narrowedNamesIn = perObject((file: ts.SourceFile): ReadonlySet<string> => {
  const used = new Set<string>();
  const initializers = new Map<string, ts.Node>();
  const collect = (root: ts.Node): void =>
    walk(root, (node) => {
      if (node === root) return true;
      const variable = annotatedTopLevelVariableOf(node);
      if (variable !== undefined) initializers.set(variable, node);
      if (variable !== undefined || isHiddenWhereverItStands(node)) return false;
      if (
        ts.isIdentifier(node) &&
        isReference(node) &&
        !ts.isTypeReferenceNode(node.parent) &&
        !isExtendedInterface(node)
      )
        used.add(node.text);
      return true;
    });
  collect(file);
  for (const name of used) {
    const initializer = initializers.get(name);
    if (initializer && ts.isIdentifier(initializer)) used.add(initializer.text);
    else if (initializer) collect(initializer);
  }
  return used;
});

function isExtendedInterface({ parent }: ts.Identifier): boolean {
  return (
    ts.isExpressionWithTypeArguments(parent) &&
    ts.isHeritageClause(parent.parent) &&
    ts.isInterfaceDeclaration(parent.parent.parent)
  );
}

function isHiddenWhereverItStands(node: ts.Node): boolean {
  const { parent } = node;
  if (ts.isFunctionLike(parent)) {
    if (node !== (parent as ts.FunctionLikeDeclaration).body) return false;
    if (ts.isConstructorDeclaration(parent)) return !parent.parent.members.some(isTypedByAssignment);
    return parent.type !== undefined || ts.isSetAccessorDeclaration(parent);
  }
  if (ts.isPropertyDeclaration(parent)) return node === parent.initializer && parent.type !== undefined;
  // Under any other annotation, the initializer can narrow a union for the statements that follow.
  return (
    ts.isVariableDeclaration(parent) &&
    node === parent.initializer &&
    parent.type !== undefined &&
    (ts.isFunctionTypeNode(parent.type) || ts.isTypeLiteralNode(parent.type))
  );
}

function isTypedByAssignment(member: ts.ClassElement): boolean {
  return ts.isPropertyDeclaration(member) && !member.type && !member.initializer;
}

/** For each name that code refers to, the dotted members that it takes from it; `WHOLE` if it uses the thing itself. */
export type Mentions = ReadonlyMap<string, ReadonlySet<string>>;

export const WHOLE = '*';
/** Starts the last part of a member that is called, as in `util.clone.(2` for a call with two arguments. */
export const CALL = '(';

/** How `Mentions` names a module that is used in place, as in `import('./a').B` or `require('./a')`. */
export function moduleMention(specifier: string): string {
  return `module ${specifier}`;
}

/** What the nodes refer to, ignoring scopes. `shapeOnly` leaves out what `shapeOf` does. */
export function namesMentionedIn(roots: readonly ts.Node[], shapeOnly: boolean): Mentions {
  const mentions = new Map<string, Set<string>>();
  const add = (name: string, member: string): void =>
    void mentions.set(name, (mentions.get(name) ?? new Set()).add(member));
  for (const root of roots) {
    const inJavaScript = isJavaScript(root);
    const visit = (node: ts.Node): boolean => {
      if (inJavaScript) for (const comment of docCommentsOf(node)) walk(comment, visit);
      else if (shapeOnly && node !== root && isHiddenByAnnotation(node)) return false;
      if (isReference(node)) add(node.text, memberTakenFrom(node));
      else if (ts.isStringLiteralLike(node) && mayNameModule(node)) add(moduleMention(node.text), WHOLE);
      return true;
    };
    walk(root, visit);
  }
  return mentions;
}

function mayNameModule({ parent }: ts.StringLiteralLike): boolean {
  return ts.isCallExpression(parent) || ts.isImportTypeNode(parent.parent);
}

function memberTakenFrom(root: ts.Identifier): string {
  const { names, whole } = dottedAfter(root);
  const { parent } = whole;
  if (
    ts.isCallExpression(parent) &&
    parent.expression === whole &&
    !parent.arguments.some(ts.isSpreadElement)
  )
    names.push(`${CALL}${parent.arguments.length}`);
  return names.join('.') || WHOLE;
}

/** The names that follow an identifier after dots, and the node that spans them all. */
export function dottedAfter(root: ts.Identifier): { names: string[]; whole: ts.Node } {
  const names: string[] = [];
  for (let whole: ts.Node = root; ; whole = whole.parent) {
    const { parent } = whole;
    if (ts.isQualifiedName(parent) && parent.left === whole) names.push(parent.right.text);
    else if (ts.isPropertyAccessExpression(parent) && parent.expression === whole)
      names.push(parent.name.text);
    else return { names, whole };
  }
}
