import { canonical } from '../../../data/data-path.js';
import { isRecord } from '../../../support/record.js';
import type { SchemaMismatch } from './mismatch.js';
import { certain, knowsKey, listsKeys, named, namesIn, possible, type SchemaNode } from './node.js';
import { oneOf } from './wording.js';

/** A branch of `oneOf` or `anyOf`, and why it refuses a value. Paths start at that value. */
interface Attempt {
  readonly branch: SchemaNode;
  readonly mismatches: readonly SchemaMismatch[];
}

export interface Reading {
  /** The branches that the writer can have meant. */
  readonly branches: readonly SchemaNode[];
  readonly mismatches: readonly SchemaMismatch[];
}

/** Works out which branch the writer meant, so that one mistake gives one message. */
export function readChoice(attempts: readonly Attempt[], value: unknown): Reading {
  const fitting = attempts.filter(({ mismatches }) => !mismatches.some(isWrongKind));
  if (fitting.length === 0) {
    const mismatches = attempts.flatMap((attempt) => attempt.mismatches.filter(isWrongKind).slice(-1));
    return { branches: attempts.map(({ branch }) => branch), mismatches: merged(mismatches) };
  }
  const tagged = isRecord(value) && fitting.length > 1 ? byTag(fitting, value) : undefined;
  if (tagged) return tagged;

  const costs = fitting.map((attempt) => costOf(attempt, value));
  const best = fitting.filter((_attempt, index) => costs[index] === Math.min(...costs));
  const all = best.flatMap(({ mismatches }) => mismatches);
  const places = new Set(all.map(({ path, missing }) => canonical([path, Boolean(missing)])));
  if (all.length === best.length && places.size === 1 && all.every(({ unknown }) => unknown === undefined)) {
    return { branches: best.map(({ branch }) => branch), mismatches: merged(all) };
  }
  return only(best[0] as Attempt);
}

function only({ branch, mismatches }: Attempt): Reading {
  return { branches: [branch], mismatches };
}

function isWrongKind({ path, keyword }: SchemaMismatch): boolean {
  return path.length === 0 && (keyword === 'type' || keyword === 'enum' || keyword === 'false schema');
}

/** Alternatives at one place, as one mismatch. */
function merged(mismatches: readonly SchemaMismatch[]): SchemaMismatch[] {
  const [first] = mismatches;
  if (!first) return [];
  const missing = [...new Set(mismatches.flatMap((mismatch) => mismatch.missing ?? []))];
  if (first.missing) return [{ ...first, inEveryBranch: mismatches.length > 1, missing }];
  const allowed = [...new Set(mismatches.flatMap((mismatch) => mismatch.allowed ?? []))];
  const others = mismatches.flatMap((mismatch) => (mismatch.allowed ? [] : (mismatch.expected ?? [])));
  const expected = allowed.length > 0 ? [oneOf(allowed), ...others] : others;
  return [{ ...first, expected, allowed: others.length === 0 ? allowed : undefined }];
}

/** The values that a branch fixes for a key. */
function tagsOf(branch: SchemaNode, key: string): readonly unknown[] | undefined {
  const children = certain([branch]).flatMap((node) => named(node, 'properties').get(key) ?? []);
  const lists = certain(children).flatMap(({ own }) => (own.enum ? [own.enum] : []));
  return lists.toSorted((a, b) => a.length - b.length)[0];
}

/** Where every branch fixes one key to values of its own, that key says which is meant. */
function byTag(attempts: readonly Attempt[], value: Record<string, unknown>): Reading | undefined {
  const branches = attempts.map(({ branch }) => branch);
  for (const key of certain(branches.slice(0, 1)).flatMap(namesIn)) {
    const tags = branches.map((branch) => tagsOf(branch, key) ?? []);
    const allowed = [...new Set(tags.flat())];
    if (tags.some((own) => own.length === 0 || own.length === allowed.length)) continue;
    const node = branches[0];
    if (!Object.hasOwn(value, key)) {
      if (!attempts.every(({ mismatches }) => mismatches.some(({ missing }) => missing?.includes(key))))
        continue;
      const note = `, and must ${oneOf(allowed)}`;
      return {
        branches,
        mismatches: [
          { path: [], value, keyword: 'required', node, missing: [key], note, inEveryBranch: true },
        ],
      };
    }
    const meant = attempts.filter((_attempt, index) => tags[index]?.includes(value[key]));
    if (meant.length > 0) return readChoice(meant, value);
    const expected = [oneOf(allowed)];
    return {
      branches,
      mismatches: [{ path: [key], value: value[key], keyword: 'enum', node, expected, allowed }],
    };
  }
  return undefined;
}

/** How far a value is from a branch: keys that it does not know, and a wrong constant, count most. */
function costOf({ branch, mismatches }: Attempt, value: unknown): number {
  const holders = possible([branch]);
  const keys = isRecord(value) && holders.some(listsKeys) ? Object.keys(value) : [];
  const unknownKeys = keys.filter((key) => !holders.some((holder) => knowsKey(holder, key)));
  const weights = mismatches
    .filter(({ path, unknown }) => path.length > 0 || unknown === undefined || !unknownKeys.includes(unknown))
    .map(({ path, allowed }) => (path.length === 1 && allowed?.length === 1 ? 5 : 1 + 1 / (1 + path.length)));
  return weights.reduce((sum, weight) => sum + weight, 2 * unknownKeys.length);
}
