import { ancestorsOf } from '../../files/paths.js';
import { scanImports } from '../../project/import-scan.js';
import { remember } from '../../support/memo.js';

/** The package specifiers that have been seen below each folder, in any tree. */
export class SeenSpecifiers {
  /** Rises whenever one is added. */
  count = 0;
  readonly #below = new Map<string, Set<string>>();

  note(path: string, text: string): void {
    const sets = ancestorsOf(path).map((folder) => remember(this.#below, folder, () => new Set<string>()));
    for (const { specifier: match } of scanImports(text)) {
      if (!/^@?\w/.test(match) || sets[0]?.has(match)) continue;
      // A copy, because a slice would keep the whole text alive.
      const specifier = Buffer.from(match).toString();
      for (const set of sets) set.add(specifier);
      this.count++;
    }
  }

  below(folder: string): ReadonlySet<string> {
    return this.#below.get(folder) ?? new Set();
  }
}
