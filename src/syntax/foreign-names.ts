import { docCommentsOf } from '../checker/internals/syntax.js';
import { distinctBy } from '../support/collections.js';
import { perObject } from '../support/memo.js';
import { isJavaScript, isReference, walk } from './nodes.js';
import { namesDeclaredBy, outlineOf } from './outline.js';
import { dottedAfter, isHiddenByAnnotation, WHOLE } from './shape.js';
import { ts } from './ts.js';

/** A use of something that a file does not declare, such as `Router.Options<T>`. */
export interface ForeignName {
  /** Undefined for a global. */
  readonly specifier: string | undefined;
  /** From the module's export or the global, inwards. */
  readonly names: readonly string[];
  readonly typeArguments: number;
  /** The keys that it is indexed or picked by. */
  readonly keys?: readonly string[];
}

const ALWAYS_DECLARED = [
  'undefined',
  'globalThis',
  'arguments',
  'const',
  'this',
  'require',
  'module',
  'exports',
];

function keysTakenFrom(type: ts.Node): string[] {
  const { parent } = type;
  const picked =
    ts.isTypeReferenceNode(parent) && parent.typeArguments?.[0] === type
      ? parent.typeArguments[1]
      : undefined;
  const keys = ts.isIndexedAccessTypeNode(parent) && parent.objectType === type ? parent.indexType : picked;
  const members = keys && ts.isUnionTypeNode(keys) ? keys.types : [keys];
  return members.flatMap((key) =>
    key && ts.isLiteralTypeNode(key) && ts.isStringLiteral(key.literal) ? [key.literal.text] : [],
  );
}

function dottedFrom(root: ts.Identifier): Omit<ForeignName, 'specifier'> {
  const { names, whole: node } = dottedAfter(root);
  return {
    names,
    typeArguments: (node.parent as ts.NodeWithTypeArguments).typeArguments?.length ?? 0,
    keys: keysTakenFrom(node.parent),
  };
}

function importTypeAround(identifier: ts.Identifier): string | undefined {
  const holder = ts.findAncestor(identifier.parent, (node) => !ts.isQualifiedName(node));
  if (!holder || !ts.isImportTypeNode(holder) || !ts.isLiteralTypeNode(holder.argument)) return undefined;
  return (holder.argument.literal as ts.StringLiteral).text;
}

function declaresItsName(node: ts.Node): boolean {
  return (
    !ts.isTypeElement(node) &&
    !ts.isClassElement(node) &&
    !ts.isObjectLiteralElement(node) &&
    !ts.isPropertyAccessExpression(node)
  );
}

function collect(file: ts.SourceFile, withBodies: boolean): ForeignName[] {
  const { imports, exports } = outlineOf(file);
  const declared = new Set(ALWAYS_DECLARED);
  const references: ts.Identifier[] = [];
  const visit = (node: ts.Node): boolean => {
    if (isJavaScript(node)) for (const comment of docCommentsOf(node)) walk(comment, visit);
    else if (!withBodies && node !== file && isHiddenByAnnotation(node)) return false;
    if (!ts.isIdentifier(node) || (node.parent as ts.JSDocTag).tagName === node) return true;
    const { parent, text } = node;
    if (isReference(node)) references.push(node);
    else if (declaresItsName(parent) && !ts.isQualifiedName(parent)) declared.add(text);
    return false;
  };
  walk(file, visit);

  const linked = (name: string): string[] => (name === WHOLE ? [] : [name]);
  const found: ForeignName[] = [...imports.values(), ...exports.values()]
    .filter(({ specifier }) => specifier !== undefined)
    .map(({ specifier, name }) => ({ specifier, names: linked(name), typeArguments: 0 }));
  for (const reference of references) {
    const { names, ...how } = dottedFrom(reference);
    const inPlace = importTypeAround(reference);
    const link =
      inPlace === undefined ? imports.get(reference.text) : { specifier: inPlace, name: reference.text };
    if (link) found.push({ specifier: link.specifier, names: [...linked(link.name), ...names], ...how });
    else if (!declared.has(reference.text))
      found.push({ specifier: undefined, names: [reference.text, ...names], ...how });
  }
  return distinctBy(found, (use) => JSON.stringify(use));
}

const inShapes = perObject((file: ts.SourceFile) => collect(file, false));
const anywhere = perObject((file: ts.SourceFile) => collect(file, true));

export function foreignNamesIn(file: ts.SourceFile, withBodies: boolean): readonly ForeignName[] {
  return withBodies ? anywhere(file) : inShapes(file);
}

/** The statements that a file adds to the global scope. */
export const globalStatementsOf: (file: ts.SourceFile) => readonly ts.Statement[] = perObject(
  (file: ts.SourceFile) => {
    const inBlocks = (statements: readonly ts.Statement[]): ts.Statement[] =>
      statements.filter(ts.isModuleDeclaration).flatMap(({ flags, body }) => {
        const inner = body && ts.isModuleBlock(body) ? body.statements : [];
        return flags & ts.NodeFlags.GlobalAugmentation ? [...inner] : inBlocks(inner);
      });
    const isScript = !ts.isExternalModule(file) && !outlineOf(file).exports.has(WHOLE);
    return [
      ...file.statements.filter((node) => isScript || ts.isNamespaceExportDeclaration(node)),
      ...inBlocks(file.statements),
    ];
  },
);

export const globalNamesOf: (file: ts.SourceFile) => ReadonlySet<string> = perObject(
  (file: ts.SourceFile) => new Set(globalStatementsOf(file).flatMap(namesDeclaredBy)),
);
