import type { Codebase } from '../../project/codebase.js';
import { publishedEntries } from '../../project/entry-points.js';
import type { Resolver } from '../../project/resolver.js';
import { leavesOf } from '../../project/subpaths.js';
import { declaredRanges, dependenciesOf, type WorkspacePackage } from '../../project/workspaces.js';
import { distinctBy } from '../../support/collections.js';
import { remember } from '../../support/memo.js';
import { objectIn, textIn, textsIn } from '../../support/record.js';
import { runsAtLoad } from '../../syntax/elision.js';
import type { ChainDetails } from '../../verdict/details.js';
import type { FindingOf, Rule } from '../rule.js';
import { newChains, type Restriction, stepsOf } from './chains.js';
import { MESSAGES } from './messages.js';
import { mustResolve, packageAskedFor, scopesOf } from './specifiers.js';
import { usersOfDroppedPackages } from './undeclared.js';

const BUNDLER =
  /\b(tsup|tsdown|rollup|rolldown|esbuild|[uo]n?build|webpack|rspack|rslib|ncc|bunchee|pkgroll|microbundle|parcel|tsdx|(vite|bun|nuxt-module-build) build)\b/;

/** The files that consumers load as they were written, and the packages that hold them. */
interface Shipped {
  readonly entries: ReadonlySet<string>;
  readonly manifests: ReadonlySet<string>;
}

const shippedByResolver = new WeakMap<Resolver, Shipped>();

/** A bundler puts devDependencies into its output. */
function mayBeBundled(codebase: Codebase, { manifestPath }: WorkspacePackage): boolean {
  return scopesOf(codebase, manifestPath).some(({ manifest }) =>
    BUNDLER.test([...textsIn(manifest.scripts), ...dependenciesOf(manifest)].join('\n')),
  );
}

function shippedBy(codebase: Codebase): Shipped {
  const { resolver } = codebase;
  return remember(shippedByResolver, resolver, () => {
    const owners = resolver
      .packages()
      .filter((owner) => String(owner.manifest.private) !== 'true' && !mayBeBundled(codebase, owner));
    const manifests = new Set(owners.map(({ manifestPath }) => manifestPath));
    const published = owners.length > 0 ? publishedEntries(codebase) : [];
    const commands = owners.flatMap((owner) =>
      leavesOf(owner.manifest.bin).flatMap(
        (command) => resolver.buildOutput.sourceOf(owner, command, '.') ?? [],
      ),
    );
    const entries = published.flatMap(({ manifest, sources }) => (manifests.has(manifest) ? sources : []));
    return { entries: new Set([...entries, ...commands]), manifests };
  });
}

const DEVELOPMENT_ONLY: Restriction = {
  isStart: (codebase, path) => shippedBy(codebase).entries.has(path),
  isBarrier: () => false,
  offenceOf(codebase, importer, specifier) {
    const name = packageAskedFor(codebase, importer, specifier);
    const scopes = name === undefined ? [] : scopesOf(codebase, importer);
    const owner = scopes.find((scope) => scope.name !== undefined);
    if (
      name === undefined ||
      !owner ||
      owner.name === name ||
      !shippedBy(codebase).manifests.has(owner.manifestPath)
    )
      return undefined;
    if (declaredRanges(owner.manifest, name).some(({ field }) => field !== 'devDependencies'))
      return undefined;
    return scopes.some(({ manifest }) => dependenciesOf(manifest).includes(name)) ? name : undefined;
  },
  counts: ({ site }) => typeof site !== 'string' && runsAtLoad(site),
};

/** Another build may bundle in a way that package.json does not show. */
function isPlainlyBuilt({ manifest }: WorkspacePackage): boolean {
  const build = textIn(objectIn(manifest.scripts), 'build');
  return build === undefined || (/\b(tsc|tshy)\b/.test(build) && !/\b(node|tsx|run|noEmit)\b/.test(build));
}

export const devDependencyRule: Rule<FindingOf<ChainDetails>> = {
  name: 'dev-dependency-import',
  gate: 'BOUNDARY_VIOLATED',
  unfinished: true,
  *check(context) {
    const { after } = context;
    if (shippedBy(after).entries.size === 0) return;
    const chains = newChains(context, DEVELOPMENT_ONLY, usersOfDroppedPackages(context)).flatMap((found) => {
      const last = found.links.at(-1) ?? found.blamed;
      const owner = scopesOf(after, last.importer).find(({ name }) => name !== undefined);
      return owner && mustResolve(after, last) ? [{ ...found, owner }] : [];
    });
    for (const found of distinctBy(chains, ({ owner, offence }) => `${owner.manifestPath} ${offence}`)) {
      const { blamed, offence: name, owner } = found;
      const chain = stepsOf(found);
      yield {
        path: blamed.importer,
        ...blamed.position(),
        message: MESSAGES.devDependency({ name, manifest: owner.manifestPath, chain }),
        form: name,
        severity: isPlainlyBuilt(owner) ? undefined : 'warn',
        specifier: blamed.specifier,
        chain,
      };
    }
  },
};
