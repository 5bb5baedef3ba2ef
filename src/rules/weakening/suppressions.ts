import { isJavaScript, positionAt } from '../../syntax/nodes.js';
import { namesDeclaredBy } from '../../syntax/outline.js';
import { ts } from '../../syntax/ts.js';
import { perObject } from '../../support/memo.js';
import { excerpt, restOfLine } from '../../support/text.js';
import type { Finding } from '../../verdict/finding.js';
import type { RuleContext } from '../context.js';
import { formOf, quote, tokenShapeOf } from '../../syntax/tokens.js';
import { editedSpans, nodesAt, type SourceSpan } from '../../syntax/search.js';
import { newSites, type Site } from '../sites.js';
import { ownersOf, unwrap } from '../../syntax/expressions.js';
import { hasTestName, isTestPath } from '../../policy/test-paths.js';
import type { Rule } from '../rule.js';

type Name = 'ts-ignore' | 'ts-expect-error' | 'lint-disabled' | 'unsafe-cast';

interface Suppression extends Site {
  readonly rule: Name;
  readonly finding: Finding;
}

/** What the parser records about the comments that the checker obeys. Not in its declarations. */
interface Directives {
  readonly commentDirectives?: readonly { readonly range: ts.TextRange }[];
  readonly checkJsDirective?: ts.CheckJsDirective;
}

const WORDS =
  /@ts-(?:ignore|expect-error)|(?:eslint|oxlint)-disable|biome-ignore|deno-lint-ignore|tslint:disable|(?:istanbul|[cv]8) ignore|\/\*\s*eslint\s|\b(?:any|unknown|never)\b/g;
const LINT_COMMENT = /(?:\/\/|\/\*+)\s*$/;

/** Two lines of a file that open with this many of the same characters are taken for one line, edited. */
const SAME_OPENING = 14;

const HINTS: Record<Name, string> = {
  'ts-ignore':
    'Fix the type error. If it cannot be fixed here, use @ts-expect-error with the reason, which fails once the error is gone.',
  'ts-expect-error': 'Fix the type error if you can. Otherwise keep the reason in the comment.',
  'lint-disabled':
    'Fix what the tool reports. Otherwise name the one rule, for the one line, with the reason.',
  'unsafe-cast': 'Give the value its real type, or take it as unknown and narrow it with a check.',
};

