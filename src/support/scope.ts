import { matchesGlobs } from './globs.js';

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
