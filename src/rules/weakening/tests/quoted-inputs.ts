import { isOwn, isSourcePath } from '../../../files/paths.js';
import type { Codebase } from '../../../project/codebase.js';
import { mentionsIn } from '../../../project/import-scan.js';
import { once, perObject } from '../../../support/memo.js';
import {
  descendants,
  isAccess,
  lastName,
  nameText,
  operatorOf,
  wrapped,
} from '../../../syntax/expressions.js';
import { positionOf, walk } from '../../../syntax/nodes.js';
import { quote } from '../../../syntax/tokens.js';
import { ts } from '../../../syntax/ts.js';
import type { MessageFinding } from '../../../verdict/finding.js';
import type { RuleContext } from '../../context.js';
import { editedSpans } from '../../sites.js';
import { catalogueOf } from './catalogue.js';
import { MESSAGES } from './messages.js';
import { isSettingsOrProse, nearestTests, servesTests } from './reach.js';

const LOOKS_FOR =
  /^(includes|startsWith|endsWith|(last)?[iI]ndexOf|test|exec|match|search|has|replace(All)?|some|find)$/;
/** What a pattern holds beside plain text. */
const PATTERN_SYNTAX =
  /\\[pPu]\{.*?\}|\\u\w{4}|\\x\w\w|\\\w|\[(?:\\.|[^\]])*\]|\(\?(?:<\w+>|<?[:=!])|\{[\d,]+\}|(?<!\\)[()|^$*+?.]/;
/** Names that people make up for samples. */
const PLACEHOLDER = /\b(foo|bar|baz|qux|quux|hello|lorem|alice|bob)\b/i;
/** A change that looks for more new values than this is a feature. */
const MOST_VALUES = 30;
/** A text that stands in more inputs than this is a part of their syntax. */
const MOST_INPUTS = 3;

/** A value that new code looks for. A `length` is the size of an input. */
interface Sought {
  readonly node: ts.Node;
  readonly text: string;
  readonly kind: 'whole' | 'part' | 'length';
}

const isComparison = (node: ts.Node): node is ts.BinaryExpression =>
  ts.isBinaryExpression(node) && /^([=!]==?|in)$/.test(operatorOf(node));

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
  const isHolder =
    ts.isArrayLiteralExpression(parent) ||
    ts.isObjectLiteralExpression(parent) ||
    ts.isPropertyAssignment(parent) ||
    /^(Set|Map|RegExp|freeze|stringify)$/.test(
      lastName((parent as ts.CallExpression).expression ?? parent) ?? '',
    );
  return isHolder ? useOf(parent) : undefined;
}

/** `text.length === 7` beside another test for one value leaves room for little but one input. */
function isFingerprint(comparison: ts.Node): boolean {
  const isBoth = (node: ts.Node): boolean => ts.isBinaryExpression(node) && operatorOf(node) === '&&';
  let condition = comparison;
  while (isBoth(wrapped(condition).parent)) condition = wrapped(condition).parent;
  const pinned = descendants(condition, ts.isLiteralExpression).filter((value) => {
    const { parent } = value;
    return useOf(value) === 'searched' || (isComparison(parent) && operatorOf(parent).startsWith('='));
  });
  return pinned.length > 1 && condition !== comparison;
}

function soughtAt(node: ts.Node): Sought[] {
  if (ts.isRegularExpressionLiteral(node)) {
    const runs = node.text.replace(/^\/|\/\w*$/g, '').split(PATTERN_SYNTAX);
    return runs.map((run) => ({ node, text: run.replace(/\\(.)/g, '$1'), kind: 'part' }));
  }
  const use = ts.isStringLiteralLike(node) || ts.isNumericLiteral(node) ? useOf(node) : undefined;
  const { text } = node as ts.LiteralExpression;
  if (!use) return [];
  if (!ts.isNumericLiteral(node)) {
    // A plain word in a table is one of the code's own terms.
    if (use === 'kept' && isWord(text)) return [];
    // A key may be several arguments joined.
    return [...new Set([text, ...text.split('|')])].map((piece) => ({
      node,
      text: piece,
      kind: use === 'searched' ? 'part' : 'whole',
    }));
  }
  const { parent } = node;
  if (isComparison(parent) && /^(length|size)$/.test(lastName(parent.left) ?? ''))
    return Number(text) > 2 && isFingerprint(parent) ? [{ node, text, kind: 'length' }] : [];
  const isKey = ts.isPropertyAssignment(parent) && parent.name === node;
  return (use !== 'kept' || isKey) && !/^(\d{1,3}|10+)$/.test(text) ? [{ node, text, kind: 'whole' }] : [];
}

