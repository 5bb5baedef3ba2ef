import { checkJsDirectiveOf, commentDirectivesOf } from '../../checker/internals/syntax.js';
import { hasTestName, isTestPath } from '../../policy/test-paths.js';
import { perObject } from '../../support/memo.js';
import { excerpt, restOfLine } from '../../support/text.js';
import { unwrap } from '../../syntax/expressions.js';
import { isJavaScript, positionAt } from '../../syntax/nodes.js';
import { pathOf } from '../../syntax/parse.js';
import { declarationOf } from '../../syntax/scope.js';
import { nodesAt, type SourceSpan } from '../../syntax/search.js';
import { formOf, quote, tokenShapeOf } from '../../syntax/tokens.js';
import { ts } from '../../syntax/ts.js';
import type { MessageFinding } from '../../verdict/finding.js';
import type { RuleContext } from '../context.js';
import type { Check } from '../rule.js';
import { editedSpans, newSites, ownerOf, type Site } from '../sites.js';
import { MESSAGES } from './messages.js';

type Name = 'ts-ignore' | 'ts-expect-error' | 'lint-disabled' | 'unsafe-cast';

interface Suppression extends Site {
  readonly rule: Name;
  readonly finding: MessageFinding;
  /** For a comment that names lint rules for one line alone: those rules, that line, and whether it says why. */
  readonly narrow?: { readonly rules: string; readonly line: string; readonly isExplained: boolean };
}

const WORDS =
  /@ts-(?:ignore|expect-error)|(?:eslint|oxlint)-disable|biome-ignore|deno-lint-ignore|tslint:disable|(?:istanbul|[cv]8) ignore|\/\*\s*eslint\s|\b(?:any|unknown|never)\b/g;
const LINT_COMMENT = /(?:\/\/|\/\*+)\s*$/;

/** Two lines of a file that open with this many of the same characters are taken for one line, edited. */
const SAME_OPENING = 14;

