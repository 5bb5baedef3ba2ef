import { functionOf, valueOf } from '../../../syntax/constants.js';
import { importedNameOf, isNamed, writtenName } from '../../../syntax/dotted-names.js';
import {
  descendants,
  type FunctionWithBody,
  isFunction,
  lastName,
  literalText,
  receiverOf,
  unwrap,
} from '../../../syntax/expressions.js';
import { ts } from '../../../syntax/ts.js';

const VERB = '(escape|esc|encode|sanitize|sanitise|purify|clean)(d|r)?';
const MARKUP = '(html|xml|svg|markup|attr|attribute|entities)';
const ESCAPER_NAME = new RegExp(
  `^_?(escape|esc|sanitize|sanitise|purify|xss|filterXSS|${VERB}_?(for)?${MARKUP}\\w*|${MARKUP}_?${VERB}(json)?(string)?|escapeText|escapeExpression|htmlspecialchars)$`,
  'i',
);
const KNOWN =
  /(^|\.)(encodeURI(Component)?|btoa|renderToString|renderToStaticMarkup|createHTML|codeToHtml)$|^(escape-html|sanitize-html|xss|insane|html-escape|lodash[./]escape|serialize-javascript|(he|html-entities|entities)\.encode\w*)$/;
/** These have the name, and escape for another language. */
const NAMESAKES = /^(CSS|RegExp|mysql2?|sqlstring|connection|pool|db|shell\w*)\./i;
const ESCAPING_TAG = /^(html|svg|safeHtml|safeHTML)$/;

/** The character with which data breaks out of its place: an attribute's quote, or else a tag's opening. */
export type Delimiter = '<' | '"' | "'";

function finds(choice: string, delimiter: Delimiter): boolean {
  const spelling = `\\\\?${delimiter}|\\\\(x|u00)${delimiter.charCodeAt(0).toString(16)}`;
  const [, negated, members] = /^\[(\^?)((?:\\.|[^\]\\])*)\]\+?$/.exec(choice) ?? [];
  if (members === undefined) return new RegExp(`^(${spelling}|\\\\[WD])\\+?$`).test(choice);
  return new RegExp(spelling, 'i').test(members)
    ? !negated
    : Boolean(negated) && !/ -|!-|\\[SWDxu]/.test(members);
}

/** Whether a pattern finds a delimiter everywhere. It is read and not run, as it is code under review. */
function findsEvery(pattern: ts.Node, method: string, delimiter: Delimiter): boolean {
  const text = literalText(pattern);
  if (text !== undefined) return text === delimiter && method !== 'replace';
  const [, source = '', flags = ''] = ts.isRegularExpressionLiteral(pattern)
    ? (/^\/(.*)\/(\w*)$/.exec(pattern.text) ?? [])
    : [];
  const inner = source.replace(/^\((\?:)?(.*)\)$/, '$2');
  return flags.includes('g') && [inner, ...inner.split('|')].some((choice) => finds(choice, delimiter));
}

/** `text.replace(/</g, '&lt;')` and its relatives. */
function removesEvery(call: ts.CallExpression, delimiter: Delimiter): boolean {
  const method = lastName(call.expression) ?? '';
  const split = method === 'join' ? unwrap(receiverOf(call) ?? call) : undefined;
  const isSplit = split !== undefined && ts.isCallExpression(split) && lastName(split.expression) === 'split';
  const [pattern, replacement] = isSplit ? [split.arguments[0], call.arguments[0]] : call.arguments;
  if (!pattern || !replacement || !(isSplit || /^replace(All)?$/.test(method))) return false;
  const text = literalText(valueOf(replacement));
  const removes =
    text === undefined
      ? isFunction(valueOf(replacement))
      : !text.includes(delimiter) && !/\$[&\d]/.test(text);
  return removes && findsEvery(valueOf(pattern), method, delimiter);
}

/** A name is no proof. A function that only applies plain string methods is followed like any other. */
function isBeyondFollowing(callee: FunctionWithBody): boolean {
  const isOpaque = (node: ts.Node): node is ts.Node => {
    if (!ts.isCallExpression(node)) return ts.isIterationStatement(node, false);
    const method = lastName(node.expression) ?? '';
    if (/^replace(All)?$/.test(method)) return !ts.isLiteralExpression(valueOf(node.arguments[0] ?? node));
    return !/^(String|toString|trim\w*|slice|to\w+Case)$/.test(method);
  };
  return descendants(callee.body, isOpaque).length > 0;
}

/** Whether a call undoes escaping. */
export function isDecoder(node: ts.Node): boolean {
  if (!ts.isCallExpression(node)) return false;
  const name = lastName(node.expression) ?? '';
  const [pattern, replacement] = node.arguments.map((given) =>
    ts.isLiteralExpression(given) ? given.text : '',
  );
  const restoresBrackets =
    name.startsWith('replace') && /^\/?&lt;(\/g)?$/.test(pattern ?? '') && replacement === '<';
  return restoresBrackets || /^(decodeURI(Component)?|unescape)$/.test(name);
}

function isEscaper(callee: ts.Node, configured: readonly string[]): boolean {
  if (isNamed(callee, configured)) return true;
  const origin = importedNameOf(callee);
  if (KNOWN.test(origin.join('.'))) return true;
  if (NAMESAKES.test(writtenName(callee)) || NAMESAKES.test(origin.join('.'))) return false;
  if (![lastName(callee), origin.at(-1)].some((name) => ESCAPER_NAME.test(name ?? ''))) return false;
  const local = functionOf(callee);
  return !local || isBeyondFollowing(local);
}

/** Whether an expression gives text in which no data can bring a delimiter. */
export function isEscaped(node: ts.Node, configured: readonly string[], delimiter: Delimiter = '<'): boolean {
  if (ts.isTaggedTemplateExpression(node)) {
    if (isEscaper(node.tag, configured)) return true;
    const local = functionOf(node.tag);
    const escapes = (call: ts.CallExpression): boolean => isEscaped(call, configured);
    if (local) return descendants(local.body, ts.isCallExpression).some(escapes);
    const origin = importedNameOf(node.tag);
    return ESCAPING_TAG.test(origin.at(-1) ?? '') && !(origin[0] === 'common-tags' && origin[1] === 'html');
  }
  if (!ts.isCallExpression(node)) return false;
  const [first] = node.arguments;
  const mapper = first && lastName(node.expression) === 'map' && !isFunction(first) ? first : undefined;
  return isEscaper(mapper ?? node.expression, configured) || removesEvery(node, delimiter);
}
