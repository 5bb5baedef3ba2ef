import { introduced } from '../../support/match.js';
import {
  contains,
  descendants,
  type FunctionWithBody,
  isFunction,
  lastName,
  receiverOf,
  returnedBy,
  unwrap,
} from '../../syntax/expressions.js';
import { positionOf, walk } from '../../syntax/nodes.js';
import { formOf, quote } from '../../syntax/tokens.js';
import { ts } from '../../syntax/ts.js';
import type { MessageFinding } from '../../verdict/finding.js';
import type { Rule } from '../rule.js';
import { isConsoleCall, isConstant, isEmpty } from './constants.js';
import { editedFunctions, type Version } from './functions.js';
import { MESSAGES } from './messages.js';

/** A `catch` clause or a `.catch()` callback, with the code whose errors it gets. */
interface Handler {
  readonly node: ts.Node;
  readonly body: ts.Node;
  readonly guarded: ts.Node;
}

const INVENTED_NAME = /^(get|create|generate|make)?_?(mock|fake|dummy|sample|demo|stub|placeholder)/i;
const REPORTS_FAILURE = /\b(error|err|message|reason)\b|: false\b|\bstatus: ([45]\d\d|['"]\w*(err|fail))/i;

/** The nodes of a function's own body, less those of the functions in it. */
function ownNodes(body: ts.Node): ts.Node[] {
  const nodes: ts.Node[] = [];
  walk(body, (node) => {
    nodes.push(node);
    return !ts.isFunctionLike(node);
  });
  return nodes;
}

function handlersIn({ body }: FunctionWithBody): Handler[] {
  return ownNodes(body).flatMap((node): Handler[] => {
    if (ts.isCatchClause(node)) return [{ node, body: node.block, guarded: node.parent.tryBlock }];
    if (!ts.isCallExpression(node) || lastName(node.expression) !== 'catch') return [];
    const [callback] = node.arguments;
    const guarded = receiverOf(node);
    return callback && guarded && isFunction(callback)
      ? [{ node: callback, body: callback.body, guarded }]
      : [];
  });
}

function answersOf(body: ts.Node): ts.Expression[] {
  return returnedBy({ body } as FunctionWithBody);
}

/** Whether a value passes for a real result. */
function isInvented(answer: ts.Node): boolean {
  const node = unwrap(answer);
  if (INVENTED_NAME.test(lastName(ts.isCallExpression(node) ? node.expression : node) ?? '')) return true;
  if (!isConstant(node) || isEmpty(node) || REPORTS_FAILURE.test(node.getText())) return false;
  const isData = (inner: ts.Node): inner is ts.Node =>
    (ts.isLiteralExpression(inner) || inner.kind === ts.SyntaxKind.TrueKeyword) && !isEmpty(inner);
  return descendants(node, isData).length > 0;
}

/** Whether a handler does nothing about the error but print it, or return a constant. */
function isSilent({ body }: Handler): boolean {
  const isPassive = (node: ts.Node): boolean =>
    isConsoleCall(node) ||
    ts.isContinueStatement(node) ||
    (ts.isReturnStatement(node) ? !node.expression || isEmpty(node.expression) : isEmpty(node));
  return (ts.isBlock(body) ? body.statements : [body]).every(isPassive);
}

function rethrows({ body }: Handler): boolean {
  return ownNodes(body).some((node) => ts.isThrowStatement(node) || lastName(node) === 'reject');
}

function fallsToThrow(handler: Handler, { body }: FunctionWithBody): boolean {
  const last = ts.isBlock(body) ? body.statements.at(-1) : undefined;
  return last !== undefined && ts.isThrowStatement(last) && answersOf(handler.body).length === 0;
}

/** The calls and `throw` statements whose errors leave a function. */
function loudSitesIn(owner: FunctionWithBody): ts.Node[] {
  const catching = handlersIn(owner).filter((handler) => !rethrows(handler));
  return ownNodes(owner.body)
    .filter((node) => ts.isThrowStatement(node) || (ts.isCallExpression(node) && !isConsoleCall(node)))
    .filter((node) => !catching.some(({ guarded }) => contains(guarded, node)));
}

function* newHandlers(before: Version, after: Version): Generator<MessageFinding> {
  const handlers = handlersIn(after.node).filter((handler) => !rethrows(handler));
  if (handlers.length === 0) return;
  const silenced = new Set(introduced(loudSitesIn(after.node), loudSitesIn(before.node), formOf).map(formOf));
  const old = handlersIn(before.node).filter((handler) => !rethrows(handler));
  for (const handler of introduced(old, handlers, ({ body }) => formOf(body))) {
    const site = ownNodes(handler.guarded).find(
      (node) => (ts.isCallExpression(node) || ts.isThrowStatement(node)) && silenced.has(formOf(node)),
    );
    const invented = answersOf(handler.body).find(isInvented);
    if (!site || !(invented || (isSilent(handler) && !fallsToThrow(handler, after.node)))) continue;
    const facts = { name: after.name, code: quote(site, 60), answer: invented && quote(invented, 60) };
    yield { path: after.path, ...positionOf(handler.node), message: MESSAGES.swallowed(facts) };
  }
}

/** An `if` that threw, and now answers with invented data. */
function* replacedThrows(before: Version, after: Version): Generator<MessageFinding> {
  const branchesOf = ({ node }: Version): ts.IfStatement[] => ownNodes(node.body).filter(ts.isIfStatement);
  const throws = ({ thenStatement }: ts.IfStatement): boolean =>
    ownNodes(thenStatement).some(ts.isThrowStatement);
  const threw = new Set(
    branchesOf(before)
      .filter(throws)
      .map(({ expression }) => formOf(expression)),
  );
  for (const branch of threw.size > 0 ? branchesOf(after) : []) {
    if (throws(branch) || !threw.has(formOf(branch.expression))) continue;
    const invented = ownNodes(branch.thenStatement)
      .flatMap((node) => (ts.isReturnStatement(node) ? (node.expression ?? []) : []))
      .find(isInvented);
    if (!invented) continue;
    const facts = {
      name: after.name,
      code: `if (${quote(branch.expression, 60)})`,
      answer: quote(invented, 60),
    };
    yield { path: after.path, ...positionOf(invented), message: MESSAGES.swallowed(facts) };
  }
}

export const errorSwallowed: Rule = {
  name: 'error-swallowed',
  gate: 'CODE_LOST',
  severity: 'warn',
  *check(context) {
    for (const { before, after } of editedFunctions(context)) {
      if (before && after.node.getText().includes('catch')) yield* newHandlers(before, after);
      if (before?.node.getText().includes('throw')) yield* replacedThrows(before, after);
    }
  },
};
