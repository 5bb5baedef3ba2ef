import { gateCache } from '../../../support/cache.js';
import { remember } from '../../../support/memo.js';

interface PathConditions {
  readonly path?: string;
  readonly pathNot?: string;
}

const compiled = gateCache<RegExp>(() => 1000);

function regExpOf(pattern: string): RegExp {
  return remember(compiled(), pattern, () => new RegExp(pattern));
}

/** Whether a pattern occurs in a path, once `$1` and the like stand for the groups, as plain text. */
export function finds(pattern: string, path: string, groups: readonly string[] = []): boolean {
  const filled = pattern.replace(
    /\$(\d)/g,
    (written, digit: string) => groups[Number(digit)]?.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&') ?? written,
  );
  return regExpOf(filled).test(path);
}

export function meetsPaths(
  { path, pathNot }: PathConditions,
  file: string,
  groups?: readonly string[],
): boolean {
  return (!path || finds(path, file, groups)) && !(pathNot && finds(pathNot, file, groups));
}

/** What a rule's `from.path` captures. dependency-cruiser does not number a group that took no part. */
export function groupsOf({ path }: PathConditions, file: string): string[] {
  const match = path ? regExpOf(path).exec(file) : null;
  return match && match.length > 1 ? match.filter((group) => group !== undefined) : [];
}
