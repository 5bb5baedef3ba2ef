import { directoryOf, isOwn, joinPath, lookupFolders } from '../../files/paths.js';
import { isBundlerAlias } from '../../project/bundler-aliases.js';
import type { Codebase } from '../../project/codebase.js';
import type { Link } from '../../project/links.js';
import { possibleUsersOf } from '../../project/retargeting.js';
import { dependenciesOf, packageAt, typedPackageOf } from '../../project/workspaces.js';
import { distinctBy } from '../../support/collections.js';
import { perObject } from '../../support/memo.js';
import { sorted } from '../../support/order.js';
import { isRecord } from '../../support/record.js';
import type { ImportDetails } from '../../verdict/details.js';
import type { RuleContext } from '../context.js';
import type { FindingOf, Rule } from '../rule.js';
import {
  type AffectedFile,
  affectedFilesOf,
  type BadImport,
  isAuthoredIn,
  newBadImports,
} from './affected-files.js';
import { isEmitted } from './chains.js';
import { MESSAGES, type UndeclaredCause } from './messages.js';
import { isTypeChecked, mustResolve, packageAskedFor, scopesOf } from './specifiers.js';

/** Modules that a declared framework answers for. */
const PROVIDED: Readonly<Record<string, RegExp>> = {
  next: /^(server-only|client-only|styled-jsx)$/,
  nuxt: /^(vue|vue-router|h3|nitropack|ofetch|@nuxt\/(kit|schema))$/,
  vitepress: /^(vue|@theme\/.*)$/,
  '@docusaurus/core': /^@(docusaurus|theme|theme-original|site|generated)\//,
  unocss: /^uno\.css$/,
  expo: /^(expo-.*|@expo\/.*)$/,
};

/** The files that import a package which the change takes out of a package.json, or out of its `dependencies`. */
export const usersOfDroppedPackages: (context: RuleContext) => readonly string[] = perObject(
  ({ change, before }: RuleContext) => {
    const dropped = new Set(
      change.files.flatMap(({ path }) => {
        if (!/(^|\/)package\.json$/.test(path)) return [];
        const [old = {}, next = {}] = [change.before, change.after].map(
          (tree) => packageAt(tree, directoryOf(path))?.manifest,
        );
        const isKept = (name: string): boolean =>
          Object.keys(old).every(
            (field) =>
              !isRecord(old[field]) ||
              !(name in old[field]) ||
              (isRecord(next[field]) && name in next[field]),
          );
        return dependenciesOf(old).filter((name) => !isKept(name));
      }),
    );
    return dropped.size === 0 ? [] : sorted(new Set(possibleUsersOf(before, (name) => dropped.has(name))));
  },
);

/** A package.json further up counts, since Node looks there too. That is where workspaces keep their tools. */
function declaredFor(codebase: Codebase, path: string): string[] {
  return scopesOf(codebase, path).flatMap(({ name, manifest }) => [...dependenciesOf(manifest), name ?? '']);
}

function isInstalledFor({ tree }: Codebase, importer: string, name: string): boolean {
  return lookupFolders(tree.root, importer).some((folder) =>
    tree.isDirectory(joinPath(folder, 'node_modules', name)),
  );
}

function wasReliedOn(before: Codebase, importer: string, name: string): boolean {
  const scopeOf = (path: string): string | undefined =>
    before.resolver.localPackages.scopeOf(path)?.directory;
  return possibleUsersOf(before, (other) => other === name).some(
    (path) => scopeOf(path) === scopeOf(importer),
  );
}

function undeclaredPackageOf(codebase: Codebase, link: Link): BadImport | undefined {
  const name = packageAskedFor(codebase, link.importer, link.specifier);
  if (name === undefined) return undefined;
  const declared = declaredFor(codebase, link.importer);
  if (
    declared.includes(name) ||
    declared.some((other) => Object.hasOwn(PROVIDED, other) && PROVIDED[other]?.test(name))
  )
    return undefined;
  // Through `baseUrl`, a folder of the project looks like a package.
  if (isOwn(link.resolved) && !codebase.resolver.packages().some((member) => member.name === name))
    return undefined;
  return mustResolve(codebase, link) && !isBundlerAlias(codebase, link.importer, link.specifier)
    ? { link, target: name }
    : undefined;
}

/** Undefined where nothing is wrong, or the type check says so already. */
function causeOf(
  { before, after }: RuleContext,
  { link, target: name }: BadImport,
  oldPath: string,
): UndeclaredCause | undefined {
  const { importer, resolved } = link;
  const hasTypes = declaredFor(after, importer).some((other) => typedPackageOf(other) === name);
  // A package that only had the module's name did not provide it.
  const wasDependency = scopesOf(before, oldPath).some(({ manifest }) =>
    dependenciesOf(manifest).includes(name),
  );
  if (declaredFor(before, oldPath).includes(name))
    return hasTypes && !(wasDependency && isEmitted(after, link)) ? undefined : 'removed';
  // Types alone are how a host's own module is declared, such as `vscode`.
  if (hasTypes) return undefined;
  const isInstalled = isInstalledFor(after, importer, name);
  if (isOwn(resolved) && !isInstalled && after.tree.isFile('node_modules/.modules.yaml')) return 'unlinked';
  if (!isOwn(resolved) && !isInstalled) return isTypeChecked(after, link) ? undefined : 'unknown';
  // It works today. Types cannot fail at run time, and a package that relies on it already needs no second warning.
  if (!isEmitted(after, link) || wasReliedOn(before, importer, name)) return undefined;
  if (!isOwn(resolved)) return 'hoisted';
  // npm and Yarn link every member into the root, whose own scripts may count on that.
  return scopesOf(after, importer).length > 1 ? 'member' : undefined;
}

export const undeclaredImportRule: Rule<FindingOf<ImportDetails>> = {
  name: 'undeclared-import',
  gate: 'BOUNDARY_VIOLATED',
  unfinished: true,
  check(context) {
    const untouched = usersOfDroppedPackages(context)
      .filter(isAuthoredIn(context))
      .map((path): AffectedFile => ({ path, oldPath: path, isEdited: false }));
    const findings = distinctBy([...affectedFilesOf(context), ...untouched], ({ path }) => path).flatMap(
      (affected) =>
        newBadImports(context, affected, (link, side) => undeclaredPackageOf(context[side], link)).flatMap(
          (found) => {
            const cause = causeOf(context, found, affected.oldPath);
            const manifest = scopesOf(context.after, affected.path)[0]?.manifestPath ?? '';
            return cause ? [{ ...found, cause, manifest }] : [];
          },
        ),
    );
    // One line in one package.json mends them all.
    return distinctBy(findings, ({ target, manifest }) => `${manifest} ${target}`).map(
      ({ link, target: name, cause, manifest }) => ({
        path: link.importer,
        ...link.position(),
        message: MESSAGES.undeclared({ name, manifest, cause }),
        form: `${cause} ${name}`,
        severity: cause === 'removed' || cause === 'unlinked' ? 'reject' : 'warn',
        isFallback: cause === 'unknown',
        specifier: link.specifier,
      }),
    );
  },
};
