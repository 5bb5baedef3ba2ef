import { isDeclarationPath } from '../../files/paths.js';
import { isTestPath } from '../../policy/test-paths.js';
import { introduced } from '../../support/match.js';
import { contains, descendants, nameText, ownersOf, withoutCasts } from '../../syntax/expressions.js';
import { positionOf } from '../../syntax/nodes.js';
import { nodesAt, type SourceSpan } from '../../syntax/search.js';
import { formOf, quote } from '../../syntax/tokens.js';
import { ts } from '../../syntax/ts.js';
import type { MessageFinding } from '../../verdict/finding.js';
import type { RuleContext, SourceChange } from '../context.js';
import type { Rule } from '../rule.js';
import { editedSpans, newSites, type Site } from '../sites.js';
import { MESSAGES } from './messages.js';

type Annotated = ts.NamedDeclaration & { readonly type?: ts.TypeNode; readonly initializer?: ts.Node };

interface Erasure extends Site {
  readonly node: ts.Node;
}

const ERASED = /^(any(\[\])?|(Promise|Array)<any(\[\])?>|Record<\w+, ?any>|.*\| any|any \|.*)$/s;

function isAnnotatable(node: ts.Node): node is Annotated {
  return (
    ts.isParameter(node) ||
    ts.isVariableDeclaration(node) ||
    ts.isPropertySignature(node) ||
    ts.isPropertyDeclaration(node) ||
    ts.isTypeAliasDeclaration(node) ||
    ts.isFunctionLike(node)
  );
}

/** The same for a declaration on both sides of a change. */
function placeOf(node: Annotated): string {
  const type = ts.findAncestor(
    node.parent,
    (outer) => ts.isInterfaceDeclaration(outer) || ts.isTypeAliasDeclaration(outer),
  );
  const name = node.name ?? (ts.isFunctionLike(node) ? (node.parent as ts.NamedDeclaration).name : undefined);
  return [type?.name.text, ...ownersOf(node), node.kind, name && formOf(name)].join();
}

function erasuresIn(span: SourceSpan): Erasure[] {
  return nodesAt(span, /\bany\b|\bdeclare\s+module\b/g).flatMap(({ node: word }): Erasure | [] => {
    const { path } = span;
    const node = ts.findAncestor(word, (outer) => isAnnotatable(outer) || ts.isModuleDeclaration(outer));
    if (!node) return [];
    if (ts.isModuleDeclaration(node)) {
      // A pattern such as `*.svg` describes files that have no types to lose.
      const isShim = !node.body && !/\*|^virtual:|\.(s?css|svg)$/.test(node.name.text);
      return isShim ? { path, node, keys: [node.name.text, node.name.text] } : [];
    }
    const { type } = node as Annotated;
    const isErased =
      word.kind === ts.SyntaxKind.AnyKeyword && type && contains(type, word) && ERASED.test(type.getText());
    return isErased ? { path, node, keys: [placeOf(node as Annotated), formOf(node.name ?? type)] } : [];
  });
}

/** Whether `any` takes away a type that was there: the declaration's own, or that of the variable it is given. */
function erasesType(node: Annotated, { before }: SourceChange): boolean {
  if (!before) return false;
  if (ts.isIndexSignatureDeclaration(node)) {
    const owner = ts.findAncestor(
      node,
      (outer) => ts.isInterfaceDeclaration(outer) || ts.isTypeAliasDeclaration(outer),
    );
    const isOld = (other: ts.Node): other is ts.Node =>
      other.kind === owner?.kind && nameText((other as Annotated).name) === owner.name.text;
    return descendants(before, isOld).length > 0;
  }
  if (node.initializer && ts.isVariableDeclaration(node) && ts.isIdentifier(withoutCasts(node.initializer)))
    return node.initializer.getText() !== 'undefined';
  const isSame = (other: ts.Node): other is Annotated =>
    other.kind === node.kind && placeOf(other as Annotated) === placeOf(node);
  const [old, next] = [descendants(before, isSame), descendants(node.getSourceFile(), isSame)];
  const isTyped = ({ type, initializer }: Annotated): boolean =>
    type ? !/\b(any|unknown)\b/.test(type.getText()) : initializer !== undefined || ts.isFunctionLike(node);
  return introduced(next.filter(isTyped), old.filter(isTyped), () => '').length > 0;
}

function isAmbient(node: ts.Node, path: string): boolean {
  const isGlobal = ts.findAncestor(node, ts.isModuleDeclaration) !== undefined || isDeclarationPath(path);
  const isDeclared = (ts.getCombinedModifierFlags(node as ts.Declaration) & ts.ModifierFlags.Ambient) !== 0;
  const isMember = !ts.isVariableDeclaration(node) && !ts.isParameter(node);
  return isMember
    ? ts.findAncestor(node, ts.isModuleDeclaration) !== undefined && !ts.isFunctionLike(node)
    : ts.isVariableDeclaration(node) && (isGlobal || isDeclared);
}

function findingsIn(context: RuleContext): MessageFinding[] {
  const added = newSites(context, (source, side) => {
    const span = editedSpans(source)[side];
    return span && !isTestPath(source.path, context.policy) ? erasuresIn(span) : [];
  });
  const sources = new Map(context.sources.map((source) => [source.path, source]));
  return added.flatMap(({ path, node }) => {
    const source = sources.get(path);
    const isShim = ts.isModuleDeclaration(node) || isAmbient(node, path);
    if (!isShim && !(source && erasesType(node as Annotated, source))) return [];
    const message = (isShim ? MESSAGES.shimDeclared : MESSAGES.typeErased)({ code: quote(node) });
    return { path, ...positionOf(node), message };
  });
}

export const typeErased: Rule = {
  name: 'type-erased',
  gate: 'CHECKS_WEAKENED',
  severity: 'warn',
  check: findingsIn,
};
