import type picomatch from 'picomatch';
import { gateCache } from './cache.js';
import { lazyLibrary } from './lazy.js';
import { remember } from './memo.js';

type Matcher = (path: string) => boolean;

const loadPicomatch = lazyLibrary<typeof picomatch>('picomatch');
const matchers = gateCache<Matcher>(() => 2000);

function matchesGlob(path: string, glob: string): boolean {
  if (path === glob) return true;
  // A disk may spell "é" as one character or as two.
  return remember(matchers(), glob, () => loadPicomatch()(glob.normalize(), { dot: true }))(path.normalize());
}

/** Whether a path matches one of the globs and none of those that start with `!`. */
export function matchesGlobs(path: string, globs: readonly string[]): boolean {
  return (
    globs.some((glob) => !glob.startsWith('!') && matchesGlob(path, glob)) &&
    !globs.some((glob) => glob.startsWith('!') && matchesGlob(path, glob.slice(1)))
  );
}

/** Like `matchesGlobs`, for globs as people type them in a document: a folder stands for all that is in it. */
export function matchesScope(path: string, scope: readonly string[]): boolean {
  return matchesGlobs(path, scopeGlobs(scope));
}

export function scopeGlobs(scope: readonly string[]): string[] {
  return scope.flatMap((written) => {
    const glob = written.replace(/^(!?)\.?\//, '$1').replace(/\/$/, '');
    if (glob === '' || glob === '.') return ['**'];
    return glob.endsWith('*') ? [glob] : [glob, `${glob}/**`];
  });
}
