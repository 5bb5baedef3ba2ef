import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { objectIn, textIn } from '../../support/record.js';

const LOCKFILES = {
  'pnpm-lock.yaml': 'pnpm',
  'yarn.lock': 'yarn',
  'bun.lock': 'bun',
  'bun.lockb': 'bun',
  'package-lock.json': 'npm',
};

export function foldersFrom(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...foldersFrom(dirname(folder))];
}

function manifestOf(root: string): Readonly<Record<string, unknown>> {
  const path = join(root, 'package.json');
  return existsSync(path) ? objectIn(readFileSync(path, 'utf8').trim()) : {};
}

/** The command that installs a project's packages. */
export function installCommand(root: string): string {
  const declared = /^(npm|pnpm|yarn|bun)@/.exec(textIn(manifestOf(root), 'packageManager') ?? '')?.[1];
  const [locked] = foldersFrom(root).flatMap((folder) =>
    Object.entries(LOCKFILES).flatMap(([name, manager]) => (existsSync(join(folder, name)) ? [manager] : [])),
  );
  return `${declared ?? locked ?? 'npm'} install`;
}

/**
 * Whether a checkout has yet to be installed, so that every imported type would read as `any`. That is taken to be
 * so in a linked worktree and in a project that depends on prewrite; others may go without on purpose.
 */
export function awaitsInstall(root: string): boolean {
  const folders = foldersFrom(root);
  if (folders.some((folder) => ['node_modules', '.pnp.cjs'].some((name) => existsSync(join(folder, name)))))
    return false;
  const { dependencies, devDependencies } = manifestOf(root);
  const names = Object.keys({ ...objectIn(dependencies), ...objectIn(devDependencies) });
  const git = folders.map((folder) => join(folder, '.git')).find((path) => existsSync(path));
  return names.includes('prewrite') || (names.length > 0 && git !== undefined && statSync(git).isFile());
}
