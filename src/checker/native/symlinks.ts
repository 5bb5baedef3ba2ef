import type { RequestSymlink } from 'typescript/proto';
import { remember } from '../../support/memo.js';
import { absolutePath, joinPath } from '../../files/paths.js';
import type { Codebase } from '../../project/codebase.js';
import type { LocalPackages } from '../../project/local-packages.js';
import { dependenciesOf } from '../../project/workspaces.js';

export type Symlinks = Readonly<Record<string, RequestSymlink>>;

const known = new WeakMap<LocalPackages, Symlinks>();

/** The links to workspace packages that an install makes. Through a link on disk, the compiler would read the disk. */
export function symlinksOf({ tree, resolver }: Codebase): Symlinks {
  return remember(known, resolver.localPackages, () => {
    const packages = resolver.packages();
    const members = new Map(packages.map(({ name, directory }) => [name, directory]));
    const links: Record<string, RequestSymlink> = {};
    const link = (folder: string, name: string | undefined): void => {
      const directory = members.get(name);
      if (!directory || name === undefined || !/^(@\w[\w.-]*\/)?\w[\w.-]*$/.test(name)) return;
      const path = joinPath(folder, 'node_modules', name);
      const isLink = tree.isDirectory(path) ? tree.realPath(path) === directory : folder === '';
      if (isLink) links[absolutePath(tree.root, path)] = { target: absolutePath(tree.root, directory) };
    };
    for (const { name, directory, manifest } of packages) {
      link('', name);
      for (const dependency of dependenciesOf(manifest)) link(directory, dependency);
    }
    return links;
  });
}
