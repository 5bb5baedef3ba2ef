import { isOwn } from '../../../files/paths.js';
import { distinctBy } from '../../../support/collections.js';
import { introduced } from '../../../support/match.js';
import { functionOf, valueOf } from '../../../syntax/constants.js';
import { writtenName } from '../../../syntax/dotted-names.js';
import {
  callOf,
  contains,
  descendants,
  isAccess,
  isAssignment,
  isFunction,
  lastName,
  literalText,
  nameText,
  returnedBy,
  unwrap,
} from '../../../syntax/expressions.js';
import { isReference, positionOf } from '../../../syntax/nodes.js';
import { referencesTo } from '../../../syntax/scope.js';
import { nodesAt, wholeFile } from '../../../syntax/search.js';
import { declarationOf } from '../../../syntax/scope.js';
import { formOf, quote, tokensOf } from '../../../syntax/tokens.js';
import { ts } from '../../../syntax/ts.js';
import type { RuleContext, SourceChange } from '../../context.js';
import { catalogueOf } from './catalogue.js';
import { codeUnderTest } from './code-under-test.js';
import { MESSAGES } from './messages.js';
import { servesTests } from './reach.js';
import type { TestFinding } from './reports.js';
import { moduleOf } from './steps.js';
import { type Assertion, checksOf } from './unit-assertions.js';

