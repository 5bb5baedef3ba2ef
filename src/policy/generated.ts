import { matchesGlobs, matchesScope } from '../support/globs.js';
import { isInstalledPath } from '../files/paths.js';
import type { Tree } from '../files/tree.js';
import { attributeOf, isSet } from './attributes.js';
import type { Policy } from './schema.js';

const LOCKFILE =
  /(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|yarn\.lock|bun\.lockb?|deno\.lock)$/;

export const GENERATED_ATTRIBUTE = 'linguist-generated';

export const USUALLY_GENERATED: readonly string[] = [
  '**/__generated__/**',
  '**/generated/**',
  '**/*.gen.*',
  '**/*.generated.*',
  '**/*.min.js',
];
const GENERATED_MARK = /^\s*(\/\/|\/?\*).*(@generated\b|[Gg]enerated\b.*DO NOT EDIT)/m;
const HEADER_LENGTH = 400;

/** Whether a file's name or header says that a program wrote it. */
export function looksGenerated(path: string, text: string): boolean {
  return matchesGlobs(path, USUALLY_GENERATED) || GENERATED_MARK.test(text.slice(0, HEADER_LENGTH));
}

/** Whether a program wrote the file, so that authoring rules and size limits leave it alone. */
export function isGenerated(path: string, policy: Policy, base: Tree): boolean {
  if (LOCKFILE.test(path) || isInstalledPath(path) || matchesScope(path, policy.generated ?? [])) return true;
  return isSet(attributeOf(base, path, GENERATED_ATTRIBUTE));
}
