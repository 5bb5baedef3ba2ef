import { type DataPath, membersOf, printPath } from '../../../data/data-path.js';
import { type Format, isTable, readData } from '../../../data/read.js';
import { introduced } from '../../../support/match.js';
import { once } from '../../../support/memo.js';
import { isRecord } from '../../../support/record.js';
import { excerpt } from '../../../support/text.js';
import { newProblems } from '../data-review.js';
import type { Instance, PlacedProblem, Spec } from '../spec.js';

const MOST_PROBES = 60;
const NUMBER = String.raw`-?\d+(?:\.\d+)?`;
const STRING = String.raw`"[^"\\\n]*"`;
const TOKEN = new RegExp(`${STRING}|(?<![\\w.])${NUMBER}|\\w+|\\S`, 'g');
const FIELD = new RegExp(
  String.raw`(?<![\w-])([\w-]+)["']?[ \t]*[:=][ \t]*(${NUMBER}(?![\w.])|${STRING}|[a-z][\w.-]*$)`,
  'gim',
);

const UNKNOWN_KEY = 'unknown_key';
/** In a spec's own language: a field whose value is a scalar, or a list or map of scalars. */
const SOURCE_FIELD =
  /(?<=(?:^|[{,])[ \t]*)"?([\w-]+)"?[ \t]*:[ \t]*(?:\{[^{}]*\}|\[[^[\]]*\]|"[^"\n]*"|[\w.-]+)[ \t]*(?:,|(?=\})|$)/y;

/** A known instance, changed at one key. */
interface Variation {
  readonly seed: Instance;
  /** The key at which a spec would refuse it. */
  readonly key: string;
  /** The names by which a spec may know that place. */
  readonly names: readonly string[];
  readonly instance: () => Instance;
  readonly describe: (path: DataPath) => string;
}

export interface AdmittedInstance {
  /** The file that the instance was made from, and what was put into it. */
  readonly description: string;
  readonly instance: unknown;
  readonly problem: PlacedProblem;
}

/** The values at which two versions of a spec are most likely to differ: those next to what only one of them says. */
function valuesToTry(oldText: string, newText: string): string[] {
  const [before, after] = [oldText, newText].map(
    (text) => text.replace(/^\s*(#\s|\/\/).*/gm, '').match(TOKEN) ?? [],
  );
  const only = (others: readonly string[] = [], own: readonly string[] = []): string[] =>
    introduced(others, own, String);
  const [removed, added] = [only(after, before), only(before, after)];
  const numbers = [...removed, ...added].filter((token) => /^-?\d/.test(token)).map(Number);
  const near = [-1, 1, 0].flatMap((offset) => numbers.map((number) => String(number + offset)));
  const strange = removed.length + added.length > 0 ? ['"Not this!"', '0.5'] : [];
  return [...new Set([...near, ...added.filter((token) => token.startsWith('"')), ...strange])];
}

function revalued(
  seeds: readonly Instance[],
  texts: readonly [string, string],
  mentioned: Set<string>,
): Variation[] {
  const fields = seeds.flatMap((seed) => {
    const matches = [...seed.text.matchAll(FIELD)].filter(([, key]) => key !== 'refuse');
    return [...new Map(matches.map((match) => [match[1], { seed, match }])).values()];
  });
  const isNumber = (text: string = ''): boolean => /^-?\d/.test(text);
  // First the fields on the lines that changed, and values of the type that the field has.
  const priority = ({ match, value }: { match: RegExpExecArray; value: string }): number =>
    Number(mentioned.has(match[1] ?? '')) + 2 * Number(isNumber(match[2]) === isNumber(value));
  return valuesToTry(...texts)
    .slice(0, MOST_PROBES)
    .flatMap((value) => fields.map((field) => ({ ...field, value })))
    .sort((a, b) => priority(b) - priority(a))
    .map(({ seed, match, value }) => {
      const [whole, key = '', written = ''] = match;
      const end = match.index + whole.length;
      const text = (): string => seed.text.slice(0, end - written.length) + value + seed.text.slice(end);
      const describe = (path: DataPath): string => `with ${excerpt(value)} at ${printPath(path)}`;
      return { seed, key, names: [key], instance: variant(seed, text, seed.data?.format), describe };
    });
}

/** The words on the lines that an edit touched, and on the line after each, which a `close({` leads to. */
function wordsEdited([oldText, newText]: readonly [string, string], linesAfter: number): Set<string> {
  const numbered = (text: string): [number, string][] => [...text.split('\n').entries()];
  const edited = (others: string, own: string): string[] =>
    introduced(numbered(others), numbered(own), ([, line]) => line).flatMap(([index]) =>
      own.split('\n', index + 1 + linesAfter).slice(index),
    );
  return new Set(
    [...edited(oldText, newText), ...edited(newText, oldText)].flatMap((line) => line.match(/[\w-]+/g) ?? []),
  );
}

/**
 * aontu and CUE specs are not compared as JSON Schemas are. Instead, some known instances are varied at one key. A
 * variation that the old spec refuses and the new one admits proves a loosening; finding none proves nothing.
 */
export function* probe(
  old: Spec,
  fresh: Spec,
  texts: readonly [string, string],
  seeds: readonly Instance[],
): Iterable<AdmittedInstance> {
  const near = wordsEdited(texts, 1);
  const priority = ({ names }: Variation): number => Number(names.some((name) => near.has(name)));
  const variations = [
    ...revalued(seeds, texts, wordsEdited(texts, 0)).slice(0, MOST_PROBES),
    ...reshaped(seeds)
      .sort((a, b) => priority(b) - priority(a))
      .slice(0, MOST_PROBES),
  ];
  const breached = new Set<string>();
  for (const { seed, key, instance: build, describe } of variations) {
    const instance = build();
    if (breached.has(key) || instance.data?.fault) continue;
    const atKey = old.check(instance).filter(({ path }) => path.at(-1) === key);
    if (atKey.length === 0) continue;
    // What both versions refuse in the seed must not hide a loosening elsewhere.
    const remaining = fresh.check(instance);
    const refused = new Set(remaining.map(({ path }) => printPath(path)));
    const problem = atKey.find(({ path }) => !refused.has(printPath(path)));
    if (!problem || (remaining.length > 0 && newProblems(old.check(seed), remaining).length > 0)) continue;
    breached.add(key);
    const description = `${seed.path} ${describe(problem.path)}`;
    yield {
      description,
      instance: instance.data ? instance.data.documents[0]?.value : instance.text,
      problem,
    };
  }
}

/** A seed with another text. It is parsed only if it is tried. */
function variant(seed: Instance, text: () => string, format: Format | undefined): () => Instance {
  return once(() => {
    const written = text();
    return { path: seed.path, text: written, data: format && readData(written, format) };
  });
}

function variation(seed: Instance, key: string, names: readonly string[], text: () => string): Variation {
  const describe = (path: DataPath): string =>
    `${key === UNKNOWN_KEY ? 'with' : 'without'} ${printPath(path)}`;
  return { seed, key, names, instance: variant(seed, text, seed.data && 'json'), describe };
}

function* objectsIn(value: unknown, path: DataPath = []): Iterable<[DataPath, Record<string, unknown>]> {
  if (isRecord(value)) yield [path, value];
  for (const [step, member] of membersOf(value)) yield* objectsIn(member, [...path, step]);
}

function* ofData(seed: Instance, root: unknown, seen: Set<string>): Iterable<Variation> {
  for (const [path, object] of objectsIn(root)) {
    const keys = Object.keys(object);
    for (const key of [...keys, UNKNOWN_KEY]) {
      const isAdded = key === UNKNOWN_KEY;
      // The entries of a map or a list mostly share one definition.
      const shape = JSON.stringify([path.length, path[0], isAdded ? keys : key]);
      if (seen.size === seen.add(shape).size) continue;
      const edited = { ...object, [key]: isAdded ? 1 : undefined };
      yield variation(seed, key, isAdded ? [...path.map(String), ...keys] : [key], () =>
        JSON.stringify(root, (_name, value: unknown) => (value === object ? edited : value)),
      );
    }
  }
}

function* ofSource(seed: Instance, seen: Set<string>): Iterable<Variation> {
  const { text } = seed;
  const field = new RegExp(SOURCE_FIELD, 'my');
  for (const { index } of text.matchAll(/"?[\w-]+"?[ \t]*:/g)) {
    field.lastIndex = index;
    const [whole, key] = field.exec(text) ?? [];
    if (whole === undefined || key === undefined || seen.size === seen.add(key).size) continue;
    yield variation(seed, key, [key], () => text.slice(0, index) + text.slice(index + whole.length));
    yield variation(
      seed,
      UNKNOWN_KEY,
      [key],
      () => `${text.slice(0, index)}${UNKNOWN_KEY}: 1, ${text.slice(index)}`,
    );
  }
}

/** The seeds with one key left out, or an unknown one put in: what an optional field or an open map would admit. */
function reshaped(seeds: readonly Instance[]): Variation[] {
  const seen = new Set<string>();
  return seeds.flatMap((seed) => {
    const { data } = seed;
    if (!data) return [...ofSource(seed, seen)];
    if (data.fault || isTable(data.format)) return [];
    return data.documents.flatMap(({ value }) => [...ofData(seed, value, seen)]);
  });
}
