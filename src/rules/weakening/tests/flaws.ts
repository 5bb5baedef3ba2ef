import { functionOf, truthOf, valueOf } from '../../../syntax/constants.js';
import {
  callOf,
  contains,
  descendants,
  isAccess,
  isFunction,
  lastName,
  receiverOf,
  unwrap,
  wrapped,
} from '../../../syntax/expressions.js';
import { isReference } from '../../../syntax/nodes.js';
import { declarationOf, referencesTo } from '../../../syntax/scope.js';
import { formOf, tokensOf } from '../../../syntax/tokens.js';
import { ts } from '../../../syntax/ts.js';
import { assertionAt, type WrittenAssertion } from './assertions.js';
import { type Claim, claimOf, expectedForm, isWildcard } from './claims.js';
import { conditionsOn } from './conditions.js';
import type { FlawReason } from './messages.js';
import { EXACT, levelOf } from './strength.js';

/** Why an assertion cannot fail its test. */
export interface Flaw {
  readonly kind: 'vacuous' | 'swallowed';
  /** Completes "It cannot fail: …". */
  readonly reason: FlawReason;
}

/** A failed assertion is an error too, so it passes any check that there was one. */
function tellsErrorsApart(claim: Claim): boolean {
  const expected = expectedForm(claim);
  if (claim.subject && isConstant(claim.subject))
    return expected !== '' ? formOf(claim.subject) !== expected : truthOf(claim.subject) === claim.negated;
  const isPresence = claim.negated ? /^(null|undefined)$/.test(expected) : claim.matcher === 'truthy';
  return !isPresence && !(claim.matcher === 'type' && expected === 'Error');
}

/** Whether a handler of errors still lets the test fail. */
function passesOn(handler: ts.Node, error: ts.NamedDeclaration | undefined): boolean {
  const fails = (node: ts.Node): node is ts.Node => {
    if (ts.isThrowStatement(node)) return !conditionsOn(node, handler).some(({ never }) => never);
    const written = assertionAt(node);
    if (written) return tellsErrorsApart(claimOf(written));
    const name = ts.isCallExpression(node) ? (lastName(node.expression) ?? '') : '';
    return (
      /^(fail|unreachable|rej(ect)?)$/.test(name) ||
      (name === 'done' && (node as ts.CallExpression).arguments.length > 0)
    );
  };
  // An error that is kept may be looked at later.
  const isKept = (use: ts.Node): boolean => {
    const { parent } = wrapped(use);
    return (
      (ts.isBinaryExpression(parent) && parent.operatorToken.kind === ts.SyntaxKind.EqualsToken) ||
      (ts.isCallExpression(parent) && lastName(parent.expression) === 'push')
    );
  };
  return descendants(handler, fails).length > 0 || (error !== undefined && referencesTo(error).some(isKept));
}

/** `expect(() => …).toThrow()` is content with the failure of an assertion inside it. */
function expectsAnyError(outer: ts.Node, assertion: ts.Node): boolean {
  const around = assertionAt(outer);
  if (!around?.subject || !isFunction(around.subject) || !contains(around.subject, assertion)) return false;
  const { matcher, negated, expected } = claimOf(around);
  return matcher === 'throws' && !negated && expected.length === 0;
}

/** A function of the file that is given the assertion in a callback, and calls that where errors are dropped. */
function callsQuietly(call: ts.CallExpression, assertion: ts.Node): boolean {
  const callee = functionOf(call.expression);
  const parameter = callee?.parameters[call.arguments.findIndex((given) => contains(given, assertion))];
  const uses = parameter ? referencesTo(parameter) : [];
  return (
    uses.length > 0 &&
    uses.every((use) => ts.findAncestor(use, (outer) => ts.isTryStatement(outer) && swallows(outer, use)))
  );
}

function swallows(outer: ts.Node, assertion: ts.Node): boolean {
  if (ts.isTryStatement(outer) && contains(outer.tryBlock, assertion)) {
    const { catchClause, finallyBlock } = outer;
    if (finallyBlock?.statements.some(ts.isReturnStatement)) return true;
    return catchClause !== undefined && !passesOn(catchClause.block, catchClause.variableDeclaration);
  }
  if (!ts.isCallExpression(outer)) return false;
  const name = lastName(outer.expression);
  if (expectsAnyError(outer, assertion) || callsQuietly(outer, assertion)) return true;
  if (name === 'allSettled') return ts.isExpressionStatement(wrapped(outer).parent);
  const receiver = receiverOf(outer);
  const given = name === 'catch' || name === 'then' ? outer.arguments[name === 'catch' ? 0 : 1] : undefined;
  if (!given || !receiver || !contains(receiver, assertion)) return false;
  const handler = valueOf(given);
  return isFunction(handler)
    ? !passesOn(handler.body, handler.parameters[0])
    : /^(console\.\w+|noop)$/.test(handler.getText());
}

