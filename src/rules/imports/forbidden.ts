import { isInstalledPath, isOwn } from '../../files/paths.js';
import { layerOf } from '../../policy/layers.js';
import type { Codebase } from '../../project/codebase.js';
import { destinationsOf, type Link, linksOf, writtenPathOf } from '../../project/links.js';
import { packageNameOf, typedPackageOf } from '../../project/workspaces.js';
import { matchesGlobs, scopeGlobs } from '../../support/globs.js';
import { introduced } from '../../support/match.js';
import { isReference, walk } from '../../syntax/nodes.js';
import { aliasesImportedBy } from '../../syntax/outline.js';
import type { ForbiddenImportDetails } from '../../verdict/details.js';
import type { FindingOf, Rule } from '../rule.js';
import { affectedFilesOf, type BadImport, newBadImports, pathsOf } from './affected-files.js';
import { skipComputedImports } from './unfollowed.js';
import { type ForbiddenFacts, MESSAGES } from './messages.js';

interface Breach extends BadImport {
  readonly entry: string;
}

function withoutScheme(name: string): string {
  return name.replace(/^(!?)(node:|npm:|\.\/)/, '$1');
}

/** The package that an installed file belongs to. Types from DefinitelyTyped belong to what they describe. */
function installedPackageOf(path: string): string {
  return typedPackageOf(packageNameOf(path.split('node_modules/').at(-1) ?? ''));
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

function findingFor(
  { link, target, entry }: Breach,
  circumstances: Pick<ForbiddenFacts, 'authority' | 'layer' | 'circumstance'>,
): FindingOf<ForbiddenImportDetails> {
  const { specifier, resolved } = link;
  const destination = isOwn(resolved) ? resolved : target;
  const leadsTo = target === withoutScheme(specifier) ? undefined : destination;
  return {
    path: link.importer,
    ...link.position(),
    message: MESSAGES.forbidden({ specifier, leadsTo, entry, ...circumstances }),
    form: target,
    specifier,
    resolved,
    forbidden: entry,
  };
}

export const forbiddenImportRule: Rule<FindingOf<ForbiddenImportDetails>> = {
  name: 'forbidden-import',
  gate: 'BOUNDARY_VIOLATED',
  *check(context) {
    const { imports: { forbidden: everywhere = [] } = {}, layers = {} } = context.policy;
    if (everywhere.length === 0 && Object.values(layers).every(({ forbidden }) => !forbidden)) return;
    const inLayerOf = (path: string): readonly string[] =>
      layers[layerOf(path, layers) ?? '']?.forbidden ?? [];
    for (const affected of affectedFilesOf(context)) {
      if (everywhere.length === 0 && inLayerOf(affected.path).length === 0) continue;
      skipComputedImports(context, 'forbidden-import', affected);
      const breaches = newBadImports(
        context,
        affected,
        (link, side) =>
          breachOf(link, context[side], everywhere) ??
          breachOf(link, context[side], inLayerOf(link.importer)),
      );
      for (const breach of breaches) {
        yield findingFor(breach, {
          authority: context.authority,
          layer: everywhere.includes(breach.entry) ? undefined : layerOf(affected.path, layers),
          circumstance: affected.isEdited ? undefined : 'retargeted',
        });
      }
    }
  },
};

/** A file's breaches, each once for itself and once more for each use of a name that it imports. */
function usesOfForbidden(codebase: Codebase, path: string, entries: readonly string[]): Breach[] {
  return linksOf(codebase, path).flatMap((link) => {
    const breach = breachOf(link, codebase, entries);
    if (!breach || typeof link.site === 'string') return breach ?? [];
    const { node } = link.site;
    const names = new Set(aliasesImportedBy(node).map(([local]) => local));
    const uses = [breach];
    walk(node.getSourceFile(), (below) => {
      if (isReference(below) && names.has(below.text)) uses.push(breach);
      return below !== node;
    });
    return uses;
  });
}

/** Stricter than the policy's rule: a mutation may not lean further on an import that its file already has. */
export const forbiddenImportInvariant: Rule<FindingOf<ForbiddenImportDetails>> = {
  name: 'forbidden-import',
  gate: 'BOUNDARY_VIOLATED',
  *check(context) {
    const { oldOf, newOf } = pathsOf(context.change);
    for (const { path: promised, forbiddenImports: entries = [] } of context.intent.invariants ?? []) {
      if (entries.length === 0) continue;
      const path = newOf(promised);
      skipComputedImports(context, 'forbidden-import', { path, oldPath: oldOf(path), isEdited: true });
      const before = usesOfForbidden(context.before, oldOf(path), entries);
      const added = introduced(before, usesOfForbidden(context.after, path, entries), ({ target }) =>
        newOf(target),
      );
      for (const breach of new Map(added.map((found) => [found.target, found])).values()) {
        const hadImport = before.some(({ target }) => target === breach.target);
        yield findingFor(breach, { authority: 'mutation', circumstance: hadImport ? 'new-use' : undefined });
      }
    }
  },
};
