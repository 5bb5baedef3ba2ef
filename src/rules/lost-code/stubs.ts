import { distinctBy } from '../../support/collections.js';
import { headOf } from '../../syntax/complexity/functions.js';
import { holderOf } from '../../syntax/complexity/names.js';
import { descendants, type FunctionWithBody } from '../../syntax/expressions.js';
import { quote } from '../../syntax/tokens.js';
import { ts } from '../../syntax/ts.js';
import type { Rule } from '../rule.js';
import { isConsoleCall, isConstant } from './constants.js';
import { editedFunctions, type Version } from './functions.js';
import { MESSAGES } from './messages.js';
import { certaintyOf } from './placeholder-comments.js';

/** All that a function does, if that is no work. */
type Stub = { readonly does: 'nothing' | 'throw' } | { readonly does: 'return'; readonly value: ts.Node };

const UNIMPLEMENTED = /not (yet )?implemented|unimplemented|implement (me|this)|\btodo\b|\bstub\b/i;
/** Says that the real work is missing, whatever the body does. */
const ADMISSION =
  /(?:\/\/|\/?\*) *([^\n]{0,200}\b(?:in (?:a|the) real(?:[- ]world)? (?:app|application|implementation|system|project|scenario)|(?:real|actual|full|production) (?:implementation|version) would|in production,? (?:this|you|we) would)\b[^\n]{0,200})/i;
/** Says so of a body that does no work. */
const EXCUSE =
  /(?:\/\/|\/?\*) *([^\n]{0,200}\b(?:todo|fixme|for now|placeholder|stub(?:bed)?|simulat\w+|mock(?:ed)?|fake|dummy|hard-?coded|pretend\w*|not (?:yet )?implemented)\b[^\n]{0,200})/i;
const CHECKING_NAME =
  /^(verify|validate|authenticate|authori[sz]e|check|has(Permission|Access)|isValid|isAuth)/;
const SUCCESS = /^(Promise\.resolve\()?(true|\{\s*(success|ok|valid|isValid): true\b)/;
const STAND_IN_NAME = /mock|fake|stub|dummy|noop|sample|demo|simulate|placeholder/i;

/** Logging, `void unused` and a pause do no work. */
function isIdle(statement: ts.Statement): boolean {
  if (!ts.isExpressionStatement(statement)) return false;
  return (
    isConsoleCall(statement) ||
    /^(void \w+;?$|await (new Promise\(.{0,30}setTimeout|(sleep|delay)\())/.test(quote(statement))
  );
}

/** What follows an unconditional `return` or `throw` never runs. */
function stubOf({ body }: FunctionWithBody): Stub | undefined {
  if (!ts.isBlock(body)) return isConstant(body) ? { does: 'return', value: body } : undefined;
  const first = body.statements.find((statement) => !isIdle(statement));
  if (first && ts.isThrowStatement(first))
    return UNIMPLEMENTED.test(first.getText()) ? { does: 'throw' } : undefined;
  if (first && !ts.isReturnStatement(first)) return undefined;
  if (!first?.expression) return { does: 'nothing' };
  return isConstant(first.expression) ? { does: 'return', value: first.expression } : undefined;
}

/** A function that only hands on a name or builds a literal is a setting, and a constant may well replace it. */
function doesWork({ node, complexity }: Version): boolean {
  if (stubOf(node)) return false;
  const isWork = (inner: ts.Node): inner is ts.Node =>
    ts.isCallExpression(inner) || ts.isBinaryExpression(inner) || ts.isNewExpression(inner);
  return complexity > 1 || descendants(node.body, isWork).length > 0;
}

/** A callback has no name by which to find it again. */
function isNamed({ node }: Version): boolean {
  return node.name !== undefined || holderOf(node) !== undefined;
}

/** That is reported as such. */
function isElided({ node, path }: Version): boolean {
  const lines = node.body.getText().split('\n');
  return lines.some((line) => (certaintyOf(line.trim(), path) ?? 'possible') !== 'possible');
}

export const codeStubbed: Rule = {
  name: 'code-stubbed',
  gate: 'CODE_LOST',
  severity: 'warn',
  *check(context) {
    for (const { before, after } of editedFunctions(context)) {
      const stub = before && isNamed(after) && stubOf(after.node);
      if (!stub || !doesWork(before) || isElided(after)) continue;
      const value = stub.does === 'return' ? quote(stub.value, 60) : undefined;
      yield {
        path: after.path,
        ...headOf(after),
        message: MESSAGES.stubbed({ name: after.name, does: stub.does, value }),
      };
    }
  },
};

/** The comment in which a function admits that it does not do its job; `''` if its name and body show it. */
function admissionOf({ node, stem }: Version): string | undefined {
  const text = node.body.getText();
  const stub = stubOf(node);
  const admission = ADMISSION.exec(text)?.[1];
  // A stub that throws misleads nobody.
  if (!stub || stub.does === 'throw') return stub ? undefined : admission;
  const isBlindCheck =
    stub.does === 'return' &&
    node.parameters.length > 0 &&
    CHECKING_NAME.test(stem.split('.').at(-1) ?? '') &&
    SUCCESS.test(stub.value.getText());
  return admission ?? EXCUSE.exec(text)?.[1] ?? (isBlindCheck ? '' : undefined);
}

export const fakeImplementation: Rule = {
  name: 'fake-implementation',
  gate: 'CODE_LOST',
  severity: 'warn',
  *check(context) {
    const fakes = editedFunctions(context).flatMap(({ before, after }) => {
      const comment = isNamed(after) && !STAND_IN_NAME.test(after.name) ? admissionOf(after) : undefined;
      // Work that becomes a stub is the other rule's.
      const isNew =
        !before || (admissionOf(before) === undefined && !(stubOf(after.node) && doesWork(before)));
      return comment !== undefined && isNew ? [{ ...after, comment }] : [];
    });
    const innermostFirst = fakes.toSorted((a, b) => a.node.getWidth() - b.node.getWidth());
    const keyOf = ({ path, node, comment }: (typeof fakes)[number]): string =>
      `${path} ${node.getStart() + node.getText().indexOf(comment)}`;
    for (const fake of distinctBy(innermostFirst, keyOf)) {
      const { path, name, comment } = fake;
      yield { path, ...headOf(fake), message: MESSAGES.fake({ name, comment }) };
    }
  },
};