/** A literal, or a variable that can only hold a primitive one. An object in a variable may have been changed. */
function isConstant(subject: ts.Node): boolean {
  const value = valueOf(subject);
  if (
    value !== unwrap(subject) &&
    (ts.isArrayLiteralExpression(value) || ts.isObjectLiteralExpression(value))
  )
    return false;
  const depends = (node: ts.Node): node is ts.Node =>
    (isReference(node) && node.text !== 'undefined') ||
    node.kind === ts.SyntaxKind.ThisKeyword ||
    ts.isMetaProperty(node) ||
    isAccess(node) ||
    ts.isNewExpression(node) ||
    ts.isCallExpression(node) ||
    ts.isFunctionLike(node);
  return descendants(value, depends).length === 0;
}

function isSelfComparison({ subject, part, expected: [expected], negated }: Claim): boolean {
  if (!subject || !expected || negated || part !== '') return false;
  // `const expected = actual` is an alias, while `const earlier = counter.value` is a value from another time.
  const declaration = ts.isIdentifier(expected) ? declarationOf(expected) : undefined;
  const alias = declaration && ts.isVariableDeclaration(declaration) ? declaration.initializer : undefined;
  const isAlias =
    alias !== undefined &&
    ts.isIdentifier(alias) &&
    valueOf(alias) !== alias &&
    valueOf(subject) === valueOf(expected);
  return isAlias || formOf(subject) === formOf(expected);
}

function alwaysHolds(claim: Claim): boolean {
  const { subject, matcher, negated } = claim;
  const expected = expectedForm(claim);
  if (!subject || negated) return false;
  if (matcher === 'subset' || matcher === 'contains')
    return (
      /^(\{|\[|"|#\/\.\*\/\w*)$/.test(expected) && matcher === (expected === '{' ? 'subset' : 'contains')
    );
  if (matcher === 'above' && /^\.(length|size)$/.test(tokensOf(subject).at(-1) ?? '')) {
    return expected.startsWith('- #') || (expected === '#0' && claim.orEqual === true);
  }
  return (matcher === 'truthy' || expected === 'true') && truthOf(subject) === true;
}

/** Whether a call begins a chain of `then` and `catch` whose promise is dropped. */
function isDropped(call: ts.Node): boolean {
  const { parent } = call;
  const next = isAccess(parent) ? callOf(parent) : undefined;
  return next ? isDropped(next) : ts.isExpressionStatement(parent) || ts.isVoidExpression(parent);
}

/** The callback of a timer or of a dropped promise, in a test that neither waits nor moves a fake clock. */
function outlivesTest(outer: ts.Node, root: ts.Node): boolean {
  if (!ts.isCallExpression(outer) || !isFunction(root)) return false;
  const name = lastName(outer.expression) ?? '';
  const isTimer = /^set(Timeout|Immediate)$/.test(name);
  // Cypress queues its commands, and waits for them itself.
  const isLoose =
    name === 'then' &&
    isDropped(outer) &&
    ts.isCallExpression(root.parent) &&
    !/\bcy\s*\./.test(root.getText());
  if (!isTimer && !isLoose) return false;
  const later = root.getSourceFile().text.slice(outer.end, root.end);
  const text = isTimer ? root.getText().replace(/Timers/g, '') + later : later;
  return (
    root.parameters.every(
      (parameter) => ts.isIdentifier(parameter.name) && referencesTo(parameter).length === 0,
    ) && !/await|return|Promise|Timers|tick|flush/.test(text)
  );
}

function isFloating({ node, flags, style, matcher }: WrittenAssertion): boolean {
  const isAsync =
    flags.includes('resolves') ||
    flags.includes('rejects') ||
    (style !== 'expect' && /^(rejects|doesNotReject)$/.test(matcher));
  return isAsync && (ts.isExpressionStatement(node.parent) || ts.isVoidExpression(node.parent));
}

function whyVacuous(written: WrittenAssertion, claim: Claim): FlawReason | undefined {
  if (written.style === 'types') return undefined;
  if (written.matcher === '') return 'no-matcher';
  if (isFloating(written)) return 'floating';
  if (!claim.subject) return undefined;
  const isAboutConstant =
    // A matcher of the project's own may run the code on what it is given.
    !/^to[A-Z]/.test(claim.matcher) &&
    isConstant(claim.subject) &&
    claim.expected.every((node) => isConstant(node) || isWildcard(node));
  if (isAboutConstant) return 'constant';
  if (levelOf(claim) === EXACT && isSelfComparison(claim)) return 'self-comparison';
  return alwaysHolds(claim) ? 'tautology' : undefined;
}

export function flawOf(written: WrittenAssertion, claim: Claim, root: ts.Node): Flaw | undefined {
  const { node } = written;
  const around: ts.Node[] = [];
  for (let outer = node.parent; outer && outer !== root && contains(root, outer); outer = outer.parent)
    around.push(outer);
  if (around.some((outer) => swallows(outer, node))) return { kind: 'swallowed', reason: 'caught' };
  if (around.some((outer) => outlivesTest(outer, root)))
    return { kind: 'vacuous', reason: 'test-ends-first' };
  if (conditionsOn(node, root).some(({ never }) => never)) return { kind: 'vacuous', reason: 'unreachable' };
  const reason = whyVacuous(written, claim);
  return reason === undefined ? undefined : { kind: 'vacuous', reason };
}
