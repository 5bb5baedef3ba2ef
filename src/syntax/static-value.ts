import { isRecord } from '../support/record.js';
import { valueOf } from './constants.js';
import { isFunction, lastName, nameText, returnedBy } from './expressions.js';
import { quote } from './tokens.js';
import { ts } from './ts.js';

/** Marks a value that only running the file would give. Its source text follows. */
export const COMPUTED = '\0';

const DEEPEST = 24;

const MOST_VALUES = 100_000;

/**
 * Reads what a module spells out, without running it. A call such as `defineConfig(…)` stands for its arguments.
 * `imported` gives the value of an expression that comes from another file, if that is known.
 */
export function staticValueOf(root: ts.Node, imported?: (node: ts.Node) => unknown): unknown {
  let budget = MOST_VALUES;
  const valueAt = (expression: ts.Node, depth: number): unknown => {
    const node = valueOf(expression);
    const inner = (child: ts.Node): unknown => valueAt(child, depth + 1);
    if (depth > DEEPEST || budget-- < 0) return COMPUTED;
    if (ts.isStringLiteralLike(node)) return node.text;
    const foreign = imported?.(node);
    if (foreign !== undefined) return foreign;
    if (ts.isSpreadElement(node)) return inner(node.expression);
    if (ts.isArrayLiteralExpression(node))
      return node.elements.flatMap((item) => (ts.isSpreadElement(item) ? inner(item) : [inner(item)]));
    if (ts.isObjectLiteralExpression(node))
      return Object.fromEntries(node.properties.flatMap((property) => entriesFor(property, inner)));
    if (ts.isCallExpression(node) && lastName(node.expression) === 'globalIgnores')
      return { ignores: node.arguments.slice(0, 1).flatMap(inner) };
    const parts = isFunction(node)
      ? returnedBy(node)
      : ts.isCallExpression(node) && node.arguments.some(isStructure) && node.arguments;
    const made = ts.isCallExpression(node) ? imported?.(node.expression) : undefined;
    if (made !== undefined) return [made, ...(parts || []).map(inner)].flat();
    if (parts) return parts.length === 1 ? parts.map(inner)[0] : parts.flatMap(inner);
    return plainValueOf(quote(node, 200));
  };
  return valueAt(root, 0);
}

function plainValueOf(text: string): unknown {
  if (text === 'true' || text === 'false') return text === 'true';
  return Number.isNaN(Number(text)) ? COMPUTED + text : Number(text);
}

function isStructure(argument: ts.Node): boolean {
  return !ts.isLiteralExpression(valueOf(argument));
}

function entriesFor(
  property: ts.ObjectLiteralElementLike,
  inner: (node: ts.Node) => unknown,
): [string, unknown][] {
  if (!ts.isSpreadAssignment(property)) {
    return [
      [
        nameText(property.name) ?? COMPUTED,
        inner(ts.isPropertyAssignment(property) ? property.initializer : property.name),
      ],
    ];
  }
  const spread = inner(property.expression);
  return typeof spread === 'string' ? [[spread, spread]] : Object.entries(isRecord(spread) ? spread : {});
}
