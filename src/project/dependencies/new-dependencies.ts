import { positionIn, readData } from '../../data/read.js';
import type { Change } from '../../files/change.js';
import { declaresPackages, joinPath } from '../../files/paths.js';
import type { Tree } from '../../files/tree.js';
import { once, perObject } from '../../support/memo.js';
import { plainText } from '../../support/text.js';
import type { Position } from '../../verdict/violation.js';
import { typedPackageOf, workspacePackages } from '../workspaces.js';
import { type DeclarationChange, declarationChanges } from './changes.js';
import { onlyAddsGitHooks, runsNothingNew } from './install-scripts.js';
import { manifestEntriesIn, type ManifestEntry } from './manifest-entries.js';
import { identityOf, type Origin, originOf } from './origin.js';

export interface NewDependency extends DeclarationChange {
  readonly origin: Origin;
  /** Every manifest that lists the package has it among its `devDependencies`, or the script only sets up git's hooks. */
  readonly isForDevelopment: boolean;
  readonly position: Partial<Position>;
}

const declaredIn = perObject((tree: Tree): readonly ManifestEntry[] =>
  tree
    .paths()
    .filter(declaresPackages)
    .flatMap((path) => manifestEntriesIn(path, tree.read(path) ?? '')),
);

const LOCKFILE = /^(package-lock\.json|pnpm-lock\.yaml|yarn\.lock|bun\.lock)$/;
/** An entry of npm's lockfile, or `name@version` in the others. */
const LOCKED_NAME =
  /(?<=node_modules\/)(?:@[\w.-]+\/)?[\w.-]+(?=": \{)|(?<=^ {0,2}["'/]?|\[")(?:@[\w.-]+\/)?\w[\w.-]*(?=@(?:npm:)?[\d^~])/gm;
const COMMANDS = /(^|\/)package\.json$|^\.github\/workflows\//;

function namesIn(tree: Tree, files: RegExp, name: RegExp): Set<string> {
  const texts = tree.paths().flatMap((path) => (files.test(path) ? (tree.read(path) ?? '') : []));
  return new Set(texts.flatMap((text) => text.match(name) ?? []));
}

/** A script finds the tools of its own package and of the root. One that the change adds is reported itself. */
function installedFor(script: ManifestEntry, tree: Tree): (tool: string) => boolean {
  return (tool) =>
    declaredIn(tree).some(
      ({ name, path, dataPath: [field] }) =>
        name === tool &&
        (path === script.path || path === 'package.json') &&
        (field === 'dependencies' || field === 'devDependencies'),
    );
}

const isPackage = ({ kind }: ManifestEntry): boolean => kind === 'dependency' || kind === 'catalog';

/**
 * The packages, redirections, overrides and install scripts that a change brings to the repository, whatever the
 * policy allows. Version bumps, workspace packages, packages in use and their `@types` are not among them.
 */
export const newDependencies: (change: Change) => readonly NewDependency[] = perObject((change: Change) => {
  const candidates = declarationChanges(change);
  if (candidates.length === 0) return [];
  const old = declaredIn(change.before);
  const used = old.filter((entry) => isPackage(entry) && originOf(entry).from !== 'workspace');
  const identities = new Set(used.map(identityOf));
  const names = new Set(['node', ...used.map(({ name }) => name)]);
  const settings = new Set(old.map((entry) => `${entry.kind} ${identityOf(entry)}`));
  const members = once(() => new Set(workspacePackages(change.after).map(({ name }) => name)));
  const catalogued = new Set(candidates.filter(({ kind }) => kind === 'catalog').map(({ name }) => name));

  const locked = once(() => namesIn(change.before, LOCKFILE, LOCKED_NAME));
  // A tool such as Bun is installed some other way, and shows in a command.
  const words = once(() => namesIn(change.before, COMMANDS, /[\w.-]+/g));
  const isInUse = (name: string): boolean => names.has(name) || locked().has(name) || words().has(name);

  // A folder of the project passes, unless it takes the place of a package from the registry.
  const isOwnPackage = ({ name }: ManifestEntry, origin: Origin): boolean =>
    origin.from === 'folder' &&
    !origin.target.startsWith('..') &&
    change.after.isFile(joinPath(origin.target, 'package.json')) &&
    (members().has(name) || !identities.has(name));
  const isFamiliar = (entry: DeclarationChange, origin: Origin): boolean => {
    const { from } = origin;
    if (entry.kind === 'script') return runsNothingNew(entry, installedFor(entry, change.after));
    if (entry.kind === 'build') return settings.has(`build ${identityOf(entry)}`);
    if (from === 'workspace' || isOwnPackage(entry, origin)) return true;
    // pnpm's way to leave a package out.
    if (entry.kind === 'override' && entry.value === '-') return true;
    // Overrides move between package.json and pnpm-workspace.yaml.
    if (entry.kind === 'override') return settings.has(`override ${identityOf(entry)}`);
    if ('target' in origin) return identities.has(identityOf(entry));
    // The catalog's own entry is the one to report.
    if (from === 'catalog' && catalogued.has(entry.name)) return true;
    return (
      identities.has(entry.name) ||
      (entry.name.startsWith('@types/') && isInUse(typedPackageOf(entry.name))) ||
      members().has(entry.name) ||
      // Naming a package that is installed already brings no new code, unless it is to be shipped.
      (entry.dataPath[0] === 'devDependencies' && locked().has(entry.name))
    );
  };
  const isForDevelopment = (entry: DeclarationChange): boolean => {
    if (entry.kind === 'script') return onlyAddsGitHooks(entry, installedFor(entry, change.after));
    const listed = candidates.filter(({ kind, name }) => kind === 'dependency' && name === entry.name);
    return listed.length > 0 && listed.every(({ dataPath }) => dataPath[0] === 'devDependencies');
  };
  return candidates
    .map((entry) => ({ ...entry, origin: originOf(entry) }))
    .filter((entry) => !isFamiliar(entry, entry.origin))
    .map((entry) => ({
      ...entry,
      isForDevelopment: isForDevelopment(entry),
      position: positionOf(entry, change.after),
    }));
});

function positionOf({ path, dataPath }: ManifestEntry, tree: Tree): Partial<Position> {
  const file = readData(plainText(tree.read(path) ?? ''), path.endsWith('.json') ? 'jsonc' : 'yaml');
  const [root] = file.documents;
  return root ? positionIn(file, root, dataPath, true) : {};
}
