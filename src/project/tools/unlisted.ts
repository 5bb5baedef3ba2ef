import { readdirSync } from 'node:fs';
import { statOf } from '../../files/file-stats.js';
import { ListedTree } from '../../files/listed-tree.js';
import { layersOf } from '../../files/overlay.js';
import { absolutePath, joinPath, lookupFolders } from '../../files/paths.js';
import type { Tree } from '../../files/tree.js';
import { WRITE_DIRECTORY } from '../../files/write-names.js';
import { sorted } from '../../support/order.js';
import { digest } from '../../support/text.js';

/** What lies in a project's folder and is not its own. */
export interface Unlisted {
  /** The node_modules folders. */
  readonly installed: readonly string[];
  /** Git-ignored files and those of submodules, which a tool may need: generated code, builds, `.env`. */
  readonly ignored: readonly string[];
  /** Changes with the code and settings among them, and after an install. */
  readonly stamp: string;
}

/** A git-ignored folder that holds more is a cache or a data store. */
const MOST_FILES = 5000;
const MOST_BYTES = 100 * 2 ** 20;
/** What code loads. A log or a database changes all the time, and would leave no result to reuse. */
const LOADED = /\.([cm]?[jt]sx?|json|wasm|node)$|(^|\/)\.env[^/]*$/;
/** Tools keep their caches in the other dot folders of node_modules. */
export const INSTALLED_ENTRY =
  /^([^.]|\.(bin|pnpm|store|bun|prisma|modules\.yaml|package-lock\.json|yarn-state\.yml|yarn-integrity)$)/;

/** The topmost paths that a tree reads from disk and does not list. */
export function unlistedRootsOf(tree: Tree): string[] {
  const { bottom } = layersOf(tree);
  const roots = bottom instanceof ListedTree ? bottom.external.externalRoots : [];
  return sorted(roots).filter((path) => path !== WRITE_DIRECTORY);
}

function entriesOf(root: string, folder: string): string[] {
  try {
    return readdirSync(absolutePath(root, folder));
  } catch {
    return [];
  }
}

function versionOf(root: string, path: string): string {
  const stats = statOf(absolutePath(root, path));
  return `${path} ${stats?.size} ${stats?.mtimeMs}`;
}

function contentsOf(tree: Tree, top: string): Omit<Unlisted, 'stamp'> {
  const { root } = tree;
  const isOtherCheckout = (folder: string): boolean =>
    statOf(absolutePath(root, `${folder}/.git`)) !== undefined && !tree.read('.gitmodules')?.includes(folder);
  const [installed, ignored, waiting]: [string[], string[], string[]] = [[], [], [top]];
  let bytes = 0;
  for (const path of waiting) {
    const stats = /(^|\/)\.git$/.test(path) ? undefined : statOf(absolutePath(root, path));
    if (/(^|\/)node_modules$/.test(path)) installed.push(path);
    else if (stats?.isDirectory() && !isOtherCheckout(path))
      for (const name of entriesOf(root, path)) waiting.push(`${path}/${name}`);
    else if (stats?.isFile() || stats?.isSymbolicLink()) ignored.push(path);
    bytes += stats?.size ?? 0;
    if (waiting.length > MOST_FILES || bytes > MOST_BYTES) return { installed: [], ignored: [] };
  }
  return { installed, ignored };
}

/** Changes when a package is installed, removed or replaced. */
export function installStampOf(tree: Tree): string {
  const own = unlistedRootsOf(tree).filter((path) => path.endsWith('/node_modules'));
  const folders = [...own, ...lookupFolders(tree.root, '').map((folder) => joinPath(folder, 'node_modules'))];
  const entries = folders.flatMap((folder) =>
    entriesOf(tree.root, folder)
      .filter((name) => INSTALLED_ENTRY.test(name))
      .map((name) => `${folder}/${name}`),
  );
  return digest(process.version, entries.map((path) => versionOf(tree.root, path)).join('\n'));
}

export function unlistedIn(tree: Tree): Unlisted {
  const all = unlistedRootsOf(tree).map((top) => contentsOf(tree, top));
  const ignored = all.flatMap((contents) => contents.ignored);
  return {
    installed: all.flatMap((contents) => contents.installed),
    ignored,
    stamp: digest(
      installStampOf(tree),
      ignored
        .filter((path) => LOADED.test(path))
        .map((path) => versionOf(tree.root, path))
        .join('\n'),
    ),
  };
}
