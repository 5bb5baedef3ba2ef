import { type DataPath, membersOf, printPath } from '../../../data/data-path.js';
import { isTable, readData } from '../../../data/read.js';
import { once } from '../../../support/memo.js';
import { isRecord } from '../../../support/record.js';
import type { Instance } from '../spec.js';

const UNKNOWN_KEY = 'unknown_key';
/** In a spec's own language: a field whose value is a scalar, or a list or map of scalars. */
const SOURCE_FIELD =
  /(?<=(?:^|[{,])[ \t]*)"?([\w-]+)"?[ \t]*:[ \t]*(?:\{[^{}]*\}|\[[^[\]]*\]|"[^"\n]*"|[\w.-]+)[ \t]*(?:,|(?=\})|$)/y;

/** A known instance, changed at one key. */
export interface Variation {
  readonly seed: Instance;
  /** The key at which a spec would refuse it. */
  readonly key: string;
  /** The names by which a spec may know that place. */
  readonly names: readonly string[];
  readonly instance: () => Instance;
  readonly describe: (path: DataPath) => string;
}

function variation(seed: Instance, key: string, names: readonly string[], text: () => string): Variation {
  const instance = once(() => {
    const written = text();
    return { path: seed.path, text: written, data: seed.data && readData(written, 'json') };
  });
  const describe = (path: DataPath): string =>
    `${key === UNKNOWN_KEY ? 'with' : 'without'} ${printPath(path)}`;
  return { seed, key, names, instance, describe };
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
export function reshaped(seeds: readonly Instance[]): Variation[] {
  const seen = new Set<string>();
  return seeds.flatMap((seed) => {
    const { data } = seed;
    if (!data) return [...ofSource(seed, seen)];
    if (data.fault || isTable(data.format)) return [];
    return data.documents.flatMap(({ value }) => [...ofData(seed, value, seen)]);
  });
}
