import { posix } from 'node:path';
import { remember } from '../support/memo.js';

interface Versions {
  readonly path: string;
  readonly before: string | null;
  readonly after: string | null;
}

/** Git's threshold for a rename. */
const LEAST_SIMILARITY = 0.5;
/** A line in more deleted files than this says nothing about which of them moved, and would cost the square. */
const MOST_OWNERS = 20;

/** Leaves out the folders of relative imports, which a move rewrites. */
export function withoutFolders(text: string): string {
  return text.replace(/(?<=['"])\.\.?\/[^'"\n]*/g, (specifier) => posix.basename(specifier));
}

function distinctLines(text: string): Set<string> {
  const lines = withoutFolders(text)
    .split('\n')
    .map((line) => line.trim());
  return new Set(lines.filter((line) => /\w/.test(line)));
}

/** Pairs each new file with the deleted file that it continues, if any: new path to old path. */
export function findMoves(files: readonly Versions[]): Map<string, string> {
  const deleted = files.filter((file) => file.after === null);
  const added = files.filter((file) => file.before === null);
  const moves = new Map<string, string>();
  const taken = new Set<string>();
  if (deleted.length === 0 || added.length === 0) return moves;

  for (const { from, to } of candidatesOf(deleted, added).sort((a, b) => b.score - a.score)) {
    if (moves.has(to) || taken.has(from)) continue;
    moves.set(to, from);
    taken.add(from);
  }
  return moves;
}

function candidatesOf(
  deleted: readonly Versions[],
  added: readonly Versions[],
): { from: string; to: string; score: number }[] {
  const sizes = new Map<string, number>();
  const ownersOfLine = new Map<string, string[]>();
  const ownersOfText = new Map<string | null, string[]>();
  for (const { path, before } of deleted) {
    const lines = distinctLines(before ?? '');
    sizes.set(path, lines.size);
    remember(ownersOfText, before, () => []).push(path);
    for (const line of lines) remember(ownersOfLine, line, () => []).push(path);
  }

  return added.flatMap(({ path: to, after }) => {
    const twin = ownersOfText.get(after)?.shift();
    if (twin !== undefined) return [{ from: twin, to, score: Number.MAX_SAFE_INTEGER }];
    const lines = distinctLines(after ?? '');
    const shared = new Map<string, number>();
    for (const line of lines) {
      const owners = ownersOfLine.get(line) ?? [];
      if (owners.length <= MOST_OWNERS)
        for (const from of owners) shared.set(from, (shared.get(from) ?? 0) + 1);
    }
    return [...shared].flatMap(([from, count]) => {
      const similarity = count / Math.max(lines.size, sizes.get(from) ?? 0);
      const sameName = posix.basename(from) === posix.basename(to) ? 0.25 : 0;
      const score = similarity + sameName;
      return score >= LEAST_SIMILARITY ? [{ from, to, score }] : [];
    });
  });
}
