import { remember } from '../../../support/memo.js';
import { isLiteral } from '../../../syntax/constants.js';
import {
  isAccess,
  isFunction,
  lastName,
  nameText,
  operatorOf,
  returnedBy,
  unwrap,
} from '../../../syntax/expressions.js';
import { ts } from '../../../syntax/ts.js';
import { inputsOfCall } from './calls.js';
import { ANY_KEY, type FlowStep, type Frame, type Inputs, stepTo } from './step.js';
import { inputsOfThis, inputsOfVariable } from './variables.js';

/** Beyond these a value counts as unknown. `node = node.next` would add keys for ever. */
const MOST_KEYS = 8;
const MOST_STEPS = 20_000;

/** Whatever their operands, these give a number or a boolean. */
const NUMERIC_OR_BOOLEAN = /^([-*/%&|^]=?|\*\*=?|[<>]{1,3}=?|[=!]==?|in|instanceof)$/;

function inputsOfBinary(step: FlowStep, node: ts.BinaryExpression): Inputs {
  const operator = operatorOf(node);
  if (NUMERIC_OR_BOOLEAN.test(operator)) return [];
  if (operator === '+' || operator === '+=')
    return [stepTo(step, node.left, []), stepTo(step, node.right, [])];
  const onlyRight = operator === '&&' || operator === ',' || operator === '=';
  return (onlyRight ? [node.right] : [node.left, node.right]).map((operand) => stepTo(step, operand));
}

function inputsOfObject(step: FlowStep, { properties }: ts.ObjectLiteralExpression): Inputs {
  const [key = ANY_KEY, ...rest] = step.keys;
  const last = key === ANY_KEY ? -1 : properties.findLastIndex((property) => nameText(property.name) === key);
  return properties.slice(Math.max(0, last)).flatMap((property) => {
    if (ts.isSpreadAssignment(property)) return stepTo(step, property.expression);
    if (key !== ANY_KEY && (nameText(property.name) ?? key) !== key) return [];
    if (ts.isPropertyAssignment(property)) return stepTo(step, property.initializer, rest);
    if (ts.isShorthandPropertyAssignment(property)) return stepTo(step, property.name, rest);
    const returned = ts.isGetAccessor(property) && isFunction(property) ? returnedBy(property) : [];
    return returned.map((value) => stepTo(step, value, rest));
  });
}

function inputsOfArray(step: FlowStep, { elements }: ts.ArrayLiteralExpression): Inputs {
  const [key, ...rest] = step.keys;
  const chosen = elements.some(ts.isSpreadElement) ? undefined : elements[Number(key)];
  return (chosen ? [chosen] : elements).map((element) =>
    ts.isSpreadElement(element)
      ? stepTo(step, element.expression, [ANY_KEY, ...rest])
      : stepTo(step, element, rest),
  );
}

export function inputsOf(step: FlowStep): Inputs {
  const { node, keys } = step;
  if (isLiteral(node)) return [];
  if (ts.isIdentifier(node)) return inputsOfVariable(step, node);
  if (node.kind === ts.SyntaxKind.ThisKeyword) return inputsOfThis(step);
  if (isAccess(node)) return [stepTo(step, node.expression, [lastName(node) ?? ANY_KEY, ...keys])];
  if (ts.isTemplateExpression(node))
    return node.templateSpans.map((span) => stepTo(step, span.expression, []));
  if (ts.isTaggedTemplateExpression(node)) return [stepTo(step, node.template)];
  if (ts.isConditionalExpression(node)) return [stepTo(step, node.whenTrue), stepTo(step, node.whenFalse)];
  if (ts.isBinaryExpression(node)) return inputsOfBinary(step, node);
  if (ts.isObjectLiteralExpression(node)) return inputsOfObject(step, node);
  if (ts.isArrayLiteralExpression(node)) return inputsOfArray(step, node);
  if (ts.isSpreadElement(node)) return [stepTo(step, node.expression, [ANY_KEY, ...keys])];
  return ts.isCallExpression(node) || ts.isNewExpression(node) ? inputsOfCall(step, node) : undefined;
}

/**
 * Follows a value backwards through variables, templates, collections and functions, and returns the steps
 * whose inputs are unknown. `inputs` is `inputsOf`, with whatever the caller knows better.
 */
export function trace(start: FlowStep, inputs: (step: FlowStep) => Inputs): FlowStep[] {
  const seen = new Map<Frame | undefined, Map<ts.Node, Set<string>>>();
  const unknown: FlowStep[] = [];
  const pending = [start];
  let budget = MOST_STEPS;
  for (let next = pending.pop(); next; next = pending.pop()) {
    const step = { ...next, node: unwrap(next.node) };
    const inFrame = remember(seen, step.frame, () => new Map<ts.Node, Set<string>>());
    const keysSeen = remember(inFrame, step.node, () => new Set<string>());
    if (keysSeen.has(step.keys.join())) continue;
    keysSeen.add(step.keys.join());
    const found = step.keys.length > MOST_KEYS || (step.frame && budget-- < 0) ? undefined : inputs(step);
    if (!found) unknown.push(step);
    for (const input of found?.toReversed() ?? []) pending.push({ ...input, into: step });
  }
  return unknown;
}