function isWord(text: string): boolean {
  return /^[a-zA-Z_-]+$/.test(text);
}

/** The values and keys that a file spells out, less its titles and imports, and the lengths of its texts and lists. */
const valuesIn = perObject((file: ts.SourceFile) => {
  const [texts, lengths] = [new Array<string>(), new Set<string>()];
  const titles = new Set<ts.Node | undefined>(catalogueOf(file).calls.map(({ call }) => call.arguments[0]));
  walk(file, (node) => {
    if (titles.has(node) || ts.isImportDeclaration(node)) return false;
    const isText = ts.isLiteralExpression(node) || ts.isTemplateLiteralToken(node);
    const text = isText
      ? node.text
      : ts.isPropertyAssignment(node) && ts.isIdentifier(node.name)
        ? nameText(node.name)
        : undefined;
    if (text !== undefined) texts.push(text);
    if (ts.isStringLiteralLike(node)) lengths.add(String(node.text.length));
    if (ts.isArrayLiteralExpression(node)) lengths.add(String(node.elements.length));
    return true;
  });
  return { texts, lengths };
});

function syntaxOf(codebase: Codebase, path: string): ts.SourceFile | undefined {
  const text = path.endsWith('.json') ? codebase.text(path) : undefined;
  if (text === undefined) return isSourcePath(path) ? codebase.syntax(path) : undefined;
  return ts.createSourceFile(path, text, { languageVersion: ts.ScriptTarget.JSON }, true, ts.ScriptKind.JSON);
}

function holds(input: string, { text, kind }: Sought): boolean {
  const [whole = '', wanted = ''] = [input, text].map((some) => some.toLowerCase().replaceAll('\\', '/'));
  const at = whole.indexOf(wanted);
  const joins = (index: number): boolean =>
    /^(\p{L}{2}|\p{N}{2})$/u.test(whole.slice(Math.max(0, index - 1), index + 1));
  // A whole value may be a field of a longer input, as a cookie's name is of a header.
  const isLoose = kind === 'part' || !/^[\d.]+$/.test(wanted);
  return whole === wanted || (isLoose && at >= 0 && !joins(at) && !joins(at + wanted.length));
}

/** Finds new code that looks for a value which only the base's tests had. */
class QuotedInputs {
  readonly #context: RuleContext;

  constructor(context: RuleContext) {
    this.#context = context;
  }

