import { groupBy } from '../../support/collections.js';
import { match, type Matching } from '../../support/match.js';
import { perObject } from '../../support/memo.js';
import { functionsOf, type Measured } from '../../syntax/complexity/functions.js';
import { numbering } from '../../syntax/complexity/names.js';
import type { RuleContext } from '../context.js';
import { ALIKE, functionShapeOf, functionTextOf, samePhrases } from './likeness.js';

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
  const oldNamesakes = groupBy(olds, ({ stem }) => stem);
  const pairs = new Map(
    [...groupBy(news, ({ stem }) => stem)]
      .flatMap(([stem, namesakes]) => pairNamesakes(oldNamesakes.get(stem) ?? [], namesakes))
      .map(([old, next]) => [next, old]),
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

function pairNamesakes(olds: readonly Measured[], news: readonly Measured[]): Matching<Measured>['pairs'] {
  const rounds = olds.length * news.length > 1 ? [functionTextOf, samePhrases, ALIKE, functionShapeOf] : [];
  const { pairs, lost, gained } = match(olds, news, ...rounds);
  const byComplexity = (a: Measured, b: Measured): number => b.complexity - a.complexity;
  return [...pairs, ...match(lost.toSorted(byComplexity), gained.toSorted(byComplexity), () => 'any').pairs];
}
