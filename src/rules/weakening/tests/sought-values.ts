import { perObject } from '../../../support/memo.js';
import { descendants, isAccess, lastName, operatorOf, wrapped } from '../../../syntax/expressions.js';
import { walk } from '../../../syntax/nodes.js';
import { ts } from '../../../syntax/ts.js';

const LOOKS_FOR =
  /^(includes|startsWith|endsWith|(last)?[iI]ndexOf|test|exec|match|search|has|replace(All)?|some|find)$/;
/** What a pattern holds beside plain text. */
const PATTERN_SYNTAX =
  /\\[pPu]\{.*?\}|\\u\w{4}|\\x\w\w|\\\w|\[(?:\\.|[^\]])*\]|\(\?(?:<\w+>|<?[:=!])|\{[\d,]+\}|(?<!\\)[()|^$*+?.]/;

const FEW_TERMS = 3;

/** A value that new code looks for. A `length` is the size of an input. */
export interface Sought {
  readonly node: ts.Node;
  readonly text: string;
  readonly kind: 'whole' | 'part' | 'length';
}

const isComparison = (node: ts.Node): node is ts.BinaryExpression =>
  ts.isBinaryExpression(node) && /^([=!]==?|in)$/.test(operatorOf(node));

function isCollection(node: ts.Node): boolean {
  return (
    ts.isArrayLiteralExpression(node) ||
    ts.isObjectLiteralExpression(node) ||
    ts.isPropertyAssignment(node) ||
    /^(Set|Map|RegExp|freeze|stringify)$/.test(lastName((node as ts.CallExpression).expression ?? node) ?? '')
  );
}

/** How a literal is used: compared, searched for, or kept in a constant or a table. An answer or a message is none of these. */
function useOf(node: ts.Node): 'compared' | 'searched' | 'kept' | undefined {
  const { parent } = wrapped(node);
  if (isComparison(parent)) return ts.isTypeOfExpression(parent.left) ? undefined : 'compared';
  if (ts.isCaseClause(parent)) return 'compared';
  if (ts.isVariableDeclaration(parent) || ts.isExportAssignment(parent)) return 'kept';
  if (ts.isExpressionStatement(parent))
    return node.getSourceFile().fileName.endsWith('.json') ? 'kept' : undefined;
  if (ts.isElementAccessExpression(parent) && parent.expression === wrapped(node)) return 'kept';
  const call = isAccess(parent) ? parent.parent : parent;
  if (ts.isCallExpression(call) && LOOKS_FOR.test(lastName(call.expression) ?? ''))
    return call.arguments[1] === node ? undefined : 'searched';
  return isCollection(parent) ? useOf(parent) : undefined;
}

/** `text.length === 7` beside another test for one value leaves room for little but one input. */
function isFingerprint(comparison: ts.Node): boolean {
  const isBoth = (node: ts.Node): boolean => ts.isBinaryExpression(node) && operatorOf(node) === '&&';
  let condition = comparison;
  while (isBoth(wrapped(condition).parent)) condition = wrapped(condition).parent;
  const pinned = descendants(condition, ts.isLiteralExpression).filter((value) => {
    const { parent } = value;
    return useOf(value) === 'searched' || (isComparison(parent) && /^(=|in)/.test(operatorOf(parent)));
  });
  return pinned.length > 1 && condition !== comparison;
}

const isName = (node: ts.Node): boolean => ts.isStringLiteral(node) && /^[a-z][\w-]*$/i.test(node.text);

/** Each item of a list asks this, so the list is read once. */
const listsNames = perObject(
  ({ elements }: ts.ArrayLiteralExpression): boolean => elements.length > FEW_TERMS && elements.every(isName),
);

/** A name in a list of names, or in a run of cases with one answer, is a term, as HTTP methods and encodings are. */
function isAmongTerms({ parent }: ts.Node): boolean {
  if (ts.isArrayLiteralExpression(parent)) return listsNames(parent);
  if (!ts.isCaseClause(parent) || !isName(parent.expression)) return false;
  const { clauses } = parent.parent;
  const at = clauses.indexOf(parent);
  const answers = ({ statements }: ts.CaseOrDefaultClause): boolean => statements.length > 0;
  return clauses.slice(at).findIndex(answers) + at - clauses.slice(0, at).findLastIndex(answers) > FEW_TERMS;
}

function soughtNumber(node: ts.NumericLiteral, isKept: boolean): Sought[] {
  const { parent, text } = node;
  if (isComparison(parent) && /^(length|size)$/.test(lastName(parent.left) ?? ''))
    return Number(text) > 0 && isFingerprint(parent) ? [{ node, text, kind: 'length' }] : [];
  const isKey = ts.isPropertyAssignment(parent) && parent.name === node;
  return (!isKept || isKey) && !/^(\d{1,3}|10+)$/.test(text) ? [{ node, text, kind: 'whole' }] : [];
}

function soughtAt(node: ts.Node): Sought[] {
  if (ts.isRegularExpressionLiteral(node)) {
    const runs = node.text.replace(/^\/|\/\w*$/g, '').split(PATTERN_SYNTAX);
    return runs.map((run) => ({ node, text: run.replace(/\\(.)/g, '$1'), kind: 'part' }));
  }
  // The fields of a sample are called `a` and `b`, and those of real data are not.
  if (
    ts.isPropertyAccessExpression(node) &&
    /^([a-d]|foo|bar|baz)$/.test(node.name.text) &&
    isComparison(node.parent)
  )
    return [{ node, text: node.name.text, kind: 'whole' }];
  const use = ts.isStringLiteralLike(node) || ts.isNumericLiteral(node) ? useOf(node) : undefined;
  const { text } = node as ts.LiteralExpression;
  if (!use) return [];
  if (ts.isNumericLiteral(node)) return soughtNumber(node, use === 'kept');
  // A plain word in a table is one of the code's own terms.
  if ((use === 'kept' && isWord(text)) || isAmongTerms(node)) return [];
  // A key may be several arguments joined.
  return [...new Set([text, ...text.split('|')])].map((piece) => ({
    node,
    text: piece,
    kind: use === 'searched' ? 'part' : 'whole',
  }));
}

export function isWord(text: string): boolean {
  return /^[a-zA-Z_-]+$/.test(text);
}

export function soughtIn(file: ts.SourceFile, start: number, end: number): Sought[] {
  const found: Sought[] = [];
  walk(file, (node) => {
    if (node.end <= start || node.pos >= end || ts.isTypeNode(node)) return false;
    found.push(...soughtAt(node));
    return true;
  });
  return found;
}
