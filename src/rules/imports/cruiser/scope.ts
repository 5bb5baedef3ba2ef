import { isInside, joinPath } from '../../../files/paths.js';
import type { Codebase } from '../../../project/codebase.js';
import { leavesOf } from '../../../project/subpaths.js';

const COMMAND = /(?:^|\s)(?:depcruise|dependency-cruiser?)\s([^&|;>]*)/g;

/**
 * Whether the project cruises a file. The configuration does not say, but a script such as `depcruise src`
 * does. Without one that names folders, every file is cruised.
 */
export function cruisedBy({ tree, resolver }: Codebase): (path: string) => boolean {
  const folders = leavesOf(resolver.localPackages.scopeOf('package.json')?.manifest.scripts)
    .flatMap((script) => [...script.matchAll(COMMAND)])
    .flatMap(([, written = '']) => written.replaceAll(/["']/g, '').split(/\s+/))
    .filter((word) => word !== '' && !word.startsWith('-'))
    .map((word) => joinPath(word.replace(/[^/]*[*{].*/, '')))
    .filter((folder) => tree.isDirectory(folder));
  return (path) => folders.length === 0 || folders.some((folder) => isInside(path, folder));
}
