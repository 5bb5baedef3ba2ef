import { ArgumentError } from '../support/errors.js';
import { toTreePath } from './paths.js';

/** A path that a caller gave, in the form that trees use. Throws if it is absolute or leaves the root. */
export function checkedPath(written: string): string {
  const path = toTreePath(written);
  if (path === undefined) throw new ArgumentError(`'${written}' is not a relative path below the root.`);
  return path;
}
