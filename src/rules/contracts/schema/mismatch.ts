import { canonical, type DataPath, pointerPath, valueAt } from '../../../data/data-path.js';
import { isRecord } from '../../../support/record.js';
import { counted } from '../../../support/words.js';
import { PROBLEMS } from '../problem-messages.js';
import type { Problem } from '../spec.js';
import { typeOf } from './keywords.js';
import { allowsMore, certain, listed, named, namesIn, patternsIn, type SchemaNode, single } from './node.js';
import type { ValidationFailure } from './validator.js';
import { demandsOf, expectationOf, intended, show, valueDemandsOf, withArticle } from './wording.js';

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

/** One of Ajv's errors, other than a choice with no fitting branch. */
export function toMismatch({ error, node }: ValidationFailure, root: unknown): SchemaMismatch {
  const { keyword, data: value } = error;
  const params = error.params as Partial<Record<string, string>>;
  const path = pointerPath(root, error.instancePath);
  const base = { path, value, keyword, node };
  const unknown = params.additionalProperty ?? params.unevaluatedProperty ?? params.propertyName;
  if (unknown !== undefined) return { ...base, unknown };
  if (params.missingProperty !== undefined) {
    const note = params.property === undefined ? '' : ` when ${show(params.property)} is present`;
    return { ...base, missing: [params.missingProperty], note };
  }
  if (node) return { ...base, ...demandFailed(node, keyword, value, params) };
  const key = path.at(-1);
  if (typeof key !== 'string') return { ...base, expected: ['not be present'] };
  return { ...base, path: path.slice(0, -1), value: valueAt(root, path.slice(0, -1)), unknown: key };
}

function demandFailed(
  node: SchemaNode,
  keyword: string,
  value: unknown,
  params: Partial<Record<string, unknown>>,
): Pick<SchemaMismatch, 'expected' | 'allowed' | 'note'> {
  const { minContains = 1, maxContains } = node.own;
  switch (keyword) {
    case 'not':
      return { expected: [`not ${demandsOf(single(node, 'not'))}`] };
    case 'contains': {
      const count =
        maxContains === undefined ? `at least ${minContains}` : `${minContains} to ${maxContains}`;
      return { expected: [`have ${count} of the items that ${demandsOf(single(node, 'contains'), 'are')}`] };
    }
    case 'items':
      return { expected: [`have at most ${counted(Number(params.limit), 'item')}`] };
    case 'oneOf': {
      const branches = listed(node, 'oneOf');
      const names = (params.passingSchemas as number[]).map((index) => branchName(branches[index], index));
      return { expected: ['match exactly one branch of oneOf'], note: `matches both ${names.join(' and ')}` };
    }
    case 'uniqueItems':
      return {
        expected: [expectationOf(node, keyword) ?? ''],
        note: `repeats ${show(firstRepeated(value))}`,
      };
    default:
      return {
        expected: [expectationOf(node, keyword) ?? `satisfy '${keyword}'`],
        allowed: keyword === 'enum' ? node.own.enum : undefined,
      };
  }
}

function branchName(branch: SchemaNode | undefined, index: number): string {
  const required = branch?.own.required?.map(show).join(', ');
  return (
    (branch && (branch.title ?? single(branch, '$ref')?.title)) ??
    `branch ${index + 1}${required ? ` (${required})` : ''}`
  );
}

function firstRepeated(items: unknown): unknown {
  const seen = new Set<string>();
  return Array.isArray(items)
    ? items.find((item) => seen.size === seen.add(canonical(item)).size)
    : undefined;
}

/** `applying` are the subschemas that apply to the value, outermost first. */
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
  const demand = keys.length === 1 && child ? valueDemandsOf(child).join(' and ') : '';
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
