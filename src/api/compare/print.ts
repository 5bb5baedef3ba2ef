import { pathOf } from '../../syntax/parse.js';
import { placeholderOrigin } from '../../checker/js/placeholders.js';
import { ts } from '../../syntax/ts.js';
import { excerpt } from '../../support/text.js';
import { mapPair, type ApiSide } from '../surface/side.js';
import { mismatch, type MismatchKind, type Notes } from './note.js';
import type { TypePosition, Types } from './position.js';

const FLAGS =
  ts.TypeFormatFlags.NoTruncation |
  ts.TypeFormatFlags.UseAliasDefinedOutsideCurrentScope |
  ts.TypeFormatFlags.UseSingleQuotesForStringLiteralType |
  ts.TypeFormatFlags.AllowUniqueESSymbolType;

/** The virtual project's file names depend on what was parsed before. */
function tidy(text: string): string {
  return text.replace(/import\(["']\/\d+\/([^"']*)["']\)(\.)?/g, (_match, path: string, dot?: string) =>
    dot ? '' : `import('./${path}')`,
  );
}

export function printType({ checker }: ApiSide, type: ts.Type, expandAlias: boolean = false): string {
  if (type.flags & ts.TypeFlags.UniqueESSymbol) return `typeof ${type.symbol.name}`;
  return tidy(
    checker.typeToString(type, undefined, expandAlias ? FLAGS | ts.TypeFormatFlags.InTypeAlias : FLAGS),
  );
}

export function printSignature({ checker }: ApiSide, signature: ts.Signature): string {
  return tidy(checker.signatureToString(signature, undefined, FLAGS));
}

/** Both types, with their names spelled out where those alone would look the same. */
function printPair(
  { comparison: { sides }, defining }: TypePosition,
  types: Types,
): { before: string; after: string } {
  const named = mapPair(types, (type, side) => printType(sides[side], type, defining?.[side] === type));
  if (named.before !== named.after) return named;
  const expanded = mapPair(types, (type, side) => printType(sides[side], type, true));
  if (expanded.before !== expanded.after) return expanded;
  return mapPair(types, (type, side) => `${named[side]} (${originOf(type)})`);
}

function originOf(type: ts.Type): string {
  const declaration = type.symbol?.declarations?.[0];
  if (!declaration) return 'built in';
  if (type.flags & ts.TypeFlags.TypeParameter) return `declared as ${excerpt(declaration.getText(), 60)}`;
  return `from ${placeholderOrigin(declaration) ?? pathOf(declaration) ?? 'the standard library'}`;
}

export function differs(types: Types, position: TypePosition, kind: MismatchKind = 'type'): Notes {
  return mismatch(kind, position.flow, { types, forms: () => printPair(position, types) });
}

/** The notes if they fit. Otherwise the parts mean little on their own, so the fault is told of the whole, and keeps its cause. */
export function asWhole(notes: Notes, types: Types, position: TypePosition): Notes {
  const inner = notes.find((note) => note.is === 'mismatch');
  if (!inner) return notes;
  const anchors = inner.anchors.map((anchor) => ({ ...anchor, depth: 0 }));
  return differs(types, position).map((note) => ({ ...note, anchors }));
}
