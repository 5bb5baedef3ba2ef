import { once } from '../support/memo.js';
import type { Repository } from './git.js';
import { filesOfIndex, type IndexFile } from './git-objects.js';
import { IgnoreRules, outerIgnoreFiles, outerIgnoreRules } from './ignore-rules.js';
import { directoriesAbove } from './listing.js';
import { whileUnchanged } from './file-stats.js';

/** What git says about which files are the project's own. */
export interface Tracking {
  readonly index: ReadonlyMap<string, IndexFile>;
  /** The folders that hold a tracked file. */
  readonly directories: ReadonlySet<string>;
  readonly ignoreRules: IgnoreRules;
}

/** Gives the same object, at the cost of a few `lstat` calls, until the index or an outer ignore file changes. */
export function trackingIn(repository: Repository | undefined): () => Tracking {
  if (!repository)
    return once(() => ({ index: new Map(), directories: new Set(), ignoreRules: new IgnoreRules() }));
  const ignoreFiles = outerIgnoreFiles(repository);
  return whileUnchanged([repository.ownFile('index'), ...ignoreFiles.keys()], () => {
    const index = filesOfIndex(repository);
    return {
      index,
      directories: directoriesAbove(index.keys()),
      ignoreRules: outerIgnoreRules(repository.prefix, ignoreFiles),
    };
  });
}
