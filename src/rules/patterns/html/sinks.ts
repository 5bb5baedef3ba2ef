import { componentLayouts } from '../../../syntax/components/layout.js';
import { RAW_HTML_CALLS } from '../../../syntax/components/script.js';
import { MOST_ALIASES, valueOf } from '../../../syntax/constants.js';
import { importedNameOf } from '../../../syntax/dotted-names.js';
import { type Access, accessNamedBy, lastName, unwrap } from '../../../syntax/expressions.js';
import { declarationOf } from '../../../syntax/scope.js';
import { ts } from '../../../syntax/ts.js';
import { candidates } from '../candidates.js';
import type { FlowStep } from '../flow/step.js';
import { argumentsTo, assignedTo, readsOf, usesOf } from './uses.js';

/** A place where a text is parsed as HTML. */
export interface Sink {
  readonly name: string;
  readonly node: ts.Node;
  readonly values: readonly FlowStep[];
}

const PROPERTIES = /^(innerHTML|outerHTML|srcdoc)$/;
const REACT_PROPERTY = 'dangerouslySetInnerHTML';
/** The language's own, lodash's and that of Angular's renderer. */
const SETS_ON_ARGUMENT = /^(Reflect|_|lodash(-es)?)[./]set$|\.setProperty$/;
/** Those of jQuery and D3. */
const SETS_ON_RECEIVER = /\.(prop|property)$/;
const SETS_ATTRIBUTE = /\.(setAttribute(NS)?|attr)$/;
const DESCRIBES = /^(Object|Reflect)\.getOwnPropertyDescriptor$/;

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
    /^(document|contentDocument|ownerDocument)$/.test(importedNameOf(value).at(-1) ?? '')
  );
}

/** Whether an object ends up among the sources of an `Object.assign` to something that may be an element. */
function isCopiedToElement(object: ts.Node, spreads: number = 0): boolean {
  return usesOf(object).some((use) => {
    const { parent } = use;
    if (ts.isSpreadAssignment(parent))
      return spreads < MOST_ALIASES && isCopiedToElement(parent.parent, spreads + 1);
    if (!ts.isCallExpression(parent) || importedNameOf(parent.expression).join('.') !== 'Object.assign')
      return false;
    const [target] = parent.arguments;
    return target !== undefined && target !== use && !isPlainData(target);
  });
}

function parsesHtml(receiver: ts.Node): boolean {
  const value = valueOf(receiver);
  return !isPlainData(receiver) || (ts.isObjectLiteralExpression(value) && isCopiedToElement(value));
}

function whole(nodes: readonly (ts.Node | undefined)[]): FlowStep[] {
  return nodes.flatMap((node) => (node ? { node, keys: [] } : []));
}

function valuesThrough(access: Access, name: string): FlowStep[] {
  if (PROPERTIES.test(name) || name === REACT_PROPERTY) {
    const value = assignedTo(access);
    return value && (name === REACT_PROPERTY || parsesHtml(access.expression)) ? [value] : [];
  }
  if (name.startsWith('write')) return isDocument(access.expression) ? whole(argumentsTo(access).flat()) : [];
  return whole(argumentsTo(access).map((given) => given[name === 'insertAdjacentHTML' ? 1 : 0]));
}

function valueOfProperty(property: ts.Node, name: string): ts.Node | undefined {
  if (ts.isJsxAttribute(property)) {
    const { initializer } = property;
    const value = initializer && ts.isJsxExpression(initializer) ? initializer.expression : undefined;
    return name === REACT_PROPERTY || name === 'innerHTML' ? value : undefined;
  }
  if (!ts.isPropertyAssignment(property) && !ts.isShorthandPropertyAssignment(property)) return undefined;
  const isSet = name === REACT_PROPERTY || (PROPERTIES.test(name) && isCopiedToElement(property.parent));
  if (!isSet) return undefined;
  return ts.isPropertyAssignment(property) ? property.initializer : property.name;
}

/** What a call that is given the name of a property sets it to, as `Reflect.set(element, name, value)` does. */
function valuesSetBy(call: ts.CallExpression, key: ts.Node, name: string): (ts.Node | undefined)[] {
  const at = call.arguments.findIndex((given) => given === key);
  const [target] = call.arguments;
  const callee = importedNameOf(call.expression).join('.');
  if (!target || !PROPERTIES.test(name)) return [];
  if (at === 1 && DESCRIBES.test(callee))
    return readsOf(call, 'set')
      .flatMap(argumentsTo)
      .map(([value]) => value);
  const isSet =
    (at === 1 && SETS_ON_ARGUMENT.test(callee) && parsesHtml(target)) ||
    (at === 0 && SETS_ON_RECEIVER.test(callee)) ||
    (name === 'srcdoc' && at >= 0 && SETS_ATTRIBUTE.test(callee));
  return isSet ? [call.arguments[at + 1]] : [];
}

/** What is handed over at one place that names a property or a method. */
function valuesAt(key: ts.Node, name: string, isText: boolean): FlowStep[] {
  const { parent } = key;
  const isIndex = isText && ts.isElementAccessExpression(parent) && parent.argumentExpression === key;
  const access = isIndex ? parent : accessNamedBy(key);
  if (access) return valuesThrough(access, name);
  if (isText && ts.isCallExpression(parent)) return whole(valuesSetBy(parent, key, name));
  if (isText && ts.isComputedPropertyName(parent)) return whole([valueOfProperty(parent.parent, name)]);
  return (parent as ts.NamedDeclaration).name === key ? whole([valueOfProperty(parent, name)]) : [];
}

export function sinksIn(file: ts.SourceFile): Sink[] {
  return candidates(file, 'html').flatMap((candidate): Sink | Sink[] => {
    const { text, parent } = candidate;
    const directive = componentLayouts.has(file) && RAW_HTML_CALLS.get(text);
    if (directive && ts.isCallExpression(parent))
      return { name: directive, node: parent, values: whole(parent.arguments) };
    if (RAW_HTML_CALLS.has(text)) return [];
    const isText = ts.isStringLiteralLike(candidate);
    const inner = text === REACT_PROPERTY ? ['__html'] : [];
    // A name in quotes may be kept in a variable: `const key = 'innerHTML'`, and later `element[key]`.
    return (isText ? usesOf(candidate) : [candidate]).flatMap((node) => {
      const values = valuesAt(node, text, isText)
        // A component that hands the property on is not where the text comes in.
        .filter(({ node: value }) => lastName(value) !== REACT_PROPERTY || valueOf(value) !== unwrap(value))
        .map((value) => ({ ...value, keys: [...value.keys, ...inner] }));
      return values.length > 0
        ? { name: text.startsWith('write') ? `document.${text}` : text, node, values }
        : [];
    });
  });
}
