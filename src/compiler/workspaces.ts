import type * as Yaml from 'yaml';
import { matchesGlobs } from '../support/globs.js';
import { lazyLibrary } from '../support/lazy.js';
import { perObject } from '../support/memo.js';
import { plainText } from '../support/text.js';
import { directoryOf, isInstalledPath, joinPath } from '../tree/paths.js';
import type { Tree } from '../tree/tree.js';

/** What a package.json holds. Nothing in it has been validated. */
export type Manifest = Readonly<Record<string, unknown>>;

export interface WorkspacePackage {
  readonly name: string | undefined;
  /** `''` for the root package. */
  readonly directory: string;
  readonly manifestPath: string;
  /** Empty if the file does not parse. */
  readonly manifest: Manifest;
}

const yaml = lazyLibrary<typeof Yaml>('yaml');

export function isRecord(value: unknown): value is Manifest {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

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
  const manifest = readRecord(tree, manifestPath, JSON.parse);
  const name = typeof manifest.name === 'string' ? manifest.name : undefined;
  return { name, directory, manifestPath, manifest };
}

/** Globs for the package.json files of the members. pnpm ignores the `workspaces` field. */
function memberGlobs(tree: Tree, root: WorkspacePackage | undefined): string[] {
  const pnpm = readRecord(tree, 'pnpm-workspace.yaml', (text) => yaml().parse(text, { logLevel: 'error' }));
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
