import { createRequire } from 'node:module';
import {
  absolutePath,
  isDeclarationPath,
  isInstalledPath,
  joinPath,
  lookupFolders,
} from '../../files/paths.js';
import type { Tree } from '../../files/tree.js';
import { packageAt } from '../../project/workspaces.js';
import { perObject } from '../../support/memo.js';

/** A package of the project's own install. */
export interface InstalledPackage {
  /** With links followed. */
  readonly folder: string;
  readonly version: string;
  /** Runs one of its modules, or a package that it depends on. */
  require<Module>(specifier: string): Module;
}

const committedPackages = perObject((tree: Tree) =>
  tree.paths().filter((path) => isInstalledPath(path) && !isDeclarationPath(path)),
);

/** The package that a file would import by a name. One that is among the project's files is code under review. */
export function installedAt(tree: Tree, path: string, name: string): InstalledPackage | undefined {
  const found = lookupFolders(tree.root, path)
    .map((folder) => joinPath(folder, 'node_modules', name))
    .find((folder) => tree.isFile(`${folder}/package.json`));
  const folder = found === undefined ? '' : tree.realPath(found);
  const modules = folder.replace(/(?<=(^|\/)node_modules\/).*/, '');
  if (!isInstalledPath(folder) || committedPackages(tree).some((file) => file.startsWith(modules)))
    return undefined;
  return {
    folder,
    version: String(packageAt(tree, folder)?.manifest.version),
    require: (specifier) => createRequire(absolutePath(tree.root, `${folder}/package.json`))(specifier),
  };
}
