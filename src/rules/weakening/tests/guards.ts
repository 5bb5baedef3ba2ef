import { perObject } from '../../../support/memo.js';
import { functionOf, truthOf } from '../../../syntax/constants.js';
import { writtenName } from '../../../syntax/dotted-names.js';
import {
  contains,
  descendants,
  type FunctionWithBody,
  isFunction,
  lastName,
  operatorOf,
  unwrap,
  wrapped,
} from '../../../syntax/expressions.js';
import { referencesTo } from '../../../syntax/scope.js';
import { ts } from '../../../syntax/ts.js';
import type { WrittenAssertion } from './assertions.js';

/** What these are given runs as a part of the test. Any other function that throws may be a mock. */
const RUNS_CALLBACK = /^(forEach|then|catch|waitFor|step)$/;

function fails(statement: ts.Statement | undefined): boolean {
  if (!statement) return false;
  if (ts.isBlock(statement))
    return fails(statement.statements.find((inner) => fails(inner) || ts.isReturnStatement(inner)));
  if (!ts.isExpressionStatement(statement) && !ts.isReturnStatement(statement))
    return ts.isThrowStatement(statement);
  const call = statement.expression;
  if (!call || !ts.isCallExpression(call)) return false;
  const name = writtenName(call.expression);
  return /^(fail|expect\.(fail|unreachable))$/.test(name) || (name === 'done' && call.arguments.length > 0);
}

/** `if (a || b) throw` demands that neither holds, and `if (!(a && b)) throw` that both do. */
function demandsOf(condition: ts.Node, holds: boolean): { subject: ts.Node; holds: boolean }[] {
  const subject = unwrap(condition);
  if (ts.isPrefixUnaryExpression(subject) && subject.operator === ts.SyntaxKind.ExclamationToken)
    return demandsOf(subject.operand, !holds);
  if (ts.isBinaryExpression(subject) && operatorOf(subject) === (holds ? '&&' : '||'))
    return [subject.left, subject.right].flatMap((side) => demandsOf(side, holds));
  return truthOf(subject) === undefined ? [{ subject, holds }] : [];
}

function isPartOf(body: ts.Node, node: ts.Node): boolean {
  const owner = ts.findAncestor(node.parent, isFunction);
  if (!owner || owner === body || !contains(body, owner)) return true;
  const { parent } = owner;
  // A test's callback may be wrapped, as in `fakeAsync(() => …)`.
  return (
    parent === body ||
    (ts.isCallExpression(parent) &&
      RUNS_CALLBACK.test(lastName(parent.expression) ?? '') &&
      isPartOf(body, parent))
  );
}

function guardsOfIf(node: ts.IfStatement): WrittenAssertion[] {
  const failsIfTrue = fails(node.thenStatement);
  if (failsIfTrue === fails(node.elseStatement)) return [];
  return demandsOf(node.expression, !failsIfTrue).map(({ subject, holds }) => ({
    node,
    style: 'assert',
    subject,
    flags: holds ? [] : ['not'],
    matcher: 'ok',
    expected: [],
  }));
}

/** Whether a function holds one of its parameters against another, and throws if they do not agree. */
const comparesArguments = perObject((helper: FunctionWithBody): boolean =>
  descendants(helper.body, ts.isIfStatement).some(
    (node) =>
      guardsOfIf(node).length > 0 &&
      helper.parameters
        .slice(1)
        .some((parameter) => referencesTo(parameter).some((use) => contains(node.expression, use))),
  ),
);

/** The assertions that are written by hand at a node, with `if` and `throw`, or in a function that it calls. */
export function guardsAt(node: ts.Node, body: ts.Node): WrittenAssertion[] {
  if (ts.isIfStatement(node)) return isPartOf(body, node) ? guardsOfIf(node) : [];
  if (!ts.isCallExpression(node) || !ts.isExpressionStatement(wrapped(node).parent)) return [];
  const helper = functionOf(node.expression);
  if (!helper || !comparesArguments(helper)) return [];
  const matcher = lastName(node.expression) ?? '';
  return [{ node, style: 'helper', subject: undefined, flags: [], matcher, expected: node.arguments }];
}
