import type * as Jsonc from 'jsonc-parser';
import { yamlValue } from '../data/yaml.js';
import { directoryOf, isInside, isInstalledPath, joinPath } from '../files/paths.js';
import type { Tree } from '../files/tree.js';
import { matchesGlobs } from '../support/globs.js';
import { lazyLibrary } from '../support/lazy.js';
import { once, perObject } from '../support/memo.js';
import { isRecord } from '../support/record.js';
import { plainText } from '../support/text.js';

/** What a package.json holds. Nothing in it has been validated. */
export type Manifest = Readonly<Record<string, unknown>>;

export interface WorkspacePackage {
  readonly name: string | undefined;
  /** `''` for the root package. */
  readonly directory: string;
  readonly manifestPath: string;
  /** Read as leniently as the compiler reads it, so that a stray comma hides nothing. */
  readonly manifest: Manifest;
}

const jsonc = lazyLibrary<typeof Jsonc>('jsonc-parser');

function readRecord(tree: Tree, path: string, parse: (text: string) => unknown): Manifest {
  const text = tree.read(path);
  try {
    const value = text === undefined ? undefined : parse(plainText(text));
    return isRecord(value) ? value : {};
  } catch {
    return {};
  }
}

/** The package whose package.json is in this very folder. */
export function packageAt(tree: Tree, directory: string): WorkspacePackage | undefined {
  const manifestPath = joinPath(directory, 'package.json');
  if (!tree.isFile(manifestPath)) return undefined;
  const manifest = readRecord(tree, manifestPath, (text) => jsonc().parse(text));
  const name = typeof manifest.name === 'string' ? manifest.name : undefined;
  return { name, directory, manifestPath, manifest };
}

/** Globs for the package.json files of the members. pnpm ignores the `workspaces` field. */
function memberGlobs(tree: Tree, root: WorkspacePackage | undefined): string[] {
  const pnpm = readRecord(tree, 'pnpm-workspace.yaml', yamlValue);
  const declared = pnpm.packages ?? root?.manifest.workspaces;
  const folders: unknown = isRecord(declared) ? declared.packages : declared;
  return (Array.isArray(folders) ? folders : [])
    .filter((folder) => typeof folder === 'string')
    .map(
      (folder) => `${folder.startsWith('!') ? '!' : ''}${joinPath(folder.replace(/^!/, ''), 'package.json')}`,
    );
}

/**
 * The root package, if there is one, then the members of its npm, Yarn, Bun or pnpm workspace by folder.
 * In a workspace this lists the tree: given a codebase, ask its `resolver.packages()`, which outlives a body edit.
 */
export const workspacePackages: (tree: Tree) => readonly WorkspacePackage[] = perObject((tree: Tree) => {
  const root = packageAt(tree, '');
  const globs = memberGlobs(tree, root);
  const members = (globs.length === 0 ? [] : tree.paths())
    .filter((path) => path.endsWith('/package.json') && !isInstalledPath(path) && matchesGlobs(path, globs))
    .flatMap((path) => packageAt(tree, directoryOf(path)) ?? []);
  return root ? [root, ...members] : members;
});

/** `@scope/name` or `name`, from a specifier that may have a subpath. */
export function packageNameOf(specifier: string): string {
  return specifier.split('/', specifier.startsWith('@') ? 2 : 1).join('/');
}

export const DEPENDENCY_FIELDS = [
  'dependencies',
  'devDependencies',
  'optionalDependencies',
  'peerDependencies',
] as const;

export function dependenciesOf(manifest: Manifest): string[] {
  return DEPENDENCY_FIELDS.flatMap((field) =>
    isRecord(manifest[field]) ? Object.keys(manifest[field]) : [],
  );
}

/** Each field of a package.json that lists a dependency, with the version that it asks for. */
export function declaredRanges(
  manifest: Manifest,
  name: string,
): { field: (typeof DEPENDENCY_FIELDS)[number]; range: string }[] {
  return DEPENDENCY_FIELDS.flatMap((field) => {
    const declared = manifest[field];
    const range = isRecord(declared) ? declared[name] : undefined;
    return typeof range === 'string' ? [{ field, range }] : [];
  });
}

/** The tree as an install would leave it, with each member linked into the root's node_modules. */
export function withMembersLinked(tree: Tree): Tree {
  const folder = 'node_modules/';
  const members = once(() => workspacePackages(tree).filter(({ directory }) => directory !== ''));
  const follow = (path: string): string => {
    if (!path.startsWith(folder)) return path;
    const name = packageNameOf(path.slice(folder.length));
    const member = members().find((candidate) => candidate.name === name);
    return member ? member.directory + path.slice(folder.length + name.length) : path;
  };
  return {
    root: tree.root,
    paths: () => tree.paths(),
    read: (path) => tree.read(follow(path)),
    isFile: (path) => tree.isFile(follow(path)),
    isDirectory: (path) => /^node_modules(\/@[^/]+)?$/.test(path) || tree.isDirectory(follow(path)),
    realPath: (path) => tree.realPath(follow(path)),
  };
}

const innermostFirst = perObject((tree: Tree) =>
  workspacePackages(tree).toSorted((a, b) => b.directory.length - a.directory.length),
);

/** The innermost package that holds a file. */
export function packageOwning(tree: Tree, path: string): WorkspacePackage | undefined {
  return innermostFirst(tree).find(({ directory }) => isInside(path, directory));
}

/** `@types/scope__name` as `@scope/name`. Any other name stays as it is. */
export function typedPackageOf(name: string): string {
  return name.replace(/^@types\/(.+)__/, '@$1/').replace(/^@types\//, '');
}
