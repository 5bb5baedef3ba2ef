import type { Tree } from '../../files/tree.js';
import { hasPolicy } from '../../policy/load.js';
import type { Policy } from '../../policy/schema.js';
import { newDependencies, type NewDependency } from '../../project/dependencies/new-dependencies.js';
import { identityOf } from '../../project/dependencies/origin.js';
import { typedPackageOf } from '../../project/workspaces.js';
import { matchesGlobs } from '../../support/globs.js';
import type { DependencyDetails } from '../../verdict/details.js';
import type { FindingOf, Rule } from '../rule.js';
import { MESSAGES } from './messages.js';

/** Allowing a name allows the registry's package of that name, and no other code under it. */
function isAllowed({ kind, name, value, origin }: NewDependency, { dependencies }: Policy): boolean {
  const globs = dependencies?.allow?.map((glob) => (glob === '*' ? '**' : glob)) ?? [];
  const allows = (text: string | undefined): boolean => text !== undefined && matchesGlobs(text, globs);
  if (kind === 'script') return dependencies?.allowScripts?.includes(value) ?? false;
  if (origin.from === 'url' || origin.from === 'folder') return allows(origin.target) || allows(value);
  if (origin.from === 'alias') return allows(origin.target);
  return allows(name) || allows(typedPackageOf(name));
}

/** The commit that adopts prewrite passes, as there is no policy yet that could allow it. */
function isAdoption({ kind, name, replaces }: NewDependency, before: Tree): boolean {
  const isInstalled = (kind === 'dependency' || kind === 'catalog') && replaces === undefined;
  return name === 'prewrite' && isInstalled && !hasPolicy(before);
}

/** A registry's tool, its git hooks or a pinned version ships no new package. It stops work only where the team keeps a list. */
function isRoutine({ kind, origin, isForDevelopment }: NewDependency, { dependencies }: Policy): boolean {
  if (kind === 'script') return isForDevelopment && !dependencies?.allow && !dependencies?.allowScripts;
  if (dependencies?.allow || 'target' in origin) return false;
  return kind === 'override' || ((kind === 'dependency' || kind === 'catalog') && isForDevelopment);
}

export const newDependency: Rule<FindingOf<DependencyDetails>> = {
  name: 'new-dependency',
  gate: 'BOUNDARY_VIOLATED',
  needsPerson: true,
  check: ({ change, authored, policy }) =>
    newDependencies(change)
      .filter((entry) => authored.some(({ path }) => path === entry.path) && !isAllowed(entry, policy))
      .filter((entry) => !isAdoption(entry, change.before))
      .map((entry) => ({
        path: entry.path,
        ...entry.position,
        message: MESSAGES.newDependency(entry),
        ...(isRoutine(entry, policy) && { severity: 'warn' }),
        form: `${entry.kind} ${identityOf(entry)}`,
        dependency: entry.name,
      })),
};
