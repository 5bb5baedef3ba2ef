import { perObject, remember } from '../../support/memo.js';
import type { RuleContext } from '../context.js';
import { functionsOf, type Measured } from '../../syntax/complexity/functions.js';
import { pairByKey, pairByLikeness, type Pairs, functionShapeOf, functionTextOf } from './likeness.js';
import { numbering } from '../../syntax/complexity/names.js';

/** One function under one name, on either side of a change or on both. */
export interface FunctionVersions {
  readonly path: string;
  /** Differs from `path` in a moved file. */
  readonly oldPath: string;
  readonly name: string;
  readonly before: Measured | undefined;
  readonly after: Measured | undefined;
}

const pairsBetween = perObject((olds: readonly Measured[]) =>
  perObject((news: readonly Measured[]) => pairedByName(olds, news)),
);

/** The functions of every changed file. */
export const versionsIn: (context: RuleContext) => readonly FunctionVersions[] = perObject(
  (context: RuleContext) => {
    const { sources, policy } = context;
    const oldFiles = new Map(sources.map(({ path, before }) => [path, before]));
    const moved = new Set(sources.map(({ movedFrom }) => movedFrom));
    return sources
      .filter(({ path }) => !moved.has(path))
      .flatMap(({ path, movedFrom: oldPath = path, after }) => {
        // Both sides are counted in one way, or a move between overrides would look like an edit.
        const olds = functionsOf(oldFiles.get(oldPath), path, policy);
        return pairsBetween(olds)(functionsOf(after, path, policy)).map((found) => ({
          path,
          oldPath,
          ...found,
        }));
      });
  },
);

export function isTouched({ before, after }: FunctionVersions): boolean {
  return !before || !after || functionTextOf(before) !== functionTextOf(after);
}

function pairedByName(
  olds: readonly Measured[],
  news: readonly Measured[],
): Omit<FunctionVersions, 'path' | 'oldPath'>[] {
  const namesakes = new Map<string, { olds: Measured[]; news: Measured[] }>();
  const groupOf = ({ stem }: Measured): { olds: Measured[]; news: Measured[] } =>
    remember(namesakes, stem, () => ({ olds: [], news: [] }));
  for (const old of olds) groupOf(old).olds.push(old);
  for (const next of news) groupOf(next).news.push(next);
  const pairs = new Map(
    [...namesakes.values()].flatMap((group) => [...pairNamesakes(group.olds, group.news)]),
  );

  // A function keeps its number when a namesake is put in front of it.
  const number = numbering(olds.map(({ name }) => name));
  const kept = new Set(pairs.values());
  return [
    ...news.map((after) => {
      const before = pairs.get(after);
      return { name: before?.name ?? number(after.stem), before, after };
    }),
    ...olds
      .filter((old) => !kept.has(old))
      .map((before) => ({ name: before.name, before, after: undefined })),
  ];
}

function pairNamesakes(olds: readonly Measured[], news: readonly Measured[]): Pairs {
  const [old] = olds;
  const [next] = news;
  if (!old || !next) return new Map();
  if (olds.length === 1 && news.length === 1) return new Map([[next, old]]);
  const pairs: Pairs = new Map();
  pairByKey(pairs, olds, news, functionTextOf);
  pairByLikeness(pairs, olds, news);
  pairByKey(pairs, olds, news, functionShapeOf);
  const byComplexity = (a: Measured, b: Measured): number => b.complexity - a.complexity;
  pairByKey(pairs, olds.toSorted(byComplexity), news.toSorted(byComplexity), () => 'any');
  return pairs;
}
