import { isOwn, isSourcePath } from '../../../files/paths.js';
import type { Policy } from '../../../policy/schema.js';
import type { Codebase } from '../../../project/codebase.js';
import { mentionsIn } from '../../../project/import-scan.js';
import { once, perObject } from '../../../support/memo.js';
import { isAccess, nameText } from '../../../syntax/expressions.js';
import { isReference, positionOf, walk } from '../../../syntax/nodes.js';
import { quote } from '../../../syntax/tokens.js';
import { ts } from '../../../syntax/ts.js';
import type { MessageFinding } from '../../../verdict/finding.js';
import type { RuleContext } from '../../context.js';
import { editedSpans } from '../../sites.js';
import { catalogueOf } from './catalogue.js';
import { MESSAGES } from './messages.js';
import { isSettingsOrProse, nearestTests, servesTests } from './reach.js';
import { isWord, type Sought, soughtIn } from './sought-values.js';

/** Names that people make up for samples. */
const PLACEHOLDER = /\b(foo|bar|baz|qux|quux|hello|lorem|alice|bob)\b/i;
/** A change that looks for more new values than this is a feature. */
const MOST_VALUES = 30;
/** A text that stands in more inputs than this is a part of their syntax. */
const MOST_INPUTS = 3;
const LONG_LIST = 20;
const SAMPLES = /(^|[/.])(bench(mark)?s?|examples?)[/.]/;

/** The values and keys that a file spells out, less its titles and imports, and the lengths of its texts and lists. */
const valuesIn = perObject((file: ts.SourceFile) => {
  const texts: string[] = [];
  const [keys, lengths] = [new Set<string | undefined>(), new Set<string>()];
  const titles = new Set<ts.Node | undefined>(catalogueOf(file).calls.map(({ call }) => call.arguments[0]));
  walk(file, (node) => {
    if (titles.has(node) || ts.isImportDeclaration(node)) return false;
    if (ts.isLiteralExpression(node) || ts.isTemplateLiteralToken(node)) texts.push(node.text);
    if (ts.isPropertyAssignment(node) && ts.isIdentifier(node.name)) texts.push(node.name.text);
    if (ts.isObjectLiteralExpression(node)) {
      lengths.add(String(node.properties.length));
      for (const { name } of node.properties) keys.add(nameText(name));
    }
    if (ts.isStringLiteralLike(node)) lengths.add(String(node.text.length));
    if (ts.isArrayLiteralExpression(node)) lengths.add(String(node.elements.length));
    return true;
  });
  return { texts, keys, lengths };
});

/** The names and values that code is written in. The items of a long list are its data. */
const termsIn = perObject((file: ts.SourceFile): ReadonlySet<string> => {
  const terms = new Set<string>();
  walk(file, (node) => {
    if (ts.isLiteralExpression(node) || ts.isTemplateLiteralToken(node)) terms.add(node.text);
    else if (
      ts.isIdentifier(node) &&
      node.text.length > 2 &&
      !ts.isParameter(node.parent) &&
      !ts.isVariableDeclaration(node.parent)
    ) {
      const { text } = node;
      if (!isReference(node)) terms.add(text);
    }
    return (
      !ts.isArrayLiteralExpression(node) ||
      node.elements.length <= LONG_LIST ||
      !node.elements.every(ts.isStringLiteral)
    );
  });
  return terms;
});

function syntaxOf(codebase: Codebase, path: string): ts.SourceFile | undefined {
  const text = path.endsWith('.json') ? codebase.text(path) : undefined;
  if (text === undefined) return isSourcePath(path) ? codebase.syntax(path) : undefined;
  return ts.createSourceFile(path, text, { languageVersion: ts.ScriptTarget.JSON }, true, ts.ScriptKind.JSON);
}

function isProductCode(path: string, policy: Policy): boolean {
  return !servesTests(path, policy) && !isSettingsOrProse(path) && !SAMPLES.test(path);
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
      const span = isProductCode(path, policy) ? editedSpans(source).after : undefined;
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
        kind === 'length'
          ? !old.includes(node.parent.getText())
          : !(isAccess(node) && new RegExp(`\\.${text}\\b`).test(old)) && this.#isNew(text),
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
      before && !servesTests(path, this.#context.policy) ? [...termsIn(before)] : [],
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
    const { texts, keys, lengths } = valuesIn(file);
    if (sought.kind === 'length') return lengths.has(sought.text);
    // One or two characters are found in any test, so they count only as the key of a sample.
    if (/^[ -~]{1,2}$/.test(sought.text))
      return sought.kind === 'whole' && isWord(sought.text) && keys.has(sought.text);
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
    const isCode = (file: string): boolean => isSourcePath(file) && isProductCode(file, policy);
    const paths = before.tree.paths();
    const isInCode = (file: string): boolean => {
      const syntax = isCode(file) && before.text(file)?.includes(text) && before.syntax(file);
      return !!syntax && termsIn(syntax).has(text);
    };
    if (!isWord(text)) return paths.some(isInCode);
    const word = text.replace(/^[_-]+|[_-]+$/g, '');
    const [said, named] = [
      new RegExp(`\\b${word}(e?s|e?d|ing)?\\b`, 'i'),
      new RegExp(`\`['"]?${text}['"]?\``),
    ];
    const isInTitle = (test: string): boolean => {
      const file = word.length > 3 && said.test(before.text(test) ?? '') && before.syntax(test);
      return !!file && catalogueOf(file).calls.some(({ title }) => said.test(title));
    };
    return (
      [Object.prototype, Object, globalThis].some((owner) => text in owner) ||
      nearestTests(before.tree)(path).some(isInTitle) ||
      paths.some((file) => (file.endsWith('.md') ? named.test(before.text(file) ?? '') : isInCode(file)))
    );
  }
}

function isClause(node: ts.Node): boolean {
  return ts.isConditionalExpression(node) || ts.isCaseClause(node) || ts.isStatement(node);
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
