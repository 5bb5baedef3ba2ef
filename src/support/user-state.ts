import {
  accessSync,
  chmodSync,
  constants,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  rmSync,
  statSync,
} from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { remember } from './memo.js';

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

const homes = new Map<string, string>();

/** The folder for all that prewrite keeps outside a project. Only its user can enter it. */
export function stateHome(): string {
  const usual = join(process.env.XDG_STATE_HOME || join(homedir(), '.local', 'state'), 'prewrite');
  return remember(homes, usual, () => {
    try {
      return claim(usual);
    } catch {
      // Containers often run as a user with no home.
      return claim(join(tmpdir(), `prewrite-${process.getuid?.() ?? 'user'}`));
    }
  });
}

/** The folder for one checkout. */
export function checkoutFolder(root: string): string {
  const folder = join(stateHome(), 'checkouts', shortName(resolve(root)));
  mkdirSync(folder, { recursive: true });
  return folder;
}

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
