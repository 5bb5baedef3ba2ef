import { closeSync, fstatSync, mkdirSync, openSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { hasJournal } from './journal.js';
import { statOf } from './file-stats.js';
import { systemLock } from './system-lock.js';
import { WRITE_DIRECTORY } from './write-names.js';

const PATIENCE_MS = 120_000;
const RETRY_MS = 15;

/** Undefined if the last holder removed the folder just now. */
function openLockFile(directory: string): number | undefined {
  try {
    // A recursive call looks again at a folder that exists, and fails if it has gone by then.
    mkdirSync(directory);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
  }
  if (statOf(directory)?.isSymbolicLink()) throw new Error(`${WRITE_DIRECTORY} is a link. Remove it.`);
  try {
    if (!statOf(join(directory, '.gitignore')))
      writeFileSync(join(directory, '.gitignore'), '*\n', { flag: 'wx' });
    return openSync(join(directory, 'lock'), 'a');
  } catch (error) {
    if (['ENOENT', 'EEXIST'].includes((error as NodeJS.ErrnoException).code ?? '')) return undefined;
    removeFolder(directory, ['.gitignore']);
    throw error;
  }
}

function removeFolder(directory: string, files: readonly string[]): void {
  try {
    for (const name of files) rmSync(join(directory, name), { force: true });
    rmdirSync(directory);
  } catch {
    // The next writer is in it already, and will remove it.
  }
}

/** Runs an action as the project's only writer. The system drops the lock when its holder dies, so none is ever stale. */
export async function withWriteLock<Result>(root: string, action: () => Promise<Result>): Promise<Result> {
  const tryLock = systemLock();
  const directory = join(root, WRITE_DIRECTORY);
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(RETRY_MS)) {
    const descriptor = openLockFile(directory);
    if (descriptor === undefined) continue;
    let isHeld = false;
    try {
      // A lock on a file that its last holder has removed excludes nobody.
      isHeld = tryLock(descriptor) && fstatSync(descriptor).ino === statOf(join(directory, 'lock'))?.ino;
      if (isHeld) return await action();
    } finally {
      if (isHeld && !hasJournal(root)) removeFolder(directory, ['.gitignore', 'lock']);
      closeSync(descriptor);
    }
  }
  throw new Error(`Another process has been writing to this project for over ${PATIENCE_MS / 1000} seconds.`);
}
