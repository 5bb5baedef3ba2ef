import { ts } from '../../../compiler/ts.js';
import { candidates } from '../candidates.js';
import { originOf } from '../code/names.js';
import { declarationOf, referencesTo, valueOf } from '../code/scope.js';
import {
  type Access,
  accessNamedBy,
  callOf,
  isAssignment,
  lastName,
  unwrap,
  wrapped,
} from '../code/syntax.js';
import type { Step } from '../flow/step.js';

/** A place where a text is parsed as HTML. */
export interface Sink {
  readonly name: string;
  readonly node: ts.Node;
  readonly values: readonly Step[];
}

const PROPERTIES = /^(innerHTML|outerHTML|srcdoc)$/;
const REACT_PROPERTY = 'dangerouslySetInnerHTML';

/** A plain object, or an instance of a class that extends nothing, only stores the text. */
function isPlainData(receiver: ts.Node): boolean {
  const value = valueOf(receiver);
  if (value.kind !== ts.SyntaxKind.ThisKeyword) return ts.isObjectLiteralExpression(value);
  const owner = ts.findAncestor(value, (outer) => ts.isClassLike(outer) || ts.isFunctionExpression(outer));
  return (
    owner !== undefined &&
    ts.isClassLike(owner) &&
    !owner.heritageClauses?.some(({ token }) => token === ts.SyntaxKind.ExtendsKeyword)
  );
}

function isDocument(receiver: ts.Node): boolean {
  const value = valueOf(receiver);
  const declaration = ts.isIdentifier(value) ? declarationOf(value) : undefined;
  const type = (declaration as ts.ParameterDeclaration | undefined)?.type;
  const isAmbient = declaration && ts.getCombinedModifierFlags(declaration) & ts.ModifierFlags.Ambient;
  if (type && !isAmbient && type.kind !== ts.SyntaxKind.AnyKeyword)
    return /^(HTML)?Document\b/.test(type.getText());
  return (
    !ts.isObjectLiteralExpression(value) &&
    /^(document|contentDocument|ownerDocument)$/.test(originOf(value).at(-1) ?? '')
  );
}

function valuesThrough(access: Access, name: string): readonly ts.Node[] {
  const { parent } = wrapped(access);
  if (PROPERTIES.test(name) || name === REACT_PROPERTY) {
    const isSet = isAssignment(parent) && unwrap(parent.left) === access;
    return isSet && (name === REACT_PROPERTY || !isPlainData(access.expression)) ? [parent.right] : [];
  }
  const given = callOf(access)?.arguments ?? [];
  if (name.startsWith('write')) return isDocument(access.expression) ? given : [];
  return given.slice(name === 'insertAdjacentHTML' ? 1 : 0).slice(0, 1);
}

function valuesOfProperty(property: ts.Node, name: string): readonly ts.Node[] {
  if (ts.isJsxAttribute(property)) {
    const { initializer } = property;
    const value = initializer && ts.isJsxExpression(initializer) ? initializer.expression : undefined;
    return value && (name === REACT_PROPERTY || name === 'innerHTML') ? [value] : [];
  }
  if (!ts.isPropertyAssignment(property) && !ts.isShorthandPropertyAssignment(property)) return [];
  const value = ts.isPropertyAssignment(property) ? property.initializer : property.name;
  if (name === REACT_PROPERTY) return [value];
  const call = property.parent.parent;
  const isAssigned =
    ts.isCallExpression(call) &&
    originOf(call.expression).join('.') === 'Object.assign' &&
    !isPlainData(call.arguments[0] ?? call);
  return isAssigned && PROPERTIES.test(name) ? [value] : [];
}

/** `const key = 'innerHTML'`, and later `element[key]`. */
function accessThroughConstant({ parent }: ts.Node): Access | undefined {
  const uses = ts.isVariableDeclaration(parent) ? referencesTo(parent) : [];
  return uses
    .map((use) => use.parent)
    .find(
      (outer, index): outer is Access =>
        ts.isElementAccessExpression(outer) &&
        outer.argumentExpression === uses[index] &&
        isAssignment(outer.parent),
    );
}

export function sinksIn(file: ts.SourceFile): Sink[] {
  return candidates(file, 'html').flatMap((node) => {
    const { text, parent } = node;
    const access = accessNamedBy(node) ?? accessThroughConstant(node);
    const isKey = (parent as ts.NamedDeclaration).name === node;
    if (!access && !isKey) return [];
    const keys = text === REACT_PROPERTY ? ['__html'] : [];
    const values = (access ? valuesThrough(access, text) : valuesOfProperty(parent, text))
      // A component that hands the property on is not where the text comes in.
      .filter((value) => lastName(value) !== REACT_PROPERTY || valueOf(value) !== unwrap(value))
      .map((value) => ({ node: value, keys }));
    return values.length > 0
      ? { name: text.startsWith('write') ? `document.${text}` : text, node, values }
      : [];
  });
}
