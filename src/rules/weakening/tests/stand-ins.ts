import { isOwn } from '../../../files/paths.js';
import type { Codebase } from '../../../project/codebase.js';
import { distinctBy } from '../../../support/collections.js';
import { introduced, type Matching } from '../../../support/match.js';
import { valueOf } from '../../../syntax/constants.js';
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
import { declarationOf, isImported, referencesTo } from '../../../syntax/scope.js';
import { nodesAt, wholeFile } from '../../../syntax/search.js';
import { formOf, quote, tokensOf } from '../../../syntax/tokens.js';
import { ts } from '../../../syntax/ts.js';
import type { RuleContext, SourceChange } from '../../context.js';
import { catalogueOf, type TestUnit } from './catalogue.js';
import { codeUnderTest } from './code-under-test.js';
import { supportOf } from './helpers.js';
import { MESSAGES } from './messages.js';
import { servesTests } from './reach.js';
import { type TestFinding, testFinding } from './reports.js';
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

/** The file from which the first name of an expression is imported. */
function moduleOf(codebase: Codebase, path: string, expression: ts.Node): string | undefined {
  let root = unwrap(expression);
  while (isAccess(root)) root = unwrap(root.expression);
  const declaration = ts.isIdentifier(root) ? declarationOf(root) : undefined;
  const statement = ts.findAncestor(
    declaration,
    (node) => ts.isImportDeclaration(node) || ts.isVariableDeclaration(node),
  );
  if (!statement || descendants(statement, isFunction).length > 0) return undefined;
  return codebase.imports(path).find(({ node }) => contains(statement, node))?.resolved;
}

function isCode({ policy }: RuleContext, path: string | undefined): path is string {
  return isOwn(path) && !servesTests(path, policy);
}

function replaces(context: RuleContext, path: string, mock: Mock, callee: ts.Node): boolean {
  const { node, specifier, owner, member } = mock;
  if (owner) {
    const isOnIt =
      isAccess(callee) && (lastName(owner) === 'prototype' || formOf(owner) === formOf(callee.expression));
    const module = moduleOf(context.after, path, owner);
    return (
      lastName(callee) === member &&
      (isOnIt || (!!module && module === moduleOf(context.after, path, callee)))
    );
  }
  const module = specifier && context.after.resolver.resolve(path, specifier, 'import');
  if (!isCode(context, module) || module !== moduleOf(context.after, path, callee)) return false;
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
    ? moduleOf(context.after, path, owner)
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

/** Whether a function of the tests' own leads, through their other declarations, to any of the project's code. */
function reachesCode(context: RuleContext, path: string, start: ts.Node): boolean {
  const module = moduleOf(context.after, path, start);
  if (module !== undefined) {
    const importsOf = (file: string): boolean =>
      context.after.imports(file).some(({ resolved }) => !isOwn(resolved) || isCode(context, resolved));
    return !servesTests(module, context.policy) || supportOf(context, context.after, module).some(importsOf);
  }
  const pieces = new Set([valueOf(start)]);
  for (const piece of pieces) {
    for (const name of descendants(piece, isReference)) {
      const declaration = declarationOf(name);
      if (ts.findAncestor(declaration, ts.isImportDeclaration) || moduleOf(context.after, path, name))
        return true;
      if (declaration && !contains(piece, declaration)) pieces.add(declaration);
    }
  }
  const [value] = pieces;
  const isWrittenHere =
    !!value &&
    (isFunction(value) ||
      (ts.isIdentifier(value) && declarationOf(value)?.kind === ts.SyntaxKind.ClassDeclaration));
  return !isWrittenHere;
}

/** A test that examined a function of the project, and now examines one that the tests declare themselves. */
function copyIn(context: RuleContext, old: TestUnit, next: TestUnit): TestFinding | [] {
  const real = checksOf(old)
    .flatMap(examined)
    .filter((callee) => isCode(context, moduleOf(context.before, old.path, callee)));
  if (real.length === 0) return [];
  const callees = checksOf(next).flatMap(examined);
  const isStillReal = (name: string | undefined): boolean =>
    callees.some((callee) => lastName(callee) === name && reachesCode(context, next.path, callee));
  const lost = real.find((callee) => !isStillReal(lastName(callee)));
  const usesCode = (name: ts.Identifier): boolean => {
    const declaration = declarationOf(name);
    const isOutside = declaration !== undefined && !contains(next.node, declaration);
    return (
      (isOutside && (!isImported(name) || isOwn(moduleOf(context.after, next.path, name)))) ||
      isCode(context, moduleOf(context.after, next.path, name))
    );
  };
  const copy =
    lost &&
    (callees.find((callee) => ts.isIdentifier(callee) && !reachesCode(context, next.path, callee)) ??
      (descendants(next.node, isReference).some(usesCode)
        ? undefined
        : checksOf(next).find(({ flaw }) => !flaw)?.claim.subject));
  return copy
    ? testFinding(
        'code-bypassed',
        next,
        copy,
        MESSAGES.unitCopied({ unit: next, name: quote(lost), copy: quote(copy) }),
      )
    : [];
}

/** `edited` are the units that changed. A test that did not is compared too if its file's imports did. */
export function reportsOnCopies(
  context: RuleContext,
  sources: readonly SourceChange[],
  edited: Matching<TestUnit>,
): TestFinding[] {
  const importsOf = (file: ts.SourceFile): string[] =>
    file.statements
      .filter((node) => ts.isImportDeclaration(node) || /\brequire\(/.test(node.getText().slice(0, 200)))
      .flatMap((node) => tokensOf(node));
  const rebound = sources.flatMap(({ before, after }) => {
    if (!before || !after) return [];
    const declared = (file: ts.SourceFile): string[] =>
      catalogueOf(file).units.flatMap(({ kind, title }) => (kind === 'helper' ? title : []));
    const imported = importsOf(before);
    const isRebound =
      introduced(importsOf(after), imported, String).length > 0 ||
      (edited.gained.some(({ kind }) => kind === 'helper') &&
        declared(after).some((name) => imported.includes(name)));
    if (!isRebound) return [];
    const tests = new Map(catalogueOf(before).units.map((unit) => [unit.title, unit]));
    return catalogueOf(after).units.flatMap((next) => {
      const old = tests.get(next.title);
      return old ? [[old, next] as const] : [];
    });
  });
  const reports = [...edited.pairs, ...rebound]
    .filter(([, { kind }]) => kind === 'test')
    .flatMap(([old, next]) => copyIn(context, old, next));
  return distinctBy(reports, ({ path }) => path);
}

/** Whether an expected value that was written out is now worked out by the function that gives the actual one. */
export function becameOwnOracle(was: Assertion, is: Assertion): boolean {
  const expectedBy = ({ claim }: Assertion): string[] =>
    claim.expected.flatMap((node) => calleesOf(node)).map(formOf);
  const own = examined(is).map(formOf);
  const isOwnResult = (node: ts.Node): boolean => isAccess(unwrap(node)) && formOf(node) === is.subjects[0];
  return (
    !is.claim.negated &&
    expectedBy(was).length === 0 &&
    was.claim.expected.length > 0 &&
    (expectedBy(is).some((callee) => own.includes(callee)) || is.claim.expected.some(isOwnResult))
  );
}
