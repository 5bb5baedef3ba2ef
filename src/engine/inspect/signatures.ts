import { ownSymbolOf } from '../../checker/internals/checker.js';
import { ts } from '../../syntax/ts.js';
import type { ApiSide } from '../../api/surface/side.js';
import { printSignature } from '../../api/compare/print.js';
import { describeSymbol } from '../../api/describe.js';
import { excerpt } from '../../support/text.js';

const LENGTH = 300;

function written(node: ts.Node, end: number): string {
  const text = node.getSourceFile().text.slice(node.getStart(), end);
  return excerpt(text.replace(/^(export |default |declare )+/, ''), LENGTH);
}

function formOf(side: ApiSide, node: ts.Node): string {
  // Its members are listed by themselves, so it ends before their brace.
  if (ts.isClassDeclaration(node) || ts.isInterfaceDeclaration(node) || ts.isEnumDeclaration(node))
    return written(node, node.members.pos - 1);
  if (ts.isTypeAliasDeclaration(node)) return written(node, node.type.end);
  const signature = ts.isConstructorDeclaration(node) && side.checker.getSignatureFromDeclaration(node);
  if (signature) return printSignature(side, signature);
  const symbol = ownSymbolOf(node);
  return symbol ? describeSymbol(side, symbol) : '';
}

/** The declarations that share a name, in one line, with the types that the compiler infers. */
export function signatureOf(side: ApiSide, nodes: readonly ts.Node[]): string {
  return [...new Set(nodes.map((node) => formOf(side, node)))].join('; ');
}
