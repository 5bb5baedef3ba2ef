import { LRUCache } from 'lru-cache';
import type picomatch from 'picomatch';
import { lazyLibrary } from './lazy.js';
import { remember } from './memo.js';

type Matcher = (path: string) => boolean;

const loadPicomatch = lazyLibrary<typeof picomatch>('picomatch');
const matchers = new LRUCache<string, Matcher>({ max: 2000 });

function matchesGlob(path: string, glob: string): boolean {
  return (
    path === glob ||
    remember<string, Matcher>(matchers, glob, () => loadPicomatch()(glob, { dot: true }))(path)
  );
}

/** Whether a path matches one of the globs and none of those that start with `!`. */
export function matchesGlobs(path: string, globs: readonly string[]): boolean {
  return (
    globs.some((glob) => !glob.startsWith('!') && matchesGlob(path, glob)) &&
    !globs.some((glob) => glob.startsWith('!') && matchesGlob(path, glob.slice(1)))
  );
}