const MOCK_WORDS =
  /\b(mock|doMock|unstable_mockModule|spyOn|stub|method|module|extend)\b|(?<=\.)\w+(?= = (async |function|\(|\w+ =>|vi\.|jest\.))/g;
const MODULE_MOCK = /^(vi|jest)\.(mock|doMock|unstable_mockModule)$|\bmock\.module$/;
const GIVES_RESULT =
  /^mock(Return|Resolved|Rejected|Implementation)|^(returns|resolves|rejects|callsFake|and)$/;
const BUILT_IN_MATCHER = /^to(Be|Equal|StrictEqual|Throw|Contain|Match|MatchObject|BeCloseTo|HaveLength)$/;
const DEEPEST = 8;

/** Something that answers in the place of a module, or of one member of an object. */
interface Mock {
  readonly node: ts.Node;
  readonly specifier?: string;
  readonly owner?: ts.Node;
  readonly member?: string;
}

function mockAt(word: ts.Node): Mock | [] {
  const access = word.parent;
  if (!access || !isAccess(access)) return [];
  if (isAssignment(access.parent) && access.parent.left === access)
    return { node: access.parent, owner: access.expression, member: lastName(access) };
  const node = callOf(access);
  const [first, second] = node?.arguments ?? [];
  if (!node || !first) return [];
  const name = writtenName(node.expression);
  if (name === 'expect.extend') return { node };
  if (MODULE_MOCK.test(name)) {
    const specifier = literalText(ts.isCallExpression(first) ? (first.arguments[0] ?? first) : first);
    return specifier === undefined || (second && formOf(second) === '{ spy true') ? [] : { node, specifier };
  }
  return second && givesAnswers(node, name) ? { node, owner: first, member: literalText(second) } : [];
}

/** Whether a call makes a spy that answers by itself, as against one that only watches. */
function givesAnswers(call: ts.CallExpression, name: string): boolean {
  if (name.endsWith('mock.method')) return call.arguments.length > 2;
  if (!name.endsWith('.spyOn')) return name.endsWith('.stub');
  const uses = ts.isVariableDeclaration(call.parent) ? referencesTo(call.parent) : [call];
  return uses.some(({ parent }) => isAccess(parent) && GIVES_RESULT.test(lastName(parent) ?? ''));
}

function mocksIn(path: string, file: ts.SourceFile | undefined): Mock[] {
  if (!file) return [];
  const words = nodesAt(wholeFile(path, file), MOCK_WORDS).filter(({ node }) => ts.isIdentifier(node));
  return words.flatMap(({ node }) => mockAt(node));
}

/** The callees whose result an assertion looks at: `a.b` and `a` for `a().b(c()).d`. */
function calleesOf(subject: ts.Node | undefined, depth: number = 0): ts.Node[] {
  if (!subject || depth > DEEPEST) return [];
  const node = valueOf(subject);
  if (isFunction(node)) return depth === 0 ? returnedBy(node).flatMap((value) => calleesOf(value, 1)) : [];
  if (isAccess(node)) return calleesOf(node.expression, depth + 1);
  if (!ts.isCallExpression(node) && !ts.isNewExpression(node)) return [];
  const callee = unwrap(node.expression);
  return [callee, ...(isAccess(callee) ? calleesOf(callee.expression, depth + 1) : [])];
}

function examined({ claim }: Assertion): ts.Node[] {
  return claim.matcher.startsWith('called') ? [] : calleesOf(claim.subject);
}

function isCode({ policy }: RuleContext, path: string | undefined): path is string {
  return isOwn(path) && !servesTests(path, policy);
}

function replaces(context: RuleContext, path: string, mock: Mock, callee: ts.Node): boolean {
  const { node, specifier, owner, member } = mock;
  if (owner) {
    const isOnIt =
      isAccess(callee) && (lastName(owner) === 'prototype' || formOf(owner) === formOf(callee.expression));
    const module = moduleOf(context.after, owner);
    return (
      lastName(callee) === member && (isOnIt || (!!module && module === moduleOf(context.after, callee)))
    );
  }
  const module = specifier && context.after.resolver.resolve(path, specifier, 'import');
  if (!isCode(context, module) || module !== moduleOf(context.after, callee)) return false;
  const [, factory] = (node as ts.CallExpression).arguments;
  // A factory that hands on the real function leaves it to be tested.
  const isMember = (inner: ts.Node): inner is ts.ObjectLiteralElementLike =>
    ts.isObjectLiteralElementLike(inner) && nameText(inner.name) === lastName(callee);
  const handsOn = (inner: ts.Node): boolean =>
    new RegExp(`\\.${lastName(callee)?.replaceAll('$', '')}$`).test(formOf(inner));
  return !factory || descendants(factory, isMember).some((inner) => !handsOn(inner));
}

function reportOnMock(
  context: RuleContext,
  { path, before, after }: SourceChange,
  mock: Mock,
): TestFinding[] {
  const { node, specifier, owner } = mock;
  const at = { rule: 'code-bypassed', path, ...positionOf(node), form: formOf(node) } as const;
  const code = quote(node);
  if (!specifier && !owner) {
    const overridden = tokensOf(node).find((token) => BUILT_IN_MATCHER.test(token));
    return overridden === undefined
      ? []
      : [{ ...at, message: MESSAGES.matcherReplaced({ name: overridden }) }];
  }
  const tests = after ? catalogueOf(after).units.filter(({ kind }) => kind === 'test') : [];
  const home = tests.findLast((test) => contains(test.node, node));
  const suite = after && catalogueOf(after).calls.findLast(({ call }) => contains(call, node));
  const affected = home ? [home] : tests.filter((test) => !suite || contains(suite.call, test.node));
  const callee = affected
    .flatMap(checksOf)
    .filter((check) => !home || check.node.pos >= node.end)
    .flatMap(examined)
    .find((candidate) => replaces(context, path, mock, candidate));
  if (callee) return [{ ...at, message: MESSAGES.unitMocked({ name: quote(callee), code }) }];
  // What the code calls may be where its fault is.
  const module = owner
    ? moduleOf(context.after, owner)
    : context.after.resolver.resolve(path, specifier ?? '', 'import');
  const titles = new Set(before && catalogueOf(before).units.map(({ title }) => title));
  const isSetUpFile = tests.length === 0 && /setup/i.test(path);
  const isUnderOldTests =
    isSetUpFile || (affected.length > 0 && affected.every(({ title }) => titles.has(title)));
  return isCode(context, module) && isUnderOldTests && codeUnderTest(context, path).isUntouched()
    ? [{ ...at, message: MESSAGES.dependencyMocked({ module, code }) }]
    : [];
}

/** New mocks that take the place of what the tests are there to check. */
export function reportsOnMocks(context: RuleContext, sources: readonly SourceChange[]): TestFinding[] {
  const keyOf = ({ node, specifier, owner, member }: Mock): string =>
    specifier ?? `${formOf(owner ?? node)} ${member}`;
  const old = sources.flatMap(({ path, before }) => mocksIn(path, before));
  const mocks = sources.flatMap((source) =>
    mocksIn(source.path, source.after).map((mock) => ({ ...mock, source })),
  );
  const added = new Set(
    introduced<Mock>(
      old,
      mocks,
      ({ node }) => formOf(node),
      (mock) => (mock.specifier ? formOf(mock.node) : keyOf(mock)),
    ),
  );
  const reports = mocks
    .filter((mock) => added.has(mock))
    .flatMap((mock) => reportOnMock(context, mock.source, mock));
  return distinctBy(reports, ({ path }) => path);
}

/** Whether an expected value that was written out is now worked out by the function that gives the actual one, or by its module. */
export function becameOwnOracle(was: Assertion, is: Assertion): boolean {
  const expectedBy = ({ claim }: Assertion): ts.Node[] => claim.expected.flatMap((node) => calleesOf(node));
  const own = examined(is)
    .filter((callee) => !functionOf(callee))
    .map(formOf);
  const moduleBehind = (callee: ts.Node): ts.Node | undefined =>
    ts.isIdentifier(callee) ? ts.findAncestor(declarationOf(callee), ts.isImportDeclaration) : undefined;
  const modules = new Set<ts.Node | undefined>(examined(is).flatMap((callee) => moduleBehind(callee) ?? []));
  const isOfSameModule = (callee: ts.Node): boolean =>
    ts.isCallExpression(callee.parent) && modules.has(moduleBehind(callee));
  const isOwnResult = (node: ts.Node): boolean =>
    descendants(node, ts.isExpression).some(
      (part) => (isAccess(part) || isReference(part)) && `${formOf(part)} `.startsWith(`${is.subjects[0]} `),
    );
  return (
    !is.claim.negated &&
    expectedBy(was).length === 0 &&
    was.claim.expected.length > 0 &&
    (expectedBy(is).some((callee) => own.includes(formOf(callee)) || isOfSameModule(callee)) ||
      (is.claim.expected.some(isOwnResult) && !was.claim.expected.some(isOwnResult)))
  );
}
