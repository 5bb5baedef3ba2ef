import { perObject } from '../../../support/memo.js';
import { functionOf } from '../../../syntax/constants.js';
import { importedNameOf } from '../../../syntax/dotted-names.js';
import {
  callOf,
  isAccess,
  isAssignment,
  lastName,
  nameText,
  operatorOf,
  wrapped,
} from '../../../syntax/expressions.js';
import { referencesTo } from '../../../syntax/scope.js';
import { ts } from '../../../syntax/ts.js';
import { ANY_KEY } from './step.js';

/** Something put into a variable, or into the part of it that `at` leads to. */
export interface VariableWrite {
  readonly node: ts.Node;
  readonly values: readonly ts.Node[];
  readonly at: readonly string[];
  /** The stretches of code in which the variable no longer holds anything from before this write. */
  readonly replacesIn: readonly ts.TextRange[];
}

function assigns(branch: ts.Statement | undefined, name: string): boolean {
  if (!branch) return false;
  if (ts.isBlock(branch)) return branch.statements.some((statement) => assigns(statement, name));
  if (ts.isIfStatement(branch))
    return assigns(branch.thenStatement, name) && assigns(branch.elseStatement, name);
  const node = ts.isExpressionStatement(branch) ? branch.expression : branch;
  return isAssignment(node) && operatorOf(node) === '=' && nameText(node.left) === name;
}

/** The rest of the block after an assignment, and after an `if` whose every branch makes one. */
function reachOf(assignment: ts.BinaryExpression): ts.TextRange[] {
  const statement = assignment.parent;
  const name = nameText(assignment.left) ?? '';
  if (!ts.isExpressionStatement(statement) || !assigns(statement, name)) return [];
  const branch = ts.isBlock(statement.parent) ? statement.parent : statement;
  const choice = branch.parent;
  const isEveryWay = ts.isIfStatement(choice) && choice.thenStatement === branch && assigns(choice, name);
  return (isEveryWay ? [statement, choice] : [statement])
    .filter(({ parent }) => ts.isBlock(parent) || ts.isSourceFile(parent) || ts.isCaseClause(parent))
    .map(({ end, parent }) => ({ pos: end, end: parent.end }));
}

/** `[a, b] = pair` and `for (a of list)`. The whole of the value stands in for its part. */
function takenApart(target: ts.Node): VariableWrite[] {
  let pattern = target;
  while (
    ts.isArrayLiteralExpression(pattern.parent) ||
    ts.isObjectLiteralExpression(pattern.parent) ||
    ts.isObjectLiteralElementLike(pattern.parent)
  ) {
    pattern = pattern.parent;
  }
  const { parent } = pattern;
  const isLoop =
    (ts.isForOfStatement(parent) || ts.isForInStatement(parent)) && parent.initializer === pattern;
  const value = isLoop ? parent.expression : isAssignment(parent) && parent.left === pattern && parent.right;
  return value ? [{ node: value, values: [value], at: [], replacesIn: [] }] : [];
}

/** What a call puts into its argument: `Object.assign`, or a function of the file that fills a list. */
function filledBy(call: ts.CallExpression, position: number, at: readonly string[]): VariableWrite[] {
  if (position === 0 && importedNameOf(call.expression).join('.') === 'Object.assign') {
    return [{ node: call, values: call.arguments.slice(1), at, replacesIn: [] }];
  }
  const parameter = functionOf(call.expression)?.parameters[position];
  return (parameter ? referencesTo(parameter).flatMap((use) => writesThrough(use, false)) : [])
    .filter((write) => write.at.length > 0)
    .map((write) => ({ ...write, node: call, at: [...at, ...write.at] }));
}

/** The writes that one use of a variable, or of `this`, makes. */
export function writesThrough(reference: ts.Node, followsCalls: boolean): VariableWrite[] {
  const at: string[] = [];
  let target = wrapped(reference);
  while (isAccess(target.parent) && target.parent.expression === target) {
    at.push(lastName(target.parent) ?? ANY_KEY);
    target = wrapped(target.parent);
  }
  const node = target.parent;
  if (isAssignment(node) && node.left === target) {
    const keepsText = /^(\+|\|\||&&|\?\?)?=$/.test(operatorOf(node));
    return keepsText ? [{ node, values: [node.right], at, replacesIn: reachOf(node) }] : [];
  }
  if (!ts.isCallExpression(node)) return at.length === 0 ? takenApart(target) : [];
  if (!callOf(target))
    return followsCalls ? filledBy(node, node.arguments.indexOf(target as ts.Expression), at) : [];
  const method = at.pop() ?? '';
  if (!/^(push|unshift|add|set|splice)$/.test(method)) return [];
  return [
    { node, values: node.arguments.slice(method === 'set' ? 1 : 0), at: [...at, ANY_KEY], replacesIn: [] },
  ];
}

export const writesTo: (declaration: ts.NamedDeclaration) => readonly VariableWrite[] = perObject(
  (declaration: ts.NamedDeclaration) => referencesTo(declaration).flatMap((use) => writesThrough(use, true)),
);

export function overwrites({ replacesIn }: VariableWrite, use: ts.Node): boolean {
  return replacesIn.some(({ pos, end }) => pos <= use.pos && use.end <= end);
}
