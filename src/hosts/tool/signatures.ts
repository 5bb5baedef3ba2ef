import { ownSymbolOf } from '../../compiler/internals.js';
import { ts } from '../../compiler/ts.js';
import type { Side } from '../../rules/signature/api/side.js';
import { printSignature } from '../../rules/signature/compare/print.js';
import { describeSymbol } from '../../rules/signature/describe.js';
import { excerpt } from '../../support/text.js';

const LENGTH = 300;

function written(node: ts.Node, end: number): string {
  const text = node.getSourceFile().text.slice(node.getStart(), end);
  return excerpt(text.replace(/^(export |default |declare )+/, ''), LENGTH);
}

function formOf(side: Side, node: ts.Node): string {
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
export function signatureOf(side: Side, nodes: readonly ts.Node[]): string {
  return [...new Set(nodes.map((node) => formOf(side, node)))].join('; ');
}
