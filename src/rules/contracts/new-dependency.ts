import { POLICY_PATHS } from '../../policy/load.js';
import type { Policy } from '../../policy/schema.js';
import { matchesGlobs } from '../../support/globs.js';
import { excerpt } from '../../support/text.js';
import type { Tree } from '../../files/tree.js';
import type { DependencyDetails } from '../../verdict/details/contracts.js';
import type { Rule } from '../rule.js';
import {
  type NewDependency,
  newDependencies,
  typedPackage,
} from '../../project/dependencies/new-dependencies.js';
import { identityOf } from '../../project/dependencies/origin.js';

/** Allowing a name allows the registry's package of that name, and no other code under it. */
function isAllowed({ kind, name, value, origin }: NewDependency, { dependencies }: Policy): boolean {
  const globs = dependencies?.allow?.map((glob) => (glob === '*' ? '**' : glob)) ?? [];
  const allows = (text: string | undefined): boolean => text !== undefined && matchesGlobs(text, globs);
  if (kind === 'script') return dependencies?.allowScripts?.includes(value) ?? false;
  if (origin.from === 'url' || origin.from === 'folder') return allows(origin.target) || allows(value);
  if (origin.from === 'alias') return allows(origin.target);
  return allows(name) || allows(typedPackage(name));
}

/** The commit that adopts prewrite passes, as there is no policy yet that could allow it. */
function isAdoption({ kind, name, replaces }: NewDependency, before: Tree): boolean {
  const isInstalled = (kind === 'dependency' || kind === 'catalog') && replaces === undefined;
  return name === 'prewrite' && isInstalled && !POLICY_PATHS.some((path) => before.isFile(path));
}

function describe({ kind, name, value, origin, replaces, dataPath }: NewDependency): string {
  const written = `'${excerpt(value)}'`;
  if (kind === 'script') {
    return `The ${replaces === undefined ? 'new' : 'changed'} '${name}' script runs on every install: ${written}.`;
  }
  if (kind === 'build') return `'${name}' is newly allowed to run its install scripts.`;
  if (kind === 'override') return `A new override forces '${name}' to ${written}.`;
  if (replaces !== undefined) return `'${name}' is redirected from '${excerpt(replaces)}' to ${written}.`;
  const source = 'target' in origin ? ` from ${written}` : '';
  return `'${name}'${source} is a new dependency in ${dataPath.slice(0, -1).join('.')}.`;
}

function remedy({ kind, name, origin, replaces }: NewDependency): string {
  if (kind === 'script') {
    return 'Move the command to a script that is run by name, or ask a person to list it under `dependencies.allowScripts`.';
  }
  const first =
    kind === 'override' || kind === 'build' || replaces !== undefined
      ? 'Undo this'
      : 'Use a package that the repository already has, or the standard library';
  const entry = excerpt('target' in origin ? origin.target : name);
  return `${first}, or ask a person to add '${entry}' to \`dependencies.allow\`.`;
}

export const newDependency: Rule<DependencyDetails> = {
  name: 'new-dependency',
  gate: 'BOUNDARY_VIOLATED',
  check: ({ change, authored, policy }) =>
    newDependencies(change)
      .filter((entry) => authored.some(({ path }) => path === entry.path) && !isAllowed(entry, policy))
      .filter((entry) => !isAdoption(entry, change.before))
      .map((entry) => ({
        path: entry.path,
        ...entry.position,
        error: describe(entry),
        hint: remedy(entry),
        form: `${entry.kind} ${identityOf(entry)}`,
        dependency: entry.name,
      })),
};
