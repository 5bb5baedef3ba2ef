import { readFileSync, statSync } from 'node:fs';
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
