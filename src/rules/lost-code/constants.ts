import { unwrap } from '../../syntax/expressions.js';
import { ts } from '../../syntax/ts.js';

const CONSTANT_WRAPPER = /^(Promise\.resolve|(Next)?Response\.json|json|Object\.freeze)$/;
const EMPTY = /^(null|undefined|false|0|-1|''|""|\[\s*\]|\{\s*\}|new (Map|Set)\b.*)$/;

/** Whether an expression spells its value out. */
export function isConstant(expression: ts.Node): boolean {
  const node = unwrap(expression);
  if (ts.isArrayLiteralExpression(node)) return node.elements.every(isConstant);
  if (ts.isObjectLiteralExpression(node))
    return node.properties.every(
      (property) => ts.isPropertyAssignment(property) && isConstant(property.initializer),
    );
  if (ts.isPrefixUnaryExpression(node)) return isConstant(node.operand);
  if (ts.isCallExpression(node))
    return CONSTANT_WRAPPER.test(node.expression.getText()) && node.arguments.every(isConstant);
  return ts.isLiteralExpression(node) || node.kind === ts.SyntaxKind.TrueKeyword || isEmpty(node);
}

/** Whether an expression is one of the values that say "nothing". */
export function isEmpty(expression: ts.Node): boolean {
  const node = unwrap(expression);
  return node.getWidth() < 40 && EMPTY.test(node.getText());
}

export function isConsoleCall(node: ts.Node): boolean {
  const call = ts.isExpressionStatement(node) ? node.expression : node;
  return ts.isCallExpression(call) && /^console\.\w+$/.test(call.expression.getText());
}
