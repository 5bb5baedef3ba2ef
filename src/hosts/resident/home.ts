import {
  accessSync,
  chmodSync,
  constants,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
} from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

/** Where a resident process can be reached. It lies in the checkout's folder, named for the build. */
export interface ResidentAddress {
  readonly pid: number;
  /** Relative to the checkout's folder, so that a long home directory cannot overflow a socket's address. */
  readonly address: string;
}

/** FNV-1a. Loading `node:crypto` would cost a hook more than the rest of its work. */
export function shortName(...parts: readonly (string | number)[]): string {
  let hash = 0xcbf29ce484222325n;
  for (const byte of Buffer.from(parts.join('\0')))
    hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return hash.toString(16).padStart(16, '0');
}

function claim(folder: string): string {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const found = lstatSync(folder);
  const user = process.getuid?.();
  if (!found.isDirectory() || (user !== undefined && found.uid !== user))
    throw new Error(`${folder} is not a folder that belongs to this user.`);
  if (user !== undefined && (found.mode & 0o077) !== 0) chmodSync(folder, 0o700);
  accessSync(folder, constants.W_OK);
  return folder;
}

let home: string | undefined;

/** The folder for all that hooks keep between events. Only its user can enter it. */
export function stateHome(): string {
  try {
    home ??= claim(join(process.env.XDG_STATE_HOME || join(homedir(), '.local', 'state'), 'prewrite'));
  } catch {
    // Containers often run as a user with no home.
    home = claim(join(tmpdir(), `prewrite-${process.getuid?.() ?? 'user'}`));
  }
  return home;
}

/** The folder for one checkout. */
export function checkoutFolder(root: string): string {
  const folder = join(stateHome(), 'checkouts', shortName(resolve(root)));
  mkdirSync(folder, { recursive: true });
  return folder;
}

/** Changes with an upgrade, a reinstall or a rebuild, so that a hook never talks to other code than its own. */
export function addressFileName(): string {
  const manifest = new URL('../../../package.json', import.meta.url);
  const { version } = JSON.parse(readFileSync(manifest, 'utf8')) as { version: string };
  const built = statSync(new URL('../../bin.js', import.meta.url)).ctimeMs;
  return `${shortName(version, manifest.href, built, process.version)}.card`;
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

/** How long state is kept once nothing uses it. */
export const KEPT_FOR = 30 * 24 * 60 * 60 * 1000;

/** Removes what is left of the checkouts and sessions that have long been still. */
export function tidyHome(): void {
  for (const folder of ['checkouts', 'sessions'].map((name) => join(stateHome(), name))) {
    for (const path of existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : []) {
      const used = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
      if (Date.now() - used > KEPT_FOR) rmSync(path, { recursive: true, force: true });
    }
  }
}

/** A number of seconds from the environment, in milliseconds. */
export function durationFrom(variable: string, seconds: number): number {
  const chosen = Number(process.env[variable]);
  return Math.min((chosen > 0 ? chosen : seconds) * 1000, 2 ** 31 - 1);
}
