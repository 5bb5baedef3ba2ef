import { shapeOf } from '../syntax/shape.js';
import { placeholderOrigin } from '../checker/js/placeholders.js';
import { ts } from '../syntax/ts.js';
import { excerpt } from '../support/text.js';
import type { ApiSide } from './surface/side.js';
import { firstDeclarationOf } from './surface/symbols.js';
import { printSignature, printType } from './compare/print.js';

const { SymbolFlags } = ts;
const LENGTH = 300;

/** What a symbol is, in one line. */
export function describeSymbol(side: ApiSide, symbol: ts.Symbol): string {
  const declaration = firstDeclarationOf(symbol);
  const origin = declaration && placeholderOrigin(declaration);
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
