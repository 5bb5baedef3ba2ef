import { once } from '../support/memo.js';
import type { Repository } from './git.js';
import { filesOfIndex, type IndexFile } from './git-objects.js';
import { EXACT_NAMES, nameKey, type NameRules, nameRulesOf } from './git-settings.js';
import { IgnoreRules, outerIgnoreFiles, outerIgnoreRules } from './ignore-rules.js';
import { directoriesAbove } from './listing.js';
import { directoryOf } from './paths.js';
import { whileUnchanged } from './file-stats.js';

/** What git says about which files are the project's own. */
export interface Tracking {
  readonly index: ReadonlyMap<string, IndexFile>;
  /** The commit that the index has for each submodule, by its folder. */
  readonly submodules: ReadonlyMap<string, string>;
  readonly names: NameRules;
  readonly ignoreRules: IgnoreRules;
  /** Both take a path in any spelling that git would. */
  tracksFile(path: string): boolean;
  tracksFilesIn(directory: string): boolean;
}

function trackingOf(index: Map<string, IndexFile>, names: NameRules, ignoreRules: IgnoreRules): Tracking {
  const submodules = new Map<string, string>();
  for (const [path, { id, isSubmodule }] of index) {
    if (!isSubmodule) continue;
    submodules.set(directoryOf(path), id);
    index.delete(path);
  }
  const files = new Set([...index.keys()].map((path) => nameKey(path, names)));
  const directories = directoriesAbove(files);
  return {
    index,
    submodules,
    names,
    ignoreRules,
    tracksFile: (path) => files.has(nameKey(path, names)),
    tracksFilesIn: (directory) => directories.has(nameKey(directory, names)),
  };
}

/** Gives the same object, at the cost of a few `lstat` calls, until the index or an outer ignore file changes. */
export function trackingIn(repository: Repository | undefined): () => Tracking {
  if (!repository) return once(() => trackingOf(new Map(), EXACT_NAMES, new IgnoreRules()));
  const ignoreFiles = outerIgnoreFiles(repository);
  const names = nameRulesOf(repository);
  return whileUnchanged([repository.ownFile('index'), ...ignoreFiles.keys()], () =>
    trackingOf(filesOfIndex(repository), names, outerIgnoreRules(repository.prefix, ignoreFiles, names)),
  );
}
