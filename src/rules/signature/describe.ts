import { shapeOf } from '../../compiler/shape.js';
import { standInOrigin } from '../../compiler/stand-ins.js';
import { ts } from '../../compiler/ts.js';
import { excerpt } from '../../support/text.js';
import type { Side } from './api/side.js';
import { declarationOf } from './api/symbols.js';
import { printSignature, printType } from './compare/print.js';

const { SymbolFlags } = ts;
const LENGTH = 300;

/** What a symbol is, in one line. */
export function describeSymbol(side: Side, symbol: ts.Symbol): string {
  const declaration = declarationOf(symbol);
  const origin = declaration && standInOrigin(declaration);
  if (origin !== undefined) return `from '${origin}'`;
  if (symbol.flags & (SymbolFlags.Function | SymbolFlags.Variable | SymbolFlags.ClassMember)) {
    const type = side.checker.getTypeOfSymbol(symbol);
    const signatures = symbol.flags & SymbolFlags.Function ? type.getCallSignatures() : [];
    const printed = signatures.map((signature) => printSignature(side, signature)).join('; ');
    return excerpt(printed || printType(side, type), LENGTH);
  }
  if (!declaration || ts.isSourceFile(declaration)) return 'module';
  if (ts.isModuleDeclaration(declaration)) return `namespace ${symbol.name}`;
  const shape = ts.isStatement(declaration) ? shapeOf(declaration) : declaration.getText();
  return excerpt(
    shape.replace(/\/\*[^]*?\*\/|^\s*\/\/.*$/gm, '').replace(/^(export |default |declare )+/, ''),
    LENGTH,
  );
}
