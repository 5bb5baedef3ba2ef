import { matchesScope } from '../support/globs.js';
import { isInstalledPath } from '../files/paths.js';
import type { Tree } from '../files/tree.js';
import { attributeOf } from './attributes.js';
import type { Policy } from './schema.js';

const LOCKFILE =
  /(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|yarn\.lock|bun\.lockb?|deno\.lock)$/;

/** Whether a program wrote the file, so that authoring rules and size limits leave it alone. */
export function isGenerated(path: string, policy: Policy, base: Tree): boolean {
  if (LOCKFILE.test(path) || isInstalledPath(path) || matchesScope(path, policy.generated ?? [])) return true;
  const marked = attributeOf(base, path, 'linguist-generated');
  return marked === true || marked === 'true';
}
