import { ts } from '../../../syntax/ts.js';
import { perObject } from '../../../support/memo.js';
import { tokensOf } from '../../../syntax/tokens.js';
import { declarationOf, referencesTo } from '../../../syntax/scope.js';
import { contains, descendants, isAssignment } from '../../../syntax/expressions.js';
import { catalogueOf } from './catalogue.js';

/** The statements outside the tests that set a shared variable up, as `app.use(cors())` does. */
const setUpOf = perObject((declaration: ts.NamedDeclaration): ts.Node[] => {
  const { starts } = catalogueOf(declaration.getSourceFile());
  return referencesTo(declaration)
    .filter((use) => !ts.findAncestor(use, (outer) => ts.isCallExpression(outer) && starts.has(outer)))
    .flatMap((use) => ts.findAncestor(use, ts.isStatement) ?? []);
});

function assignmentsTo(declaration: ts.NamedDeclaration): ts.Node[] {
  return referencesTo(declaration).flatMap((use) =>
    isAssignment(use.parent) && use.parent.left === use ? use.parent : [],
  );
}

/** The words that one piece of a file spells out, and the other pieces that it leans on. */
function readPiece(piece: ts.Node, withSetUp: boolean): { words: Set<string>; pieces: Set<ts.Node> } {
  const words = new Set<string>();
  const pieces = new Set<ts.Node>();
  const tokens = tokensOf(piece, (variable) => {
    const declaration = declarationOf(variable);
    if (!declaration) return variable.text;
    if (ts.isImportSpecifier(declaration)) return (declaration.propertyName ?? declaration.name).text;
    if (ts.isImportClause(declaration)) words.add('default');
    if (ts.findAncestor(declaration, ts.isImportDeclaration)) return variable.text;
    if (!contains(piece, declaration)) {
      const isPattern = ts.isBindingElement(declaration);
      pieces.add(isPattern && withSetUp ? ts.walkUpBindingElementsAndPatterns(declaration) : declaration);
      for (const other of withSetUp ? setUpOf(declaration) : assignmentsTo(declaration)) pieces.add(other);
    }
    return ts.isBindingElement(declaration) ? variable.text : '_';
  });
  for (const token of tokens) words.add(token.replace(/^\./, ''));
  for (const type of descendants(piece, ts.isTypeReferenceNode)) words.add(type.typeName.getText());
  words.delete('_');
  return { words, pieces };
}

const readAlone = perObject((piece: ts.Node) => readPiece(piece, false));
const readWithSetUp = perObject((piece: ts.Node) => readPiece(piece, true));

/** The names and texts that some code of a test uses, itself or through the declarations of its file. */
export function wordsOf(code: ts.Node, { withSetUp }: { readonly withSetUp: boolean }): Set<string> {
  const words = new Set<string>();
  const pieces = new Set([code]);
  for (const piece of pieces) {
    const read = (withSetUp ? readWithSetUp : readAlone)(piece);
    for (const word of read.words) words.add(word);
    for (const other of read.pieces) pieces.add(other);
  }
  return words;
}

export const tokensOfFile: (file: ts.SourceFile) => ReadonlySet<string> = perObject(
  (file: ts.SourceFile) => new Set(tokensOf(file)),
);
