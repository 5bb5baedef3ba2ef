import { readlinkSync, realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { ArgumentError } from '../support/errors.js';
import { statOf } from './file-stats.js';
import { toTreePath } from './paths.js';

const MOST_LINKS = 40;

/** Where a write to the path would land. It follows a link that leads nowhere yet, as a write does. */
function landingPlace(absolute: string, links: number = 0): string | undefined {
  try {
    return realpathSync.native(absolute);
  } catch {
    const parent = dirname(absolute) === absolute ? undefined : landingPlace(dirname(absolute), links);
    if (parent === undefined || links > MOST_LINKS) return undefined;
    const path = join(parent, basename(absolute));
    return statOf(path)?.isSymbolicLink()
      ? landingPlace(resolve(parent, readlinkSync(path)), links + 1)
      : path;
  }
}

/**
 * The path in the tree that a written one, relative to the root or absolute, stands for: links are followed, and
 * letter case is the disk's. Undefined if that is outside the root, which must itself be a real path.
 */
export function locate(root: string, written: string): string | undefined {
  const slashed = written.replaceAll('\\', '/');
  if (slashed.includes('\0') || (!isAbsolute(slashed) && /^[a-z]:\//i.test(slashed))) return undefined;
  const real = landingPlace(resolve(root, slashed));
  return real === undefined ? undefined : toTreePath(relative(root, real));
}

/** A folder's real path, with forward slashes. */
export function realRoot(root: string): string {
  if (!statOf(`${root}/.`)?.isDirectory()) throw new ArgumentError(`The root '${root}' is not a folder.`);
  return realpathSync.native(root).replaceAll('\\', '/');
}
