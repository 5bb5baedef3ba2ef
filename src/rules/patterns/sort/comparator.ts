import { functionOf, valueOf } from '../../../syntax/constants.js';
import { importedNameOf } from '../../../syntax/dotted-names.js';
import {
  callOf,
  contains,
  descendants,
  type FunctionWithBody,
  isAccess,
  isFunction,
  lastName,
  nameText,
  operatorOf,
  returnedBy,
  unwrap,
} from '../../../syntax/expressions.js';
import { isReference, walk } from '../../../syntax/nodes.js';
import { declarationOf } from '../../../syntax/scope.js';
import { ts } from '../../../syntax/ts.js';

const RANDOM = /(^|\.)(random|randomInt|randomBytes|randomUUID|getRandomValues)$/;
const COMPARISON = /^([<>]=?|[=!]==?|in|instanceof)$/;
const PREDICATE = /^(includes|startsWith|endsWith|test|has|some|every|isBefore|isAfter|Boolean)$/;
/** Keys that by their name tell any two items apart. `0` is the key of an entry. */
const UNIQUE_KEY = /^(_?id|uuid|guid|key|index|idx|i|seq|sequence|slug|path|0)$/i;

/** The comparator, and the functions of its file that it calls. */
function reachOf(comparator: FunctionWithBody): ts.Node[] {
  const bodies = new Set<ts.Node>([comparator.body]);
  for (const body of bodies) {
    for (const call of descendants(body, ts.isCallExpression)) {
      const callee = functionOf(call.expression);
      if (callee) bodies.add(callee.body);
    }
  }
  return [...bodies];
}

export function isRandom(comparator: ts.Node): boolean {
  const callees = isFunction(comparator)
    ? reachOf(comparator).flatMap((body) =>
        descendants(body, ts.isCallExpression).map((call) => call.expression),
      )
    : [comparator];
  return callees.some((callee) => RANDOM.test(importedNameOf(callee).join('.')));
}

type Outcome = 'boolean' | 'negative' | 'zero' | 'positive' | 'unknown';

function outcomesOfBinary(node: ts.BinaryExpression, depth: number): Outcome[] {
  const operator = operatorOf(node);
  if (COMPARISON.test(operator)) return ['boolean'];
  if (!/^(\|\||&&|\?\?)$/.test(operator)) return ['unknown'];
  // In `a > b && 1` the left side is only ever returned as false, which counts as zero.
  const left: Outcome[] = operator === '&&' ? ['zero'] : outcomesOf(node.left, depth);
  return [...left, ...outcomesOf(node.right, depth)];
}

function outcomesOfUnary(node: ts.PrefixUnaryExpression, depth: number): Outcome[] {
  if (node.operator === ts.SyntaxKind.ExclamationToken) return ['boolean'];
  if (node.operator === ts.SyntaxKind.PlusToken) return outcomesOf(node.operand, depth);
  return ts.isNumericLiteral(node.operand) && node.operator === ts.SyntaxKind.MinusToken
    ? ['negative']
    : ['unknown'];
}

function outcomesOf(expression: ts.Node, outerDepth: number): Outcome[] {
  const node = valueOf(expression);
  const depth = outerDepth + 1;
  if (depth > 8) return ['unknown'];
  if (ts.isNumericLiteral(node)) return [Number(node.text) === 0 ? 'zero' : 'positive'];
  if (node.kind === ts.SyntaxKind.TrueKeyword || node.kind === ts.SyntaxKind.FalseKeyword) return ['boolean'];
  if (ts.isBinaryExpression(node)) return outcomesOfBinary(node, depth);
  if (ts.isPrefixUnaryExpression(node)) return outcomesOfUnary(node, depth);
  if (ts.isConditionalExpression(node))
    return [node.whenTrue, node.whenFalse].flatMap((branch) => outcomesOf(branch, depth));
  if (!ts.isCallExpression(node)) return ['unknown'];
  const callee = functionOf(node.expression);
  if (callee) return returnedBy(callee).flatMap((value) => outcomesOf(value, depth));
  const name = lastName(node.expression) ?? '';
  if (name === 'Number' && node.arguments[0]) return outcomesOf(node.arguments[0], depth);
  return [PREDICATE.test(name) ? 'boolean' : 'unknown'];
}