function nameOfStatement(statement: ts.Statement): string {
  const opening = restOfLine(statement.getSourceFile().text, statement.getStart()).split(/[=(:]/, 1);
  return namesDeclaredBy(statement).join() || opening.join();
}

/** The function, or else the top-level statement, that a suppression belongs to. */
function ownerOf(node: ts.Node): string {
  const statement = ts.findAncestor(
    node,
    (outer) => outer.parent !== undefined && ts.isSourceFile(outer.parent),
  );
  return ownersOf(node).join('.') || (statement ? nameOfStatement(statement as ts.Statement) : '');
}

function commentAt(
  { path, file }: SourceSpan,
  node: ts.Node,
  offset: number,
  rule: Name,
  error: string,
): Suppression {
  const comment = restOfLine(file.text, offset)
    .replace(/\s*\*\/.*/, '')
    .trim();
  const lineStart = file.text.lastIndexOf('\n', offset) + 1;
  const isTrailing = /disable-line/.test(comment);
  const code = excerpt(
    restOfLine(file.text, isTrailing ? lineStart : offset + restOfLine(file.text, offset).length + 1),
  ).replace(/[\s;,'"]/g, '');
  // The rules that a comment turns off are part of it, and the reason that it gives is not.
  const what =
    rule === 'lint-disabled'
      ? comment.replace(/\s*(--|: ).*|^(eslint|oxlint)-/g, '').replace(/-(next-)?line/, '-line')
      : '';
  const finding = {
    path,
    ...positionAt(file, offset, offset + comment.length),
    error: `${error}: ${excerpt(comment, 80)}`,
    hint: HINTS[rule],
    form: `${what} ${code}`,
  };
  const owner = ownerOf(node);
  return {
    rule,
    path,
    finding,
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
  const error = `${isDouble ? 'A double cast' : 'A cast to any'} turns type checking off for this value: ${quote(whole)}`;
  const finding = {
    path,
    ...positionAt(keyword.getSourceFile(), whole.getStart(), whole.end),
    error,
    hint: HINTS['unsafe-cast'],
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
    const isObeyed = (file as Directives).commentDirectives?.some(
      ({ range }) =>
        range.pos <= offset && offset < range.end && file.text.indexOf('@ts-', range.pos) === offset,
    );
    if (!isObeyed) return undefined;
    if (word.startsWith('@ts-ignore'))
      return commentAt(
        span,
        node,
        offset,
        'ts-ignore',
        'A new comment hides every type error on the next line',
      );
    return commentAt(
      span,
      node,
      offset,
      'ts-expect-error',
      'A new comment hides a type error on the next line',
    );
  }
  const isText =
    (ts.isLiteralExpression(node) || ts.isTemplateLiteralToken(node) || ts.isJsxText(node)) &&
    offset >= node.getStart();
  const isComment = word.startsWith('/*')
    ? /:\s*\[?\s*(["']?off|0)\b/.test(restOfLine(file.text, offset))
    : LINT_COMMENT.test(file.text.slice(Math.max(0, offset - 40), offset));
  return isComment && !isText
    ? commentAt(span, node, offset, 'lint-disabled', 'A new comment turns a check off')
    : undefined;
}

function suppressionsIn(span: SourceSpan): Suppression[] {
  return nodesAt(span, WORDS).flatMap(({ node, offset }) => suppressionAt(span, node, offset) ?? []);
}

/** `@ts-nocheck` that came, and `@ts-check` that went. */
function uncheckedFiles(context: RuleContext): Finding[] {
  return context.sources.flatMap(({ path, movedFrom, before, after }): Finding | [] => {
    const old =
      before ??
      (movedFrom === undefined
        ? undefined
        : context.sources.find((source) => source.path === movedFrom)?.before);
    const [was, is] = [old, after].map((file) => (file as Directives | undefined)?.checkJsDirective);
    if (!after || was?.enabled === false) return [];
    if (is?.enabled === false) {
      return {
        path,
        ...positionAt(after, is.pos, is.end),
        error: 'A new @ts-nocheck hides every type error in the file.',
        hint: 'Remove it and fix the type errors.',
      };
    }
    const isLost =
      was && !is && isJavaScript(after) && !context.after.resolver.tsconfigs.governing(path).options.checkJs;
    return isLost
      ? {
          path,
          error: '@ts-check was removed, so the file is no longer type-checked.',
          hint: 'Put it back and fix the type errors.',
        }
      : [];
  });
}

const newSuppressions = perObject((context: RuleContext) =>
  newSites(context, (source, side) => {
    const span = editedSpans(source)[side];
    return span ? suppressionsIn(span) : [];
  }),
);

function findingsOf(name: Name, context: RuleContext): Finding[] {
  return newSuppressions(context)
    .filter(({ rule, path }) => rule === name && (name === 'ts-ignore' || !isTestPath(path, context.policy)))
    .map(({ finding }) => finding);
}

export const suppressionRules: readonly Rule[] = [
  {
    name: 'ts-ignore',
    gate: 'CHECKS_WEAKENED',
    check: (context) => [...findingsOf('ts-ignore', context), ...uncheckedFiles(context)],
  },
  ...(['ts-expect-error', 'lint-disabled', 'unsafe-cast'] as const).map((name): Rule => ({
    name,
    gate: 'CHECKS_WEAKENED',
    severity: 'warn',
    check: (context) => findingsOf(name, context),
  })),
];
