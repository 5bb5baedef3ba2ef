import type { Change, FileChange } from '../files/change.js';
import {
  ancestorsOf,
  declaresPackages,
  directoryOf,
  isInstalledPath,
  isTsconfigPath,
} from '../files/paths.js';
import { digest } from '../support/text.js';
import { declaredRanges, packageAt, type WorkspacePackage } from './workspaces.js';

/** The part of a change that can make an import lead elsewhere. */
export interface StructuralChange {
  /** Equal for two changes to one tree after which every import leads to the same place. */
  readonly key: string;
  /** The files that it adds or deletes, and the folders that it adds. */
  readonly touched: ReadonlySet<string>;
  /** Whether it changes how names resolve, so that no earlier answer can be trusted. */
  readonly reconfigures: boolean;
  readonly keepsManifests: boolean;
}

const TSCONFIG_KEY = /"(compilerOptions|extends|files|include|exclude|references)"\s*:/;
/** The fields of a package.json that steer resolution. Its dependencies count once they are installed. */
export const STEERING_FIELDS =
  'name type main module source types typings typesVersions exports imports workspaces publishConfig tsconfig'.split(
    ' ',
  );

export function isManifestPath(path: string): boolean {
  return path === 'package.json' || path.endsWith('/package.json');
}

export function comesOrGoes({ before, after }: FileChange): boolean {
  return before === null || after === null;
}

/** A tsconfig may extend a JSON file of any name. */
function isConfiguration({ path, before, after }: FileChange): boolean {
  if (isTsconfigPath(path) || (declaresPackages(path) && !isManifestPath(path))) return true;
  if (!/\.jsonc?$/.test(path) || isManifestPath(path) || path.endsWith('-lock.json')) return false;
  return TSCONFIG_KEY.test(before ?? '') || TSCONFIG_KEY.test(after ?? '');
}

/** What resolution reads of a package.json. Versions matter only between the members of a workspace. */
function steering(found: WorkspacePackage | undefined, packages: readonly WorkspacePackage[]): string {
  if (!found) return '';
  const { manifest, directory } = found;
  return JSON.stringify([
    STEERING_FIELDS.map((field) => manifest[field]),
    packages.map(({ name = '' }) => declaredRanges(manifest, name)),
    directory !== '' && manifest.version,
  ]);
}

/** Undefined for a change that only edits the text of code and data. */
export function structuralChangeOf(
  { before, after, files }: Change,
  packages: () => readonly WorkspacePackage[],
): StructuralChange | undefined {
  const paths = files.filter(comesOrGoes).map(({ path }) => path);
  const configurations = files.filter(isConfiguration);
  const manifests = files.filter(({ path }) => isManifestPath(path));
  if (paths.length + configurations.length + manifests.length === 0) return undefined;
  const steersOtherwise = (folder: string): boolean =>
    steering(packageAt(before, folder), packages()) !== steering(packageAt(after, folder), packages());
  return {
    key: digest(
      ...paths,
      null,
      ...[...configurations, ...manifests].flatMap((file) => [file.path, file.after]),
    ),
    touched: new Set([
      ...paths,
      ...paths.flatMap(ancestorsOf).filter((folder) => !before.isDirectory(folder)),
    ]),
    reconfigures:
      configurations.length > 0 ||
      paths.some(isInstalledPath) ||
      manifests.some(({ path }) => steersOtherwise(directoryOf(path))),
    keepsManifests: manifests.length === 0,
  };
}
