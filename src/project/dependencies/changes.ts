import { perObject } from '../../support/memo.js';
import type { Change } from '../../files/change.js';
import { declaresPackages, isInstalledPath } from '../../files/paths.js';
import { type ManifestEntry, manifestEntriesIn } from './manifest-entries.js';
import { identityOf } from './origin.js';

export interface DeclarationChange extends ManifestEntry {
  /** What the same manifest had under this name, if the change points it elsewhere. */
  readonly replaces?: string;
}

/** What each changed manifest declares that it did not before. A new version of the same thing is not listed. */
export const declarationChanges: (change: Change) => readonly DeclarationChange[] = perObject(
  (change: Change) =>
    change.files.flatMap(({ path, movedFrom, after }) => {
      if (after === null || !declaresPackages(path) || isInstalledPath(path)) return [];
      const oldPath = movedFrom ?? path;
      const old = manifestEntriesIn(oldPath, change.before.read(oldPath) ?? '');
      const known = new Set(old.map((declaration) => `${declaration.kind} ${identityOf(declaration)}`));
      const values = new Map(old.map(({ kind, name, value }) => [`${kind} ${name}`, value]));
      return manifestEntriesIn(path, after)
        .filter((declaration) => !known.has(`${declaration.kind} ${identityOf(declaration)}`))
        .map((declaration) => ({
          ...declaration,
          replaces: values.get(`${declaration.kind} ${declaration.name}`),
        }));
    }),
);
