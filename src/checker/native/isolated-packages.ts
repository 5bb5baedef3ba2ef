import type { Change } from '../../files/change.js';
import { pathsUnder } from '../../files/folder.js';
import { isInstalledPath, isScriptPath } from '../../files/paths.js';
import { type Codebase, codebasesOf } from '../../project/codebase.js';
import { mentionsIn } from '../../project/import-scan.js';
import { possibleImporters, retargetedBy } from '../../project/retargeting.js';
import { bearsOnTypes } from './reach.js';

function settingsOf({ resolver }: Codebase, path: string): string {
  const { options, inputFolders, references } = resolver.tsconfigs.at(path);
  return JSON.stringify([options, inputFolders, references]);
}

/**
 * The files of the packages that a change is in, if nothing else imports, extends or includes those packages.
 * Settings and globals that change in an application or an example then leave the rest of a workspace alone.
 */
export function isolatedFilesOf(change: Change): string[] | undefined {
  const { before, after } = codebasesOf(change);
  const changed = change.files.filter(bearsOnTypes).map(({ path }) => path);
  const packages = [
    ...new Set(
      changed.map(
        (path) => after.resolver.localPackages.scopeOf(path) ?? before.resolver.localPackages.scopeOf(path),
      ),
    ),
  ];
  const folders = packages.map((found) => found?.directory ?? '');
  if (folders.includes('') || changed.some(isInstalledPath)) return undefined;
  const isOutside = (path: string): boolean => !folders.some((folder) => path.startsWith(`${folder}/`));
  const files = folders.flatMap((folder) => pathsUnder(after.tree, folder));
  const inputs = [...new Set([...changed, ...files.filter(isScriptPath)])];

  const marks = [...folders, ...packages.flatMap((found) => found?.name ?? [])];
  const drawsOnThem = (path: string): boolean => {
    const settings = settingsOf(after, path);
    return (
      settings !== settingsOf(before, path) ||
      marks.some((mark) => settings.includes(`${mark}/`) || settings.includes(`${mark}"`)) ||
      inputs.some(after.resolver.tsconfigs.at(path).selects)
    );
  };
  const importsThem = (file: string): boolean =>
    mentionsIn(before, file).some(
      ({ specifier, kind }) => !isOutside(before.resolver.resolve(file, specifier, kind) ?? ''),
    );
  const isReached =
    after.resolver.tsconfigs.paths().filter(isOutside).some(drawsOnThem) ||
    [...retargetedBy(change)].some(isOutside) ||
    inputs.some((path) => possibleImporters(change, path).filter(isOutside).some(importsThem));
  return isReached ? undefined : files;
}