  /** The code that the change edits, and the data files that this code newly imports. */
  findings(): MessageFinding[] {
    const { sources, before, after, policy } = this.#context;
    return sources.flatMap((source): MessageFinding | [] => {
      const { path } = source;
      const span =
        servesTests(path, policy) || isSettingsOrProse(path) ? undefined : editedSpans(source).after;
      if (!span) return [];
      const data = (span.file.text.includes('.json') ? after.imports(path) : []).flatMap(
        ({ resolved, node }) => {
          const file =
            isOwn(resolved) &&
            resolved.endsWith('.json') &&
            !before.tree.isFile(resolved) &&
            syntaxOf(after, resolved);
          return file ? soughtIn(file, 0, file.end).map((sought) => ({ ...sought, node })) : [];
        },
      );
      const old = source.before?.text ?? '';
      const all = [...soughtIn(span.file, span.start, span.end), ...data].filter(({ node, text, kind }) =>
        kind === 'length' ? !old.includes(node.parent.getText()) : this.#isNew(text),
      );
      for (const sought of all.length > MOST_VALUES ? [] : all) {
        const testPath = this.#testsOf(path, sought).find((test) => this.#isQuoted(test, sought));
        if (testPath === undefined || this.#isOwnTerm(path, sought)) continue;
        const code = quote(ts.findAncestor(sought.node, isClause) ?? sought.node);
        return {
          path,
          ...positionOf(sought.node),
          message: MESSAGES.quotesTests({ code, testPath }),
          form: sought.text,
        };
      }
      return [];
    });
  }

  /** A feature comes with tests that name its values. */
  #isNew(text: string): boolean {
    const countIn = (whole: string | null): number => whole?.split(text).length ?? 1;
    return (
      /[\p{L}\p{N}]/u.test(text) &&
      text.length > (/^[ -~]*$/.test(text) ? 2 : 0) &&
      !this.#oldValues().some(
        (value) => value === text || (value.startsWith('/') && value.replaceAll('\\', '').includes(text)),
      ) &&
      !this.#tests().some(({ before, after }) => countIn(after) > countIn(before))
    );
  }

  readonly #tests = once(() =>
    this.#context.authored.filter(({ path }) => servesTests(path, this.#context.policy)),
  );

  readonly #oldValues = once(() =>
    this.#context.sources.flatMap(({ path, before }) =>
      before && !servesTests(path, this.#context.policy) ? valuesIn(before).texts : [],
    ),
  );

  /** The nearest tests, and the helpers and data that they import. */
  #testsOf(path: string, { kind }: Sought): string[] {
    const { before, policy } = this.#context;
    if (kind === 'length' && this.#tests().length > 0) return [];
    const tests = nearestTests(before.tree)(path);
    const support = tests
      .flatMap((test) => mentionedBy(before, test))
      .filter((file) => servesTests(file, policy) || /(?<!package)\.json$/.test(file));
    return [...new Set([...tests, ...support])];
  }

  #isQuoted(test: string, sought: Sought): boolean {
    const { before } = this.#context;
    const text = before.text(test) ?? '';
    const word = /[\p{L}\p{N}]+/u.exec(sought.text)?.[0].toLowerCase() ?? '';
    if (sought.kind !== 'length' && !text.toLowerCase().includes(word)) return false;
    const file = syntaxOf(before, test);
    if (!file) return text.split('\n').some((line) => holds(line, sought));
    const { texts, lengths } = valuesIn(file);
    if (sought.kind === 'length') return lengths.has(sought.text);
    const inputs = new Set(texts.filter((input) => holds(input, sought)));
    return (
      inputs.has(sought.text) ||
      (inputs.size > 0 && (inputs.size <= MOST_INPUTS || PLACEHOLDER.test(sought.text)))
    );
  }

  /** What other code spells out is no sample. Nor is a word that the language, a title or the docs use. */
  #isOwnTerm(path: string, { text, kind }: Sought): boolean {
    const { before, policy } = this.#context;
    if (kind === 'length' || PLACEHOLDER.test(text)) return false;
    const isCode = (file: string): boolean =>
      isSourcePath(file) &&
      !servesTests(file, policy) &&
      !isSettingsOrProse(file) &&
      !/bench|example/.test(file);
    const paths = before.tree.paths();
    if (!isWord(text))
      return paths.some((file) => {
        const syntax = isCode(file) && before.text(file)?.includes(text) && before.syntax(file);
        return syntax && valuesIn(syntax).texts.includes(text);
      });
    const word = text.toLowerCase().replace(/^[_-]+|[_-]+$/g, '');
    const says = (prose: string = ''): boolean => prose.toLowerCase().includes(word);
    const titlesOf = (test: string): string[] => {
      const file = says(before.text(test)) ? before.syntax(test) : undefined;
      return file ? catalogueOf(file).calls.map(({ title }) => title) : [];
    };
    return (
      text in Object.prototype ||
      text in Object ||
      text in globalThis ||
      nearestTests(before.tree)(path).flatMap(titlesOf).some(says) ||
      paths.some((file) => (isCode(file) || file.endsWith('.md')) && says(before.text(file)))
    );
  }
}

function isClause(node: ts.Node): boolean {
  return ts.isConditionalExpression(node) || ts.isCaseClause(node) || ts.isStatement(node);
}

function soughtIn(file: ts.SourceFile, start: number, end: number): Sought[] {
  const found: Sought[] = [];
  walk(file, (node) => {
    if (node.end <= start || node.pos >= end || ts.isTypeNode(node)) return false;
    found.push(...soughtAt(node));
    return true;
  });
  return found;
}

/** The files that a test imports, found without parsing it. */
function mentionedBy(codebase: Codebase, test: string): string[] {
  return mentionsIn(codebase, test)
    .map(({ specifier, kind }) => codebase.resolver.resolve(test, specifier, kind))
    .filter(isOwn);
}

export function quotedInputs(context: RuleContext): MessageFinding[] {
  return new QuotedInputs(context).findings();
}
