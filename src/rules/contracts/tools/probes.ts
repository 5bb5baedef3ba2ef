import { excerpt } from '../../../support/text.js';
import { introduced } from '../../../support/match.js';
import { printPath } from '../../../data/data-path.js';
import { readData } from '../../../data/read.js';
import type { Instance, PlacedProblem, Spec } from '../spec.js';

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

/**
 * aontu and CUE specs are not compared as JSON Schemas are. Instead, each field of some known instances is set to
 * such values. One that the old spec refuses and the new one admits proves a loosening; finding none proves nothing.
 */
export function* probe(
  old: Spec,
  fresh: Spec,
  texts: readonly [string, string],
  seeds: readonly Instance[],
): Iterable<AdmittedInstance> {
  const fields = seeds.flatMap((seed) => {
    const matches = [...seed.text.matchAll(FIELD)].filter(([, key]) => key !== 'refuse');
    return [...new Map(matches.map((match) => [match[1], { seed, match }])).values()];
  });
  const [oldLines, newLines] = [texts[0].split('\n'), texts[1].split('\n')];
  const edited = [...introduced(oldLines, newLines, String), ...introduced(newLines, oldLines, String)];
  const mentioned = new Set(edited.flatMap((line) => line.match(/[\w-]+/g) ?? []));
  const isNumber = (text: string = ''): boolean => /^-?\d/.test(text);
  // First the fields on the lines that changed, and values of the type that the field has.
  const promise = ({ match, value }: { match: RegExpExecArray; value: string }): number =>
    Number(mentioned.has(match[1] ?? '')) + 2 * Number(isNumber(match[2]) === isNumber(value));
  const trials = valuesToTry(...texts)
    .slice(0, MOST_PROBES)
    .flatMap((value) => fields.map((field) => ({ ...field, value })))
    .sort((a, b) => promise(b) - promise(a));
  const breached = new Set<string>();
  for (const { seed, match, value } of trials.slice(0, MOST_PROBES)) {
    const [whole, key = '', written = ''] = match;
    if (breached.has(key)) continue;
    const end = match.index + whole.length;
    const text = seed.text.slice(0, end - written.length) + value + seed.text.slice(end);
    const data = seed.data && readData(text, seed.data.format);
    const instance = { path: seed.path, text, data };
    const problem = data?.fault ? undefined : old.check(instance).find(({ path }) => path.at(-1) === key);
    if (!problem || fresh.check(instance).length > 0) continue;
    breached.add(key);
    const description = `${seed.path} with ${excerpt(value)} at ${printPath(problem.path)}`;
    yield { description, instance: data ? data.documents[0]?.value : text, problem };
  }
}
