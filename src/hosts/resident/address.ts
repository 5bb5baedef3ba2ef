import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { distFile, VERSION } from '../../support/installation.js';
import { shortName } from '../../support/user-state.js';

/** Where a resident process can be reached. It lies in the checkout's folder, named for the build. */
export interface ResidentAddress {
  readonly pid: number;
  /** Relative to the checkout's folder, so that a long home directory cannot overflow a socket's address. */
  readonly address: string;
}

/** Changes with an upgrade, a reinstall or a rebuild, so that a hook never talks to other code than its own. */
export function addressFileName(): string {
  const built = statSync(distFile('bin.js')).ctimeMs;
  return `${shortName(VERSION, distFile(''), built, process.version)}.card`;
}

export function readAddress(path: string): ResidentAddress | undefined {
  try {
    return JSON.parse(readFileSync(path, 'utf8')) as ResidentAddress;
  } catch {
    return undefined;
  }
}

/** A folder that exists while some hook is starting the resident process. */
export const STARTING = 'starting';

/** A file that the resident process keeps fresh while it has an event to answer. */
export function busyFileName(pid: number): string {
  return `${pid}.busy`;
}

/** How long one computation may keep the process from renewing that file, before it counts as hung. */
const LONGEST_SILENCE = 5 * 60 * 1000;

/** Whether the resident process of a checkout's folder has taken up an event, and has not hung since. */
export function isBusy(folder: string, pid: number): boolean {
  const renewed = statSync(join(folder, busyFileName(pid)), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return Date.now() - renewed < LONGEST_SILENCE;
}
