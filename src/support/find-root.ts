import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';

export const POLICY_PATHS: readonly string[] = ['prewrite.yaml', 'prewrite.yml', 'prewrite.json'];

/** Copilot's hooks and the CI recipe are called like a policy. */
const NAMESAKES = /[\\/]\.github[\\/](hooks|workflows)$/i;

function holds(...names: readonly string[]): (directory: string) => boolean {
  return (directory) => names.some((name) => existsSync(join(directory, name)));
}

function manifestHas(key: string): (directory: string) => boolean {
  return (directory) => {
    try {
      return new RegExp(`"${key}"\\s*:`).test(readFileSync(join(directory, 'package.json'), 'utf8'));
    } catch {
      return false;
    }
  };
}

/**
 * The project that a file or folder, which need not exist, belongs to. Looking no higher than the top of a git
 * worktree, it is the nearest folder with a policy; or else the nearest workspace, package or tsconfig; or else that top.
 */
export function findRoot(path: string): string | undefined {
  const isTop = holds('.git');
  const folders = [resolve(path).replace(/[\\/](node_modules|\.git)[\\/].*/, '')];
  for (let folder = folders[0] ?? ''; !isTop(folder) && dirname(folder) !== folder;) {
    folders.push((folder = dirname(folder)));
  }
  const signs = [
    (folder: string) => !NAMESAKES.test(folder) && holds(...POLICY_PATHS)(folder),
    (folder: string) => holds('pnpm-workspace.yaml')(folder) || manifestHas('workspaces')(folder),
    // A manifest with no name may only set the module format of a subfolder.
    manifestHas('name'),
    holds('package.json'),
    holds('tsconfig.json', 'jsconfig.json'),
    isTop,
  ];
  for (const isRoot of signs) {
    const root = folders.find(isRoot);
    if (root !== undefined) return root;
  }
  return undefined;
}
