import { closest, distance } from 'fastest-levenshtein';
import { excerpt } from '../../../support/text.js';
import { counted } from '../../../support/words.js';
import type { Keywords } from './keywords.js';
import { certain, type SchemaNode } from './node.js';

const MOST_LISTED = 40;
const LONGEST_SHOWN = 100;

export function show(value: unknown): string {
  const text = typeof value === 'number' ? String(value) : (JSON.stringify(value) ?? 'nothing');
  const quoted = typeof value === 'string' ? `'${text.slice(1, -1)}'` : text;
  return quoted.length > LONGEST_SHOWN ? excerpt(quoted, LONGEST_SHOWN) : quoted;
}

export function showList(values: readonly unknown[]): string {
  const more = values.length > MOST_LISTED ? [`and ${values.length - MOST_LISTED} more`] : [];
  return `[${[...values.slice(0, MOST_LISTED).map(show), ...more].join(', ')}]`;
}

export function oneOf(values: readonly unknown[]): string {
  return values.length === 1 ? `be ${show(values[0])}` : `be one of ${showList(values)}`;
}

export const withArticle = (type: string): string =>
  type === 'null' ? type : `${/^[aio]/.test(type) ? 'an' : 'a'} ${type}`;

const EXPECTATIONS: Partial<Record<string, (own: Keywords) => string>> = {
  type: ({ type = [] }) => `be ${type.map(withArticle).join(' or ')}`,
  enum: (own) => oneOf(own.enum ?? []),
  minimum: ({ minimum }) => `be >= ${minimum}`,
  maximum: ({ maximum }) => `be <= ${maximum}`,
  exclusiveMinimum: ({ exclusiveMinimum }) => `be > ${exclusiveMinimum}`,
  exclusiveMaximum: ({ exclusiveMaximum }) => `be < ${exclusiveMaximum}`,
  multipleOf: ({ multipleOf }) => `be a multiple of ${multipleOf}`,
  minLength: ({ minLength = 0 }) => `have at least ${counted(minLength, 'character')}`,
  maxLength: ({ maxLength = 0 }) => `have at most ${counted(maxLength, 'character')}`,
  pattern: ({ pattern }) => `match /${pattern}/`,
  format: ({ format }) => `have the format '${format}'`,
  minItems: ({ minItems = 0 }) => `have at least ${counted(minItems, 'item')}`,
  maxItems: ({ maxItems = 0 }) => `have at most ${counted(maxItems, 'item')}`,
  uniqueItems: () => 'have no item twice',
  minProperties: ({ minProperties = 0 }) => `have at least ${counted(minProperties, 'key')}`,
  maxProperties: ({ maxProperties = 0 }) => `have at most ${counted(maxProperties, 'key')}`,
};

/** What a keyword asks of a value, if it holds no subschema. */
export function expectationOf(node: SchemaNode, keyword: string): string | undefined {
  return EXPECTATIONS[keyword]?.(node.own);
}

/** All that a subschema asks of a value, as far as a sentence can hold it. Each starts with a verb. */
export function valueDemandsOf(node: SchemaNode): string[] {
  return certain([node]).flatMap((part) => [
    ...Object.entries(part.own).flatMap(([keyword, value]) =>
      value === undefined || value === false ? [] : (expectationOf(part, keyword) ?? []),
    ),
    ...(part.own.required?.length ? [`have the keys ${showList(part.own.required)}`] : []),
  ]);
}

/** Completes "must …" or, with `are` for `be`, "the items that …". */
export function demandsOf(node: SchemaNode | undefined, be: 'be' | 'are' = 'be'): string {
  const demands = node ? valueDemandsOf(node).map((demand) => demand.replace(/^be\b/, be)) : [];
  return demands.join(' and ') || `match the schema at #/${node?.pointer.join('/')}`;
}

/** The candidate that a text is most likely a misspelling of. */
export function intended(text: string, candidates: readonly unknown[]): string | undefined {
  const words = candidates.filter((candidate) => typeof candidate === 'string');
  if (words.length === 0 || text.length > 200) return undefined;
  const nearest = words.find((word) => word.toLowerCase() === text.toLowerCase()) ?? closest(text, words);
  const apart = distance(text.toLowerCase(), nearest.toLowerCase());
  return apart <= Math.max(2, text.length / 4) && apart < text.length - 1 ? nearest : undefined;
}
