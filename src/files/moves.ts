import { posix } from 'node:path';
import { match, sharedFeatures } from '../support/match.js';
import { perObject } from '../support/memo.js';

interface Versions {
  readonly path: string;
  readonly before: string | null;
  readonly after: string | null;
}

/** Leaves out the folders of relative imports, which a move rewrites. */
export function withoutFolders(text: string): string {
  return text.replace(/(?<=['"])\.\.?\/[^'"\n]*/g, (specifier) => posix.basename(specifier));
}

const distinctLines = perObject(({ before, after }: Versions): ReadonlySet<string> => {
  const lines = withoutFolders(before ?? after ?? '').split('\n');
  return new Set(lines.map((line) => line.trim()).filter((line) => /\w/.test(line)));
});

const SAME_NAME_BONUS = 0.25;

/** Pairs each new file with the deleted file that it continues, if any: new path to old path. */
export function findMoves(files: readonly Versions[]): Map<string, string> {
  const { pairs } = match<Versions>(
    files.filter(({ after }) => after === null),
    files.filter(({ before }) => before === null),
    ({ before, after }) => before ?? after,
    sharedFeatures(distinctLines, (old, next) =>
      posix.basename(old.path) === posix.basename(next.path) ? SAME_NAME_BONUS : 0,
    ),
  );
  return new Map(pairs.map(([old, next]) => [next.path, old.path]));
}
