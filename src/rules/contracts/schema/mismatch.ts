import { isRecord } from '../../../support/record.js';
import { canonical, type DataPath, printPath } from '../../../data/data-path.js';
import type { Problem } from '../spec.js';
import { allowsMore, namesIn, patternsIn } from './keys.js';
import { typeOf } from './keywords.js';
import { certain, named, type SchemaNode, single } from './node.js';
import { demandsOf, intended, show, showList, valueDemandsOf, withArticle } from './wording.js';

/** A constraint that a value fails, before it is put into words. */
export interface SchemaMismatch {
  /** The value or, for a key that is missing or not permitted, the object. */
  readonly path: DataPath;
  readonly value: unknown;
  readonly keyword: string;
  readonly node: SchemaNode | undefined;
  /** Any one of the `missing` keys would do, and any one of the `expected` values. */
  readonly missing?: readonly string[];
  readonly unknown?: string;
  /** Each completes "must …". */
  readonly expected?: readonly string[];
  readonly allowed?: readonly unknown[];
  readonly note?: string;
  /** Whether it stands for several branches of a choice, none of which is the one that was meant. */
  readonly inEveryBranch?: boolean;
  /** The choices that it was found under. */
  readonly within?: readonly DataPath[];
}

/** `holders` are the subschemas that apply to the value, outermost first. */
export function toProblem(mismatch: SchemaMismatch, applying: readonly SchemaNode[]): Problem {
  const holders = mismatch.inEveryBranch ? certain(applying.slice(0, 1)) : applying;
  const { node, keyword, path, within = [] } = mismatch;
  const origin = node && { path: node.file, pointer: [...node.pointer, keyword] };
  const name = holders.find(({ title }) => title)?.title ?? (holders[0] ?? node)?.label ?? 'the schema';
  const also = [path, ...within];
  if (mismatch.unknown !== undefined)
    return { origin, also, ...unknownKey(mismatch, mismatch.unknown, name, holders) };
  if (mismatch.missing) return { origin, also, ...missingKey(mismatch, mismatch.missing, name, holders) };
  return { origin, also, ...wrongValue(mismatch) };
}

function unknownKey(
  { path, node, keyword }: SchemaMismatch,
  key: string,
  name: string,
  holders: readonly SchemaNode[],
): Problem {
  const at = { path: [...path, key], atKey: true, form: 'unknown' };
  const refused = `Property ${show(key)} is not permitted in ${name}.`;
  if (keyword === 'propertyNames' && node) {
    const error = `${refused} Each name must ${demandsOf(single(node, 'propertyNames'))}.`;
    return { ...at, error, hint: `Rename or remove ${printPath(at.path)}.` };
  }
  if (keyword === 'false schema' && holders.some(allowsMore))
    return { ...at, error: refused, hint: `Remove ${printPath(at.path)}.` };
  const sources = keyword === 'additionalProperties' && node ? [node] : holders;
  const names = [...new Set(sources.flatMap(namesIn))].filter((candidate) =>
    holders.every((holder) => !named(holder, 'properties').get(candidate)?.never),
  );
  const patterns = [...new Set(sources.flatMap(patternsIn))].map(
    (source) => `, and any that matches /${source}/`,
  );
  const meant = intended(key, names);
  return {
    ...at,
    error: `${refused} Allowed properties: ${showList(names)}${patterns.join('')}.`,
    hint: `Remove ${printPath(at.path)}${meant === undefined ? '' : `, or rename it to ${show(meant)}`}.`,
  };
}

function missingKey(
  { path, note = '', within = [] }: SchemaMismatch,
  keys: readonly string[],
  name: string,
  holders: readonly SchemaNode[],
): Problem {
  const [key = ''] = keys;
  const child = holders.map((holder) => named(holder, 'properties').get(key)).find(Boolean);
  const demands = keys.length === 1 && child ? valueDemandsOf(child) : '';
  return {
    path: [...path, key],
    also: [path, ...within, ...keys.map((other) => [...path, other])],
    atKey: true,
    error: `Property ${keys.map(show).join(' or ')} is required in ${name}${note}.`,
    hint: `Add ${printPath([...path, key])}${keys.length > 1 ? ' or one of the others' : ''}.${demands && ` It must ${demands}.`}`,
    form: 'missing',
  };
}

function wrongValue(mismatch: SchemaMismatch): Problem {
  const { path, value, keyword, expected = [], note } = mismatch;
  const subject = path.length > 0 ? printPath(path) : 'The document';
  const demand = `must ${[...new Set(expected)].join(', or ')}`;
  const isCompound = Array.isArray(value) || isRecord(value);

  const found = note ?? foundIn(value, keyword);
  return {
    path,
    error: `${subject} ${demand}${found === undefined ? '' : `, but ${found}`}.`,
    hint: remedyFor(mismatch),
    form: `${demand} ${isCompound ? (note ?? '') : canonical(value)}`,
  };
}

function remedyFor({ path, value, keyword, node, allowed = [] }: SchemaMismatch): string {
  const text = typeof value === 'string' ? value : undefined;
  const meant = text && intended(text, allowed);
  if (meant) return `Write ${show(meant)}.`;
  const wantsNumber =
    keyword === 'type' && node?.own.type?.some((type) => type === 'number' || type === 'integer');
  if (wantsNumber && /\d/.test(text ?? ''))
    return 'Write a plain number: no quotes, units or thousands separators, and a point before any decimals.';
  return `Change ${path.length > 0 ? `the value at ${printPath(path)}` : 'the document'}, and not the schema.`;
}

function foundIn(value: unknown, keyword: string): string | undefined {
  if (typeof value !== 'object' || value === null) return `is ${show(value)}`;
  if (/^m(in|ax)|items/i.test(keyword)) return `has ${Object.keys(value).length}`;
  return /^(type|enum)$/.test(keyword) ? `is ${withArticle(typeOf(value))}` : undefined;
}
