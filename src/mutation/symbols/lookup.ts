import { isScriptPath } from '../../files/paths.js';
import { plainText } from '../../support/text.js';
import { isFunction } from '../../syntax/expressions.js';
import { positionOf } from '../../syntax/nodes.js';
import { parse } from '../../syntax/parse.js';
import { exceededLimit, whyUnreadable } from '../../syntax/readable.js';
import { type Container, findSymbol, parseSymbol, qualifiersOf, symbolsOf } from '../../syntax/symbols.js';
import { ts } from '../../syntax/ts.js';
import { nearestNames } from '../near.js';
import { Refusal } from '../refusal.js';
import { tokenAfter } from './layout.js';
import { MESSAGES } from './messages.js';

const NAMES_LISTED = 20;

export function openSource(path: string, saved: string): ts.SourceFile {
  if (!isScriptPath(path)) throw new Refusal('invalid-target', MESSAGES.notSource());
  const text = plainText(saved);
  const cause = exceededLimit(path, text);
  if (cause) throw new Refusal('invalid-target', MESSAGES.fileBeyondLimit({ cause }));
  return parse(path, text);
}

/** The declarations that a symbol means. There is at least one. */
export function lookUp(file: ts.SourceFile, symbol: string): ts.Node[] {
  const found = findSymbol(file, symbol);
  if (found.length > 0) return found;
  const names = [...symbolsOf(file).keys()];
  const near = nearestNames(parseSymbol(symbol).name, names, '.');
  const owner = symbol.slice(0, symbol.lastIndexOf('.') + 1);
  const within = (prefix: string): string[] =>
    names.filter((name) => name.startsWith(prefix) && !name.includes('.', prefix.length));
  const declared = within(owner).length > 0 ? within(owner) : within('');
  const listed = declared.slice(0, NAMES_LISTED).join(', ') + (declared.length > NAMES_LISTED ? ', …' : '');
  throw new Refusal('unknown-symbol', MESSAGES.unknownSymbol({ symbol, near, listed }));
}

/** Whether the nodes are one declaration: a single node, a function with its overloads, or a pair of accessors. */
export function isOneDeclaration(nodes: readonly ts.Node[]): boolean {
  if (new Set(nodes.map((node) => entryOf(node).parent)).size > 1) return false;
  if (new Set(nodes.map(meaningOf)).size > 1) return false;
  if (nodes.every(ts.isAccessor)) return new Set(nodes.map(({ kind }) => kind)).size === nodes.length;
  const isOverload = (node: ts.Node): boolean =>
    ts.isFunctionLike(node) && !isFunction(node) && node.kind === nodes.at(-1)?.kind;
  return nodes.slice(0, -1).every(isOverload);
}

/** Declarations of one name can stand side by side if their meanings differ. */
export function meaningOf(node: ts.Node): string {
  if (ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node)) return 'type';
  if (ts.isModuleDeclaration(node)) return 'namespace';
  return qualifiersOf(node).includes('static') ? 'static' : 'value';
}

export function ambiguity(symbol: string, nodes: readonly ts.Node[]): Refusal {
  const { name } = parseSymbol(symbol);
  const isTelling = (word: string): boolean => nodes.some((node) => !qualifiersOf(node).includes(word));
  const labels = nodes
    .slice(0, NAMES_LISTED)
    .map((node) => [...qualifiersOf(node).filter(isTelling), name].join(' '));
  const matches = labels.map(
    (label, index) => `'${label}' on line ${positionOf(nodes[index] as ts.Node).line}`,
  );
  return new Refusal(
    'ambiguous-symbol',
    MESSAGES.ambiguousSymbol({ symbol, matches, canBeNamed: new Set(labels).size > 1 }),
    nodes[0] && positionOf(nodes[0]),
  );
}

/** The statement or member that holds a declaration. */
export function entryOf(node: ts.Node): ts.Node {
  const isVariable = ts.isVariableDeclaration(node) || ts.isBindingElement(node);
  return (isVariable && ts.findAncestor(node, ts.isVariableStatement)) || node;
}

/** The scope that holds a declaration. Throws unless the declaration has bounds of its own that can be trusted. */
export function scopeAround(path: string, symbol: string, node: ts.Node): Container {
  const refuse = (why: string): Refusal =>
    new Refusal('invalid-target', MESSAGES.notReplaceable({ symbol, why }), positionOf(node));
  const entry = entryOf(node);
  if (ts.isBindingElement(node)) throw refuse('is one part of a destructuring declaration');
  if (ts.isModuleDeclaration(entry.parent)) throw refuse('is one part of a dotted namespace');

  const fault = whyUnreadable(path, node.getSourceFile().text);
  const isInside = ({ start }: ts.DiagnosticWithLocation): boolean =>
    start >= entry.getStart() && start <= tokenAfter(entry).start;
  if (fault?.cause === 'syntax' && fault.errors.some(isInside)) {
    throw refuse('has a syntax error, so where it ends is not known');
  }
  return entry.parent as Container;
}
