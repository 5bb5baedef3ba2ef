import { excerpt } from '../../../support/text.js';
import { introduced } from '../../../support/match.js';
import { printPath } from '../../../data/data-path.js';
import { readData } from '../../../data/read.js';
import { once } from '../../../support/memo.js';
import { newProblems } from '../data-review.js';
import type { Instance, PlacedProblem, Spec } from '../spec.js';
import { reshaped, type Variation } from './shapes.js';

const MOST_PROBES = 60;
const NUMBER = String.raw`-?\d+(?:\.\d+)?`;
const STRING = String.raw`"[^"\\\n]*"`;
const TOKEN = new RegExp(`${STRING}|(?<![\\w.])${NUMBER}|\\w+|\\S`, 'g');
const FIELD = new RegExp(
  String.raw`(?<![\w-])([\w-]+)["']?[ \t]*[:=][ \t]*(${NUMBER}(?![\w.])|${STRING}|[a-z][\w.-]*$)`,
  'gim',
);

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
  const promise = ({ match, value }: { match: RegExpExecArray; value: string }): number =>
    Number(mentioned.has(match[1] ?? '')) + 2 * Number(isNumber(match[2]) === isNumber(value));
  return valuesToTry(...texts)
    .slice(0, MOST_PROBES)
    .flatMap((value) => fields.map((field) => ({ ...field, value })))
    .sort((a, b) => promise(b) - promise(a))
    .map(({ seed, match, value }) => {
      const [whole, key = '', written = ''] = match;
      const end = match.index + whole.length;
      const instance = once(() => {
        const text = seed.text.slice(0, end - written.length) + value + seed.text.slice(end);
        return { path: seed.path, text, data: seed.data && readData(text, seed.data.format) };
      });
      return {
        seed,
        key,
        names: [key],
        instance,
        describe: (path) => `with ${excerpt(value)} at ${printPath(path)}`,
      };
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
  const promise = ({ names }: Variation): number => Number(names.some((name) => near.has(name)));
  const variations = [
    ...revalued(seeds, texts, wordsEdited(texts, 0)).slice(0, MOST_PROBES),
    ...reshaped(seeds)
      .sort((a, b) => promise(b) - promise(a))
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
