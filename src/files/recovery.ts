import { statOf } from './file-stats.js';
import type { Repository } from './git.js';
import { hasJournal, type JournalStep, settle } from './journal.js';
import { headFiles } from './upstream.js';
import { WRITE_DIRECTORY } from './write-names.js';

/** Undoes a write that a kill cut short, unless work has been built on it since. The caller holds the write lock. */
export function recover(root: string, repository: Repository | undefined): void {
  if (!hasJournal(root)) return;
  // A journal that came with a commit would let that commit swap files before it is judged.
  if (repository?.ask(['ls-files', '--error-unmatch', WRITE_DIRECTORY]) !== undefined)
    throw new Error(
      `Git tracks ${WRITE_DIRECTORY}, which only prewrite may write. Remove it from the repository.`,
    );
  settle(
    root,
    ({ made, isWhole, since }) => isWhole || (repository !== undefined && isInGit(repository, made, since)),
  );
}

/** Whether any of the steps has been staged or committed. */
function isInGit(repository: Repository, steps: readonly JournalStep[], since: number): boolean {
  const isNewer = (file: string): boolean => (statOf(file)?.mtimeMs ?? 0) >= since;
  if (!isNewer(repository.ownFile('index'))) return false;
  const listed = (...options: string[]): Set<string> =>
    new Set(repository.fields(['ls-files', '-z', ...options]));
  const [tracked, modified] = [listed(), listed('--modified')];
  const hasCommitted = headFiles(repository).some(isNewer);
  return steps.some(({ path, staged }) =>
    staged ? tracked.has(path) && !modified.has(path) : hasCommitted && !tracked.has(path),
  );
}
