/** Makes a plain name cover what is below it: `src/domain` its files, and `lodash` its subpaths. */
export function withFolders(globs: readonly string[]): string[] {
  return globs.flatMap((glob) => (glob.includes('*') ? [glob] : [glob, `${glob.replace(/\/$/, '')}/**`]));
}
