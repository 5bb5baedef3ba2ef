import { readlinkSync, type Stats } from 'node:fs';
import { once, remember } from '../support/memo.js';
import { readContent } from './content.js';
import { directoriesAbove } from './listing.js';
import { absolutePath, directoryOf } from './paths.js';
import { isSameVersion, statOf, wasSettledAt } from './file-stats.js';

export type FileKind = 'file' | 'link' | 'directory' | 'none';

interface Probe {
  readonly stats: Stats | undefined;
  /** When the text was last seen to be what the disk holds. */
  verifiedAt: number;
  text?: string;
}

export function kindOf(stats: Stats | undefined): FileKind {
  if (stats?.isFile()) return 'file';
  if (stats?.isDirectory()) return 'directory';
  return stats?.isSymbolicLink() ? 'link' : 'none';
}

/**
 * What can be read and is not the project's own: installed packages, git-ignored files, submodules and all above
 * the root. Both sides of a change share it. It is read on demand, and remembers each answer to notice a change.
 */
export class ExternalFiles {
  readonly root: string;
  /** The topmost of such paths below the root. */
  readonly externalRoots: ReadonlySet<string>;
  readonly directoriesAboveRoots: () => ReadonlySet<string>;
  readonly #watch: (directory: string) => void;
  readonly #probes: Map<string, Probe>;

  constructor(
    root: string,
    watch: (directory: string) => void,
    externalRoots: ReadonlySet<string> = new Set(),
    probes: Map<string, Probe> = new Map(),
  ) {
    this.root = root;
    this.externalRoots = externalRoots;
    this.directoriesAboveRoots = once(() => directoriesAbove(externalRoots));
    this.#watch = watch;
    this.#probes = probes;
  }

  kind(path: string): FileKind {
    return kindOf(this.#probe(path).stats);
  }

  /** A file's text, or a link's target. */
  read(path: string): string {
    const probe = this.#probe(path);
    return (probe.text ??= this.#readNow(path, probe));
  }

  wasAskedFor(path: string): boolean {
    return this.#probes.has(path);
  }

  /** This object if every answer still holds, or else a new one that keeps the answers that do. */
  refreshed(externalRoots: ReadonlySet<string>): ExternalFiles {
    const kept = [...this.#probes].filter(([path, probe]) => this.#stillHolds(path, probe));
    if (externalRoots === this.externalRoots && kept.length === this.#probes.size) return this;
    return new ExternalFiles(this.root, this.#watch, externalRoots, new Map(kept));
  }

  #probe(path: string): Probe {
    return remember(this.#probes, path, () => ({ verifiedAt: Date.now(), stats: this.#stat(path) }));
  }

  #stat(path: string): Stats | undefined {
    this.#watch(directoryOf(path));
    return statOf(absolutePath(this.root, path));
  }

  #readNow(path: string, { stats }: Probe): string {
    const absolute = absolutePath(this.root, path);
    return stats?.isSymbolicLink() ? readlinkSync(absolute) : readContent(absolute, stats?.size ?? 0).text;
  }

  #stillHolds(path: string, probe: Probe): boolean {
    const now = Date.now();
    const stats = this.#stat(path);
    if (kindOf(stats) !== kindOf(probe.stats)) return false;
    if (stats === undefined || stats.isDirectory()) return true;
    if (!isSameVersion(stats, probe.stats)) return false;
    if (probe.text === undefined || wasSettledAt(stats, probe.verifiedAt)) return true;
    probe.verifiedAt = now;
    return this.#readNow(path, probe) === probe.text;
  }
}
