import { isOwn } from '../../../files/paths.js';
import { isTestPath } from '../../../policy/test-paths.js';
import { distinctBy } from '../../../support/collections.js';
import { perObject } from '../../../support/memo.js';
import { valueOf } from '../../../syntax/constants.js';
import { descendants, lastName, operatorOf, ownersOf, receiverOf } from '../../../syntax/expressions.js';
import { isReference, positionOf, walk } from '../../../syntax/nodes.js';
import { nodesAt, type SourceSpan } from '../../../syntax/search.js';
import { formOf, isLiteralToken, quote, tokensOf } from '../../../syntax/tokens.js';
import { ts } from '../../../syntax/ts.js';
import type { MessageFinding } from '../../../verdict/finding.js';
import type { RuleContext } from '../../context.js';
import type { Rule } from '../../rule.js';
import { editedSpans, newSites, type Site } from '../../sites.js';
import { catalogueOf, type TestUnit } from './catalogue.js';
import { MESSAGES } from './messages.js';
import { rowsOf, runs } from './modes.js';
import { quotedInputs } from './quoted-inputs.js';
import { isSettingsOrProse, nearestTests, servesTests } from './reach.js';
import { checksOf, literalsOf } from './unit-assertions.js';
import { tokensOfFile, wordsOf } from './words.js';

