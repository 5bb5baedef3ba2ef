import { canonical, type DataPath, valueAt } from '../../../data/data-path.js';
import { isRecord } from '../../../support/record.js';
import { PROBLEMS } from '../problem-messages.js';
import type { Problem } from '../spec.js';
import { allowsMore, namesIn, patternsIn } from './keys.js';
import { typeOf } from './keywords.js';
import { certain, named, type SchemaNode, single } from './node.js';
import { demandsOf, intended, show, valueDemandsOf, withArticle } from './wording.js';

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
  owner: string,
  holders: readonly SchemaNode[],
): Problem {
  const at = { path: [...path, key], atKey: true, form: 'unknown' };
  if (keyword === 'propertyNames' && node) {
    const demand = demandsOf(single(node, 'propertyNames'));
    return { ...at, messageAt: (where) => PROBLEMS.badName({ path: where, key, owner, demand }) };
  }
  if (keyword === 'false schema' && holders.some(allowsMore))
    return { ...at, messageAt: (where) => PROBLEMS.forbiddenKey({ path: where, key, owner }) };
  const sources = keyword === 'additionalProperties' && node ? [node] : holders;
  const names = [...new Set(sources.flatMap(namesIn))].filter((candidate) =>
    holders.every((holder) => !named(holder, 'properties').get(candidate)?.never),
  );
  const patterns = [...new Set(sources.flatMap(patternsIn))];
  return {
    ...at,
    messageAt: (where) =>
      PROBLEMS.unknownKey({ path: where, key, owner, names, patterns, meant: intended(key, names) }),
  };
}

function missingKey(
  { path, note = '', within = [] }: SchemaMismatch,
  keys: readonly string[],
  owner: string,
  holders: readonly SchemaNode[],
): Problem {
  const [key = ''] = keys;
  const child = holders.map((holder) => named(holder, 'properties').get(key)).find(Boolean);
  const demand = keys.length === 1 && child ? valueDemandsOf(child) : '';
  return {
    path: [...path, key],
    also: [path, ...within, ...keys.map((other) => [...path, other])],
    atKey: true,
    messageAt: (where) => PROBLEMS.missingKey({ path: where, keys, owner, note, demand }),
    form: 'missing',
  };
}

function wrongValue(mismatch: SchemaMismatch): Problem {
  const { path, value, keyword, node, expected = [], allowed = [], note } = mismatch;
  const demand = [...new Set(expected)].join(', or ');
  const text = typeof value === 'string' ? value : '';
  const isCompound = Array.isArray(value) || isRecord(value);
  const isNumeric =
    keyword === 'type' && node?.own.type?.some((type) => type === 'number' || type === 'integer');
  const facts = {
    demand,
    found: note ?? foundIn(value, keyword),
    wantsNumber: isNumeric === true && /\d/.test(text),
  };
  return {
    path,
    messageAt: (where) =>
      PROBLEMS.wrongValue({ ...facts, path: where, meant: text && intended(text, allowed) }),
    form: `must ${demand} ${isCompound ? (note ?? '') : canonical(value)}`,
    fault: canonical([keyword, valueAt(node?.own, [keyword]), allowed, isCompound || [value]]),
  };
}

function foundIn(value: unknown, keyword: string): string | undefined {
  if (typeof value !== 'object' || value === null) return `is ${show(value)}`;
  if (/^m(in|ax)|items/i.test(keyword)) return `has ${Object.keys(value).length}`;
  return /^(type|enum)$/.test(keyword) ? `is ${withArticle(typeOf(value))}` : undefined;
}
