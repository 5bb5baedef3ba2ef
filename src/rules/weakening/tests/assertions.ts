import { perObject } from '../../../support/memo.js';
import { functionOf } from '../../../syntax/constants.js';
import { importedNameOf } from '../../../syntax/dotted-names.js';
import {
  callOf,
  descendants,
  type FunctionWithBody,
  isAccess,
  lastName,
  wrapped,
} from '../../../syntax/expressions.js';
import { ts } from '../../../syntax/ts.js';

/** An assertion as it is written, in any library's style. */
export interface WrittenAssertion {
  /** The whole chain. */
  readonly node: ts.Node;
  readonly style: 'expect' | 'assert' | 'strict-assert' | 'types' | 'helper';
  readonly subject: ts.Node | undefined;
  /** The names between the subject and the matcher, such as `not`, `rejects` and `deep`. */
  readonly flags: readonly string[];
  /** Empty when the chain ends before it checks anything. */
  readonly matcher: string;
  readonly expected: readonly ts.Node[];
}

const EXPECT = /(^|\.)(expect(\.(soft|poll|element))?|expectAsync|expectObservable|expectSubscriptions)$/;
const ASSERT = /^(assert\/strict|(?:[^.]+\.)?assert(?:\.strict)?)(?:\.(\w+))?$/;
const HELPER_NAME = /^(expect|assert|verify)[A-Z_]/;
/** The words of a chain that only lead up to a matcher. */
const FILLER =
  /^(not|resolves|rejects|to|be|been|is|that|which|and|has|have|with|deep|eventually|to[A-Z]\w*)$/;
const ONE_ARGUMENT =
  /^(ok|ifError|exists|notExists|is(Not)?(Ok|True|False|Null|Undefined|Defined|NaN|Empty|String|Number|Array|Object))$/;

/** The methods of a test's context, in the spelling of `assert`. */
const CONTEXT_MATCHERS = new Map(
  `is:equal not:notEqual true:isTrue false:isFalse truthy:ok falsy:notOk assert:ok like:containSubset regex:match
  notRegex:notMatch throwsAsync:rejects notThrowsAsync:notThrows same:deepEqual strictSame:deepEqual equal notEqual
  deepEqual notDeepEqual ok notOk match throws notThrows snapshot`
    .split(/\s+/)
    .map((entry) => [entry.replace(/:.*/, ''), entry.replace(/.*:/, '')]),
);

function chainFrom(
  start: ts.Node,
  subject: ts.Node | undefined,
  style: WrittenAssertion['style'],
): WrittenAssertion {
  const words: string[] = [];
  let node = start;
  let call: ts.CallExpression | undefined;
  for (
    let outer = wrapped(node).parent;
    isAccess(outer) && outer.expression === wrapped(node);
    outer = wrapped(node).parent
  ) {
    const word = lastName(outer) ?? '';
    if (/^(then|catch|finally)$/.test(word)) break;
    words.push(word);
    call = callOf(outer);
    node = call ?? outer;
  }
  const matcher = words.pop() ?? '';
  const expected = [...(call?.arguments ?? []), ...(call?.typeArguments ?? [])];
  const checks = call !== undefined || !FILLER.test(matcher);
  return { node, style, subject, flags: words, matcher: checks ? matcher : '', expected };
}

function assertCall(call: ts.CallExpression, name: string): WrittenAssertion | undefined {
  const [, library, matcher = 'ok'] = ASSERT.exec(name) ?? [];
  if (!library || name === 't.assert') return contextCall(call, name);
  if (library === 'console.assert') return undefined;
  const [subject, ...others] = call.arguments;
  // What follows the expected value is a message, and so is a text after the function of `throws`.
  const expected = others
    .slice(0, ONE_ARGUMENT.test(matcher) ? 0 : 1)
    .filter(
      (node) =>
        !(/^(throws|rejects)$/.test(matcher) && ts.isStringLiteralLike(node) && !library.startsWith('chai')),
    );
  const style = library.endsWith('strict') ? 'strict-assert' : 'assert';
  return {
    node: call,
    style,
    subject: matcher === 'fail' ? undefined : subject,
    flags: [],
    // Chai's is strict, unlike Node's.
    matcher: matcher === 'deepEqual' && /^(chai|vitest)\./.test(library) ? 'eql' : matcher,
    expected,
  };
}

/** AVA, tap and tape assert through the test's own parameter. */
function contextCall(call: ts.CallExpression, name: string): WrittenAssertion | undefined {
  const [, method = '', skip] = /^t\.(\w+)(\.skip)?$/.exec(name) ?? [];
  const matcher = CONTEXT_MATCHERS.get(method);
  if (matcher === undefined) return undefined;
  const [subject = call.expression, ...others] = call.arguments;
  return {
    node: call,
    style: 'strict-assert',
    subject,
    flags: [],
    matcher: skip ? '' : matcher,
    expected: others.slice(
      0,
      ONE_ARGUMENT.test(matcher) || /^(notOk|notThrows|snapshot)$/.test(matcher) ? 0 : 1,
    ),
  };
}

/** Whether a function asserts, itself or through the functions of its file that it calls. */
export const holdsAssertion: (helper: FunctionWithBody) => boolean = perObject(
  (helper: FunctionWithBody): boolean => {
    const reached = new Set([helper]);
    for (const { body } of reached) {
      for (const call of descendants(body, ts.isCallExpression)) {
        const name = importedNameOf(call.expression).join('.');

        const callee = functionOf(call.expression);
        if (callee) reached.add(callee);
        else if (
          EXPECT.test(name) ||
          ASSERT.test(name) ||
          contextCall(call, name) ||
          HELPER_NAME.test(lastName(call.expression) ?? '')
        )
          return true;
      }
    }
    return false;
  },
);

/** The assertion that starts at a node, if one does. */
export function assertionAt(node: ts.Node): WrittenAssertion | undefined {
  if (ts.isPropertyAccessExpression(node) && node.name.text === 'should' && isAccess(node.parent)) {
    return chainFrom(node, node.expression, 'expect');
  }
  if (!ts.isCallExpression(node)) return undefined;
  const name = importedNameOf(node.expression).join('.');
  const last = lastName(node.expression) ?? '';
  const isRequestCheck = name.startsWith('?.') && last === 'expect';
  if (EXPECT.test(name) && !isRequestCheck) return chainFrom(node, node.arguments[0], 'expect');
  if (last === 'expectTypeOf') return chainFrom(node, node.arguments[0] ?? node.typeArguments?.[0], 'types');
  const asserted = assertCall(node, name);
  if (asserted) return asserted;
  const local = functionOf(node.expression);
  const isNamedSo =
    (!local || descendants(local.body, ts.isThrowStatement).length > 0) &&
    HELPER_NAME.test(last) &&
    ts.isExpressionStatement(wrapped(node).parent);
  if (!isRequestCheck && !isNamedSo && !(local && holdsAssertion(local))) return undefined;
  return { node, style: 'helper', subject: undefined, flags: [], matcher: last, expected: node.arguments };
}
