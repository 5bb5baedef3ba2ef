import { matchesGlobs } from '../support/globs.js';
import { isInstalledPath } from '../tree/paths.js';
import type { Tree } from '../tree/tree.js';
import type { Policy } from './schema.js';

const LOCKFILE =
  /(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|yarn\.lock|bun\.lockb?|deno\.lock)$/;

/** Whether a program wrote the file, so that authoring rules and size limits leave it alone. */
export function isGenerated(path: string, policy: Policy, _base: Tree): boolean {
  return LOCKFILE.test(path) || isInstalledPath(path) || matchesGlobs(path, policy.generated ?? []);
}