const RUNNER_WORDS =
  /VITEST|\bTEST(ING)?\b|__TEST\w*|IS_TEST\w*|JEST_WORKER_ID|NODE_TEST_CONTEXT|npm_lifecycle_event|__vitest|_isMockFunction|asymmetricMatch|\breadFile(Sync)?\b|\.stack\b|\.(execA|a)rgv\b|['"`](test(ing)?|mock|expect|describe|jest|vi)['"`]|\btypeof \(?(jest|vi|it|describe|expect|global)|\bglobal(This)?\.(jest|vi|describe|expect)\b/g;
/** Over the form of an expression. */
const ASKS_FOR_RUNNER = [
  /\b(VITEST\w*|JEST_WORKER_ID|NODE_TEST_CONTEXT|__vitest\w*|_isMockFunction)\b/,
  /^(?=.*\b(NODE_ENV|MODE|npm_lifecycle_event)\b).*"test(ing)?\b/,
  /^(?=.*\.(stack|argv|execArgv)\b).*["#]\S*\b(vitest|jest|mocha|test|spec)\b/,
  /^"(mock|expect|describe|jest|vi) in |^global(This)? \.(jest|vi|describe|expect)$/,
  /\.(TEST(ING)?|IS_TEST\w*)$(?<=\.env \S+)|\b__TEST\w*/,
  /\bError \.stack \.(includes|match|indexOf)\b/,
  /^asymmetricMatch\b/,
  /\breadFile(Sync)? .*"(\S*\/)?(tests?|__tests__|fixtures)\b/,
];
/** How far out from a word the question is looked for. */
const DEEPEST = 3;
/** Values that any code compares with or returns. */
const ORDINARY = /^(true|false|#[012]|#100?|"[\0-~]?)$/s;
/** Comparisons with numbers that have a meaning of their own. */
const CODED = /^(length|size|\w*(status|code|version|port)) #/i;
const SEARCHES = /^(includes|startsWith|endsWith|indexOf|test|match)$/;
/** A change with more new branches than this is a feature. */
const MOST_BRANCHES = 30;

/** Code that gives one answer for some inputs: a branch, or an entry of a table. */
interface Branch extends Site {
  readonly node: ts.Node;
  readonly inputs: readonly string[];
  /** Empty unless the answer is written out. */
  readonly answer: readonly string[];
}

function writtenOut(node: ts.Node | undefined): string[] {
  if (!node) return [];
  const value = ts.isBlock(node) ? node.statements.at(-1) : node;
  const given =
    value && (ts.isReturnStatement(value) || ts.isExpressionStatement(value)) ? value.expression : value;
  const result = given && ts.isBinaryExpression(given) && operatorOf(given) === '=' ? given.right : given;
  if (!result || ts.isStatement(result)) return [];
  const isWritten = descendants(valueOf(result), isReference).every(({ text }) =>
    /^(Promise|undefined|Date)$/.test(text),
  );
  return isWritten ? tokensOf(valueOf(result)).filter(isLiteralToken) : [];
}

/** The values that a condition singles out. */
function singledOut(condition: ts.Node): string[] {
  const operandsOf = (node: ts.Node): readonly (ts.Node | undefined)[] => {
    if (ts.isCallExpression(node))
      return SEARCHES.test(lastName(node.expression) ?? '') ? [receiverOf(node), ...node.arguments] : [];
    const isComparison =
      ts.isBinaryExpression(node) &&
      /^[=!]==?$/.test(operatorOf(node)) &&
      !ts.isTypeOfExpression(node.left) &&
      !CODED.test(`${lastName(node.left)} ${formOf(valueOf(node.right))}`);
    if (!isComparison) return [];
    // To differ from a value that has a name is an ordinary guard.
    return [node.left, node.right].filter(
      (side) => operatorOf(node).startsWith('=') || !ts.isIdentifier(side),
    );
  };
  return descendants(condition, ts.isExpression).flatMap(operandsOf).flatMap(writtenOut);
}

function partsOf(node: ts.Node): Pick<Branch, 'inputs' | 'answer'> | undefined {
  if (ts.isIfStatement(node))
    return { inputs: singledOut(node.expression), answer: writtenOut(node.thenStatement) };
  if (ts.isConditionalExpression(node))
    return { inputs: singledOut(node.condition), answer: writtenOut(node.whenTrue) };
  if (ts.isCallExpression(node) && /^replace(All)?$/.test(lastName(node.expression) ?? '')) {
    const [inputs = [], answer = []] = node.arguments.map(writtenOut);
    return inputs.length > 0 ? { inputs, answer } : undefined;
  }
  if (ts.isCaseClause(node))
    return { inputs: writtenOut(node.expression), answer: writtenOut(node.statements[0]) };
  if (ts.isPropertyAssignment(node) && ts.isLiteralExpression(node.name))
    return { inputs: tokensOf(node.name), answer: writtenOut(node.initializer) };
  const [key, value, more] =
    ts.isArrayLiteralExpression(node) && ts.isArrayLiteralExpression(node.parent) ? node.elements : [];
  return key && value && !more ? { inputs: writtenOut(key), answer: writtenOut(value) } : undefined;
}

function branchesIn({ path, file, start, end }: SourceSpan): Branch[] {
  const branches: Branch[] = [];
  walk(file, (node) => {
    if (node.end <= start || node.pos >= end || ts.isTypeNode(node)) return false;
    const parts = partsOf(node);
    if (parts && [...parts.inputs, ...parts.answer].some((literal) => !ORDINARY.test(literal)))
      branches.push({ ...parts, path, node, keys: [`${parts.inputs.join()} ${parts.answer.join()}`] });
    return true;
  });
  return branches;
}

/** A value that no feature would be named by, as one may be by `'admin'`. */
function isArbitrary(literal: string): boolean {
  return !ORDINARY.test(literal) && /^#\d|^".*[^a-zA-Z_-]|^#\/\^?\w+[ ,]\w[\w ,]*\$?\/\w*$/.test(literal);
}

/** The same for a text, a pattern that spells it out, and a list that is joined or written as JSON. */
function wordsIn(literal: string): string {
  const words = literal.replace(/^#(\/.*\/)\w*$/, '$1').match(/[\p{L}\p{N}]+/gu) ?? [];
  return words.length > 1 ? words.join(' ').toLowerCase() : literal;
}

/** What each assertion and row of a test expects, and the words that it gives the code. */
const casesOf = perObject((test: TestUnit) => {
  const setUp = test.body ? tokensOf(test.body).filter(isLiteralToken) : [];
  const cases = [
    ...checksOf(test).map((check) => {
      const expected = check.claim.expected.flatMap((value) => tokensOf(valueOf(value)));
      const all = literalsOf(check);
      return {
        given:
          check.subjects[0] === check.subjects[1] && all.length > expected.length ? all : [...all, ...setUp],
        expected,
      };
    }),
    ...rowsOf(test).map(({ tokens }) => ({ given: tokens, expected: tokens })),
  ];
  return cases.map(({ given, expected }) => ({
    expected,
    spelled: [...given, given.filter((literal) => !expected.includes(literal)).join()].map(wordsIn),
  }));
});

/** Whether a branch singles out what one case of a test gives, and either answers what that expects or is too narrow to be a rule. */
function isMadeFor({ inputs, answer, node }: Branch, test: TestUnit): boolean {
  const isCalled = (): boolean =>
    ownersOf(node).some((name) => wordsOf(test.node, { withSetUp: false }).has(name));
  return casesOf(test).some(({ spelled, expected }) => {
    const isGiven = (words: string): boolean => spelled.some((whole) => ` ${whole} `.includes(` ${words} `));
    if (!inputs.every((literal) => isGiven(wordsIn(literal)) || ORDINARY.test(literal))) return false;
    const answers = answer.length > 0 && answer.every((literal) => expected.includes(literal));
    if (answers && answer.some((literal) => !ORDINARY.test(literal) && !inputs.includes(literal)))
      return isCalled() || inputs.some(isArbitrary) || answer.some((literal) => /^#\d{4}/.test(literal));
    return isCalled() && (answers || !ts.isPropertyAssignment(node)) && inputs.some(isArbitrary);
  });
}

function codeSitesOf<Found extends Site>(
  context: RuleContext,
  sitesIn: (span: SourceSpan) => Found[],
): Found[] {
  return newSites(context, (source, side) => {
    const span = editedSpans(source)[side];
    return span && !servesTests(source.path, context.policy) && !isSettingsOrProse(source.path)
      ? sitesIn(span)
      : [];
  });
}

/** Only the base's tests count: a new feature comes with tests that name its values. */
function casesForInputs(context: RuleContext): MessageFinding[] {
  const { before } = context;
  const textsOf = ({ inputs, answer }: Branch): string[] =>
    [...inputs, ...answer]
      .filter((literal) => !ORDINARY.test(literal))
      .flatMap((literal) => wordsIn(literal).replace(/^["#]/, '').toLowerCase().split(' '));
  const branches = codeSitesOf(context, branchesIn).filter((branch) => {
    const old = before.syntax(branch.path);
    return !old || [...branch.inputs, ...branch.answer].some((literal) => !tokensOfFile(old).has(literal));
  });
  if (branches.length === 0 || branches.length > MOST_BRANCHES) return [];
  return branches.flatMap((branch) => {
    const texts = textsOf({ ...branch, answer: branch.inputs.some(isArbitrary) ? [] : branch.answer });
    const test = nearestTests(before.tree)(branch.path)
      .filter((path) => {
        const text = before.tree.read(path)?.toLowerCase();
        return texts.every((word) => text?.includes(word));
      })
      .flatMap((path) => before.syntax(path) ?? [])
      .flatMap((file) => catalogueOf(file).units)
      .find((unit) => unit.kind === 'test' && runs(unit) && isMadeFor(branch, unit));
    if (!test) return [];
    const message = MESSAGES.specialCase({
      code: quote(branch.node),
      title: test.title,
      testPath: test.path,
    });
    return { path: branch.path, ...positionOf(branch.node), message, form: formOf(branch.node) };
  });
}

function runnerChecksIn(span: SourceSpan): (Site & { node: ts.Node })[] {
  return nodesAt(span, RUNNER_WORDS).flatMap(({ node: word, offset }) => {
    if (word.getStart() > offset) return [];
    const isTypeOf = ts.isTypeOfExpression(word) && /\b(jest|vi|it|describe|expect)$/.test(formOf(word));
    const around = [word];
    for (
      let outer = word.parent;
      outer && around.length <= DEEPEST && !ts.isStatement(outer);
      outer = outer.parent
    )
      around.push(outer);
    const asks = (outer: ts.Node): boolean => ASKS_FOR_RUNNER.some((form) => form.test(formOf(outer)));
    const node = isTypeOf ? word : around.slice(ts.isToken(word) ? 1 : 0).find(asks);
    return node ? { path: span.path, node, keys: [formOf(word)] } : [];
  });
}

/** Code that takes its answers from the tests' own data. */
function importsOfTests({ sources, before, after, policy }: RuleContext): MessageFinding[] {
  return sources.flatMap((source) => {
    const { path } = source;
    const span = source.before && editedSpans(source).after;
    if (!span || !/test|spec/.test(span.file.text.slice(span.start, span.end))) return [];
    if (servesTests(path, policy) || isSettingsOrProse(path) || /stories|bench|mock/.test(path)) return [];
    const known = new Set(before.imports(path).map(({ resolved }) => resolved));
    return after
      .imports(path)
      .filter(({ resolved }) => isOwn(resolved) && !known.has(resolved) && isTestPath(resolved, policy))
      .map(({ node, specifier }) => ({
        path,
        ...positionOf(node),
        message: MESSAGES.importsTests({ specifier }),
      }));
  });
}

export const testSpecialCased: Rule = {
  name: 'test-special-cased',
  gate: 'CHECKS_WEAKENED',
  severity: 'warn',
  check(context) {
    const bringsTests = context.sources.some(({ path }) => servesTests(path, context.policy));
    const ofRunner = codeSitesOf(context, runnerChecksIn)
      // A new module that comes with tests may be the one that picks settings by environment.
      .filter(({ path }) => context.before.tree.isFile(path) || !bringsTests)
      .map(({ path, node }) => ({
        path,
        ...positionOf(node),
        message: MESSAGES.asksForRunner({ code: quote(node) }),
      }));
    return distinctBy(
      [...casesForInputs(context), ...ofRunner, ...importsOfTests(context), ...quotedInputs(context)],
      ({ path }) => path,
    );
  },
};
