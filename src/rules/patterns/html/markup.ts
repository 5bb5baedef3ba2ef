import { literalText, operatorOf } from '../../../syntax/expressions.js';
import { ts } from '../../../syntax/ts.js';
import { chainOf, type FlowStep } from '../flow/step.js';
import type { Delimiter } from './escapers.js';

const TAG = /<[a-z]/i;
/** A tag up to the middle of a quoted value. */
const OPEN_VALUE = /^<[a-z](?:"[^"]*"|'[^']*'|[^"'>])*(?:(")[^"]*|(')[^']*)$/i;

/** The fixed text of a template or a sum, up to an offset. */
function textOf(node: ts.Node, end: number): string {
  if (node.pos >= end) return '';
  if (ts.isTemplateExpression(node)) {
    const parts = [node.head, ...node.templateSpans.map(({ literal }) => literal)];
    return parts.map((part) => (part.end <= end ? part.text : '')).join('');
  }
  const isSum = ts.isBinaryExpression(node) && operatorOf(node) === '+';
  return isSum ? textOf(node.left, end) + textOf(node.right, end) : (literalText(node) ?? '');
}

/** The delimiter at the place where a value is first put into markup. */
export function delimiterAt(step: FlowStep): Delimiter {
  for (const { node, into } of chainOf(step)) {
    const before =
      into && ts.findAncestor(node, (outer) => outer === into.node) ? textOf(into.node, node.pos) : '';
    if (!TAG.test(before)) continue;
    const [, double, single] = OPEN_VALUE.exec(before.slice(before.lastIndexOf('<'))) ?? [];
    return (double ?? single ?? '<') as Delimiter;
  }
  return '<';
}

/** Whether a node is a text with a tag in it. */
export function isMarkup(node: ts.Node): boolean {
  return (ts.isStringLiteral(node) || ts.isTemplateLiteralToken(node)) && TAG.test(node.text);
}
