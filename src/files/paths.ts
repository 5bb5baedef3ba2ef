import { posix } from 'node:path';

const SCRIPT = /\.[cm]?[jt]s$|\.[jt]sx$/;
const DECLARATION = /\.d\.([^./]+\.)?[cm]?ts$/;

/** TypeScript or JavaScript, which the compiler can parse as it stands. */
export function isScriptPath(path: string): boolean {
  return SCRIPT.test(path);
}

/** A Vue or Svelte file. */
export function isComponentPath(path: string): boolean {
  return path.endsWith('.vue') || path.endsWith('.svelte');
}

/** A script or a component: what rules read as code. */
export function isSourcePath(path: string): boolean {
  return isScriptPath(path) || isComponentPath(path);
}

export function isDeclarationPath(path: string): boolean {
  return DECLARATION.test(path);
}

export function isInstalledPath(path: string): boolean {
  return path.startsWith('node_modules/') || path.includes('/node_modules/');
}

/** The folder that holds a path; `''` for the root. */
export function directoryOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

/** Every folder above a path, nearest first and ending with the root. */
export function ancestorsOf(path: string): string[] {
  const parent = directoryOf(path);
  return parent === '' ? [''] : [parent, ...ancestorsOf(parent)];
}

export function joinPath(...parts: readonly string[]): string {
  const joined = posix.join(...parts).replace(/\/$/, '');
  return joined === '.' ? '' : joined;
}

/** A path as a caller wrote it, in the form that trees use; undefined if it is absolute or leaves the root. */
export function toTreePath(written: string): string | undefined {
  const slashed = written.replaceAll('\\', '/');
  if (/^([a-z]:)?\//i.test(slashed) || slashed.includes('\0')) return undefined;
  const path = joinPath(slashed);
  return path === '' || path === '..' || path.startsWith('../') ? undefined : path;
}

export function absolutePath(root: string, path: string): string {
  return posix.join(root, path);
}

export function relativePath(root: string, absolute: string): string {
  return absolute.startsWith(`${root}/`)
    ? absolute.slice(root.length + 1).replace(/\/$/, '')
    : posix.relative(root, absolute);
}

/** A tsconfig or jsconfig, under any suffix. */
export function isTsconfigPath(path: string): boolean {
  return /(^|\/)[jt]sconfig[^/]*\.json$/.test(path);
}

/** A `tsconfig.json` or `jsconfig.json`, which tools find without being told. */
export function isMainTsconfigPath(path: string): boolean {
  return /(^|\/)[jt]sconfig\.json$/.test(path);
}

/** A `package.json` or a `pnpm-workspace.yaml`. */
export function declaresPackages(path: string): boolean {
  return /(^|\/)(package\.json|pnpm-workspace\.yaml)$/.test(path);
}

export function isInside(path: string, folder: string): boolean {
  return folder === '' || path.startsWith(`${folder}/`);
}

/** Every folder in which Node looks for node_modules, from the nearest to the top of the disk. */
export function lookupFolders(root: string, path: string): string[] {
  const above = root.split('/').slice(1);
  return [...ancestorsOf(path), ...above.map((_, index) => joinPath('../'.repeat(index + 1)))];
}

/** Whether a file is the project's own, and not installed or outside the root. */
export function isOwn(path: string | undefined): path is string {
  return path !== undefined && !isInstalledPath(path) && !path.startsWith('../');
}

/** A tree lists a submodule as one file of this name in its folder, which holds its commit. No disk has that file. */
const COMMIT_FILE = '.submodule-commit';

export function commitFileOf(folder: string): string {
  return `${folder}/${COMMIT_FILE}`;
}

/** The submodule that a path holds the commit of, if it does. */
export function submoduleOf(path: string): string | undefined {
  return path.endsWith(`/${COMMIT_FILE}`) ? directoryOf(path) : undefined;
}