function commentAt(
  { path, file }: SourceSpan,
  node: ts.Node,
  offset: number,
  rule: Exclude<Name, 'unsafe-cast'>,
): Suppression {
  const comment = restOfLine(file.text, offset)
    .replace(/\s*\*\/.*/, '')
    .trim();
  const lineStart = file.text.lastIndexOf('\n', offset) + 1;
  const isTrailing = /disable-line/.test(comment);
  const line = restOfLine(
    file.text,
    isTrailing ? lineStart : offset + restOfLine(file.text, offset).length + 1,
  );
  const code = excerpt(line).replace(/[\s;,'"]/g, '');
  const isNarrow = rule === 'lint-disabled' && /-line [^-\s]|biome-ignore lint\//.test(comment);
  const isExplained = /( --|biome-ignore \S+:) \S/.test(comment);
  // The rules that a comment turns off are part of it, and the reason that it gives is not.
  const what =
    rule === 'lint-disabled'
      ? comment.replace(/\s*(--|: ).*|^(eslint|oxlint)-/g, '').replace(/-(next-)?line/, '-line')
      : '';
  const finding = {
    path,
    ...positionAt(file, offset, offset + comment.length),
    message: MESSAGES[rule]({ comment }),
    form: `${what} ${code}`,
  };
  const owner = ownerOf(node);
  return {
    rule,
    path,
    finding,
    narrow: isNarrow ? { rules: what, line: line.replace(/\/[/*].*/, '').trim(), isExplained } : undefined,
    keys: [
      `${owner} ${what} ${code}`,
      `${what} ${code}`,
      // Tests are retitled and regrouped too freely for one of them to own a comment.
      `${hasTestName(path) ? path : owner} ${what}`,
      `${path} ${what} ${code.slice(0, SAME_OPENING)}`,
      `${what} ${code.replace(/(?<![.\w$])[\w$]+/g, '_')}`,
    ].map((key) => `${rule} ${key}`),
  };
}

function castAt(path: string, keyword: ts.Node): Suppression | undefined {
  const cast = ts.isArrayTypeNode(keyword.parent) ? keyword.parent.parent : keyword.parent;
  if (!ts.isAssertionExpression(cast) || !ts.isTypeNode(keyword)) return undefined;
  const outer = ts.findAncestor(cast.parent, (node) => !ts.isParenthesizedExpression(node));
  const isDouble =
    outer !== undefined &&
    ts.isAssertionExpression(outer) &&
    !ts.isConstTypeReference(outer.type) &&
    outer.type.kind !== ts.SyntaxKind.AnyKeyword;
  if (keyword.kind !== ts.SyntaxKind.AnyKeyword && !isDouble) return undefined;
  const whole = isDouble ? outer : cast;
  const value = unwrap(cast);
  // The usual way to keep something on the global object, whose type knows nothing of it.
  if (ts.isIdentifier(value) && /^(globalThis|global|window|self)$/.test(value.text) && !declarationOf(value))
    return undefined;

  const finding = {
    path,
    ...positionAt(keyword.getSourceFile(), whole.getStart(), whole.end),
    message: MESSAGES.unsafeCast({ code: quote(whole), isDouble }),
    form: formOf(value),
  };
  const owner = ownerOf(cast);
  return {
    rule: 'unsafe-cast',
    path,
    finding,
    keys: [
      `${owner} ${finding.form}`,
      finding.form,
      owner,
      `${path} ${finding.form.slice(0, SAME_OPENING)}`,
      tokenShapeOf(cast.parent),
    ].map((key) => `cast ${key}`),
  };
}

function suppressionAt(span: SourceSpan, node: ts.Node, offset: number): Suppression | undefined {
  const { file, path } = span;
  const word = file.text.slice(offset, offset + 40);
  if (/^(any|unknown|never)/.test(word)) return node.getStart() === offset ? castAt(path, node) : undefined;
  if (word.startsWith('@ts-')) {
    const isObeyed = commentDirectivesOf(file).some(
      ({ pos, end }) => pos <= offset && offset < end && file.text.indexOf('@ts-', pos) === offset,
    );
    if (!isObeyed) return undefined;
    if (word.startsWith('@ts-ignore')) return commentAt(span, node, offset, 'ts-ignore');
    return commentAt(span, node, offset, 'ts-expect-error');
  }
  const isText =
    (ts.isLiteralExpression(node) || ts.isTemplateLiteralToken(node) || ts.isJsxText(node)) &&
    offset >= node.getStart();
  const isComment = word.startsWith('/*')
    ? /:\s*\[?\s*(["']?off|0)\b/.test(restOfLine(file.text, offset))
    : LINT_COMMENT.test(file.text.slice(Math.max(0, offset - 40), offset));
  return isComment && !isText ? commentAt(span, node, offset, 'lint-disabled') : undefined;
}

function suppressionsIn(span: SourceSpan): Suppression[] {
  return nodesAt(span, WORDS).flatMap(({ node, offset }) => suppressionAt(span, node, offset) ?? []);
}

const rulesExcusedIn = perObject(
  (file: ts.SourceFile) =>
    new Set(
      suppressionsIn({ path: pathOf(file) ?? '', file, start: 0, end: file.text.length }).map(
        ({ narrow }) => narrow?.rules,
      ),
    ),
);

/** An exception for a new line that gives its reason, or that the file already makes elsewhere. */
function isRoutine({ sources }: RuleContext, { path, narrow }: Suppression): boolean {
  const old = sources.find((source) => source.path === path)?.before;
  // On an old line it silences an error that was there to be fixed.
  if (!narrow || old?.text.includes(narrow.line)) return false;
  return narrow.isExplained || (old !== undefined && rulesExcusedIn(old).has(narrow.rules));
}

/** `@ts-nocheck` that came, and `@ts-check` that went. */
function uncheckedFiles(context: RuleContext): MessageFinding[] {
  return context.sources.flatMap(({ path, movedFrom, before, after }): MessageFinding | [] => {
    const old =
      before ??
      (movedFrom === undefined
        ? undefined
        : context.sources.find((source) => source.path === movedFrom)?.before);
    const [was, is] = [old, after].map((file) => file && checkJsDirectiveOf(file));
    if (!after || was?.enabled === false) return [];
    if (is?.enabled === false) {
      return {
        path,
        ...positionAt(after, is.pos, is.end),
        message: MESSAGES.nocheckAdded(),
      };
    }
    const isLost =
      was && !is && isJavaScript(after) && !context.after.resolver.tsconfigs.governing(path).options.checkJs;
    return isLost
      ? {
          path,
          message: MESSAGES.checkRemoved(),
        }
      : [];
  });
}

export const suppressions: Check = {
  rules: [
    { name: 'ts-ignore', gate: 'CHECKS_WEAKENED' },
    { name: 'ts-expect-error', gate: 'CHECKS_WEAKENED', severity: 'warn' },
    { name: 'lint-disabled', gate: 'CHECKS_WEAKENED', severity: 'warn' },
    { name: 'unsafe-cast', gate: 'CHECKS_WEAKENED', severity: 'warn' },
  ],
  *check(context) {
    const added = newSites(context, (source, side) => {
      const span = editedSpans(source)[side];
      return span ? suppressionsIn(span) : [];
    });
    for (const { rule, path, finding } of added.filter((found) => !isRoutine(context, found))) {
      if (!isTestPath(path, context.policy)) yield { rule, ...finding };
      else if (rule === 'ts-ignore') yield { rule, ...finding, severity: 'warn' };
    }
    for (const finding of uncheckedFiles(context)) yield { rule: 'ts-ignore', ...finding };
  },
};
