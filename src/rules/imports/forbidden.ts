import type { Codebase } from '../../compiler/codebase.js';
import { packageNameOf } from '../../compiler/workspaces.js';
import { matchesGlobs } from '../../support/globs.js';
import { scopeGlobs } from '../../support/scope.js';
import { isInstalledPath } from '../../tree/paths.js';
import type { ForbiddenImportDetails } from '../../verdict/details/boundary.js';
import type { RuleContext } from '../context.js';
import type { FindingOf, Rule } from '../rule.js';
import { skipComputedImports } from './computed.js';
import { destinationsOf, type Link, writtenPathOf } from './links.js';
import { newOffences, type Offence, retargetingNote, type Revision, revisionsOf } from './revisions.js';

interface Breach extends Offence {
  readonly entry: string;
}

function withoutScheme(name: string): string {
  return name.replace(/^(!?)(node:|npm:|\.\/)/, '$1');
}

/** The package that an installed file belongs to. Types from DefinitelyTyped belong to what they describe. */
function installedPackageOf(path: string): string {
  const name = packageNameOf(path.split('node_modules/').at(-1) ?? '');
  return name.replace(/^@types\/(.+)__/, '@$1/').replace(/^@types\//, '');
}

/** The names by which a link reaches a package: as written, and behind an alias or a path. */
function packageNamesOf(link: Link, { resolver }: Codebase): string[] {
  const { importer, specifier, site } = link;
  const written = writtenPathOf(link);
  const path = link.resolved ?? written ?? '';
  return [
    written === undefined ? specifier.replace(/\?.*/, '') : undefined,
    typeof site === 'string' ? undefined : resolver.packageBehind(importer, specifier, site.kind),
    isInstalledPath(path) ? installedPackageOf(path) : undefined,
  ].flatMap((name) => (name === undefined ? [] : [withoutScheme(name)]));
}

function breachOf(link: Link, codebase: Codebase, entries: readonly string[]): Breach | undefined {
  const names = packageNamesOf(link, codebase);
  const files = destinationsOf(link);
  const exceptions = scopeGlobs(
    entries.filter((entry) => entry.startsWith('!')).map((entry) => withoutScheme(entry).slice(1)),
  );
  if ([...names, ...files].some((name) => matchesGlobs(name, exceptions))) return undefined;
  for (const entry of entries.filter((written) => !written.startsWith('!'))) {
    const glob = withoutScheme(entry);
    const name = names.find((candidate) => matchesGlobs(candidate, [glob, `${glob}/**`]));
    // A lone word is a package, even if a folder has that name. Files under one glob may import each other.
    const globs = /[/*.]/.test(entry) ? scopeGlobs([glob]) : [];
    const file = matchesGlobs(link.importer, globs)
      ? undefined
      : files.find((path) => matchesGlobs(path, globs));
    const target = file ?? name;
    if (target !== undefined) return { link, target, entry };
  }
  return undefined;
}

function findingsIn(
  context: RuleContext,
  revision: Revision,
  entries: readonly string[],
  authority: string,
): FindingOf<ForbiddenImportDetails>[] {
  skipComputedImports(context, 'forbidden-import', revision);
  return newOffences(context, revision, (link, side) => breachOf(link, context[side], entries)).map(
    ({ link, target, entry }) => {
      const { specifier, resolved } = link;
      const reached =
        target === withoutScheme(specifier)
          ? ''
          : `, which leads to ${resolved && !isInstalledPath(resolved) ? resolved : target},`;
      return {
        path: revision.path,
        ...link.position(),
        error: `The import of '${specifier}'${reached} is forbidden: ${authority} lists '${entry}'.${retargetingNote(revision)}`,
        hint: 'Remove the import, and use what the code around it already uses for this job. Another spelling of it is refused too.',
        form: target,
        specifier,
        resolved,
        forbidden: entry,
      };
    },
  );
}

export const forbiddenImportRule: Rule<ForbiddenImportDetails> = {
  name: 'forbidden-import',
  gate: 'BOUNDARY_VIOLATED',
  check(context) {
    const entries = context.policy.imports?.forbidden ?? [];
    if (entries.length === 0) return [];
    return revisionsOf(context).flatMap((revision) => findingsIn(context, revision, entries, 'the policy'));
  },
};

export const forbiddenImportInvariant: Rule<ForbiddenImportDetails> = {
  name: 'forbidden-import',
  gate: 'BOUNDARY_VIOLATED',
  check: (context) =>
    (context.intent.invariants ?? []).flatMap(({ path, forbiddenImports = [] }) => {
      // A promise holds for a generated file too, so this does not go by the authored ones.
      const file = context.change.files.find(
        (changed) => changed.after !== null && [changed.path, changed.movedFrom].includes(path),
      );
      if (!file || forbiddenImports.length === 0) return [];
      const revision = { path: file.path, oldPath: file.movedFrom ?? file.path, isEdited: true };
      return findingsIn(context, revision, forbiddenImports, "the mutation's forbidden_imports");
    }),
};
