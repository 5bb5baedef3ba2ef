import { posix } from 'node:path';
import type { Tree } from '../files/tree.js';
import { matchesScope } from '../support/globs.js';

/** For each label that a definition gives as its `write_scope`, the globs that it stands for. */
export type ScopeLabels = Readonly<Record<string, readonly string[]>>;

interface WriteScope {
  readonly globs: string[];
  /** Labels such as `backend_files_only` that nothing ties to paths. */
  readonly unmapped: readonly string[];
}

const UNBOUNDED =
  /^(\*|\.|\/|all|any|everything|all[_ -](files|memory|secrets)|(entire|full|whole)[_ -]repo|(full|private)[_ -]memory|unrestricted)$/i;
const NOTHING = /^(none|nothing|read[_ -]?only|no[_ -]writes?)$/i;
const UNHEARD_OF_PATH = 'qx1/qx2/qx3.qx4';
const LABEL = /^[^/.*]*[_ -][^/.*]*$/;

/** Whether a scope has no bound: a word for everything, a glob that takes any file, or a path out of the project. */
export function isUnbounded(scope: string): boolean {
  if (scope.startsWith('!')) return false;
  const glob = posix.normalize(scope);
  return UNBOUNDED.test(glob) || /^(~|\.\.)(\/|$)/.test(glob) || matchesScope(UNHEARD_OF_PATH, [glob]);
}

export function writeScopeOf(written: readonly string[], labels: ScopeLabels, tree: Tree): WriteScope {
  const globs: string[] = [];
  const unmapped: string[] = [];
  for (const scope of written) {
    if (Object.hasOwn(labels, scope)) globs.push(...(labels[scope] ?? []));
    else if (UNBOUNDED.test(scope)) globs.push('**');
    else if (NOTHING.test(scope)) continue;
    else if (LABEL.test(scope) && !tree.isDirectory(scope) && !tree.isFile(scope)) unmapped.push(scope);
    else globs.push(scope);
  }
  return { globs, unmapped };
}