/** The one sign that a comparator can give beside zero, as `a > b` and `a < b ? -1 : 0` do. */
export function soleSignOf(comparator: FunctionWithBody): 'positive' | 'negative' | undefined {
  const outcomes = new Set(returnedBy(comparator).flatMap((value) => outcomesOf(value, 0)));
  const isPositive = outcomes.has('boolean') || outcomes.has('positive');
  const { body } = comparator;
  // To return nothing counts as zero.
  const last = ts.isBlock(body) ? body.statements.at(-1) : undefined;
  const fallsOffTheEnd = last !== undefined && ts.isIfStatement(last) && !last.elseStatement;
  const varies = fallsOffTheEnd || outcomes.has('boolean') || outcomes.has('zero');
  if (outcomes.has('unknown') || !varies || isPositive === outcomes.has('negative')) return undefined;
  return isPositive ? 'positive' : 'negative';
}

/** The call that takes its order from the machine's locale, if there is one. */
export function localeCallIn(comparator: ts.Node): ts.Node | undefined {
  const lacksLocale = (node: ts.Node): boolean => {
    if (!ts.isCallExpression(node) && !ts.isNewExpression(node)) return false;
    const name = lastName(node.expression) ?? '';
    if (!/^(localeCompare|Collator|toLocale(Lower|Upper)Case)$/.test(name)) return false;
    const locale = node.arguments?.[name === 'localeCompare' ? 1 : 0];
    return !locale || /^(undefined|\[\s*\]|void 0|.default.)$/.test(valueOf(locale).getText());
  };
  const roots = isFunction(comparator) ? reachOf(comparator) : [comparator];
  return roots
    .flatMap((root) => descendants(root, ts.isExpression))
    .map((node) => {
      const value = valueOf(node);
      return isAccess(value) && lastName(value) === 'compare' ? valueOf(value.expression) : node;
    })
    .find(lacksLocale);
}

/** The properties through which a use of a parameter reads its item; empty for the item itself. */
function keyReadBy(reference: ts.Identifier, declaration: ts.Node): string[] {
  const names: string[] = [];
  for (let element = declaration; ts.isBindingElement(element); element = element.parent.parent) {
    const index = (element.parent.elements as readonly ts.Node[]).indexOf(element);
    names.unshift(
      ts.isArrayBindingPattern(element.parent)
        ? String(index)
        : (nameText(element.propertyName ?? element.name) ?? ''),
    );
  }
  let node: ts.Node = reference;
  while (
    (isAccess(node.parent) && node.parent.expression === node && !callOf(node.parent)) ||
    ts.isNonNullExpression(node.parent)
  ) {
    node = node.parent;
    if (isAccess(node)) names.push(lastName(node) ?? node.getText().slice(node.expression.getWidth()));
  }
  return names;
}

/** The one key that a comparator looks at, if it is one that two items can share. */
export function soleKeyOf(comparator: FunctionWithBody): string | undefined {
  const keys = new Set<string>();
  walk(comparator.body, (node) => {
    const declaration = isReference(node) ? declarationOf(node) : undefined;
    if (!declaration || !comparator.parameters.some((parameter) => contains(parameter, declaration))) return;
    keys.add(keyReadBy(node as ts.Identifier, declaration).join('.'));
  });
  const [key = ''] = keys;
  return keys.size === 1 && key !== '' && !UNIQUE_KEY.test(key.split('.').at(-1) ?? '') ? key : undefined;
}

/** Whether a comparator turns both items into text, as `String(a).localeCompare(String(b))` does. */
export function comparesAsText(comparator: FunctionWithBody): boolean {
  const [returned, ...others] = returnedBy(comparator).map(unwrap);
  if (!returned || others.length > 0 || !ts.isCallExpression(returned)) return false;
  const [argument] = returned.arguments;
  const item = comparator.parameters.map(({ name }) => nameText(name)?.replaceAll('$', '\\$')).join('|');
  const asText = new RegExp(`^(String\\((${item})\\)|(${item})\\.toString\\(\\)|\`\\$\\{(${item})\\}\`)$`);
  return (
    lastName(returned.expression) === 'localeCompare' &&
    returned.arguments.length < 3 &&
    asText.test(argument?.getText() ?? '')
  );
}
