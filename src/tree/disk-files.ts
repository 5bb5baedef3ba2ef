import { readlinkSync, type Stats } from 'node:fs';
import { once } from '../support/memo.js';
import { blobId, MAX_FILE_BYTES, readContent, standIn } from './content.js';
import type { Repository } from './git.js';
import type { Blobs, IndexFile } from './git-objects.js';
import type { Entry } from './listing.js';
import { absolutePath } from './paths.js';
import { isSameVersion, statOf, wasSettledAt } from './stamp.js';

interface Sighting {
  readonly entry: Entry;
  readonly stats: Stats;
  /** Whether the same `stats` later prove the same content. */
  readonly isSettled: boolean;
  /** Called when the disk no longer holds this version. */
  readonly retire?: () => void;
}

/**
 * Turns files on disk into entries. An entry must outlive its file, so a file is read at once unless git holds a
 * copy of it; that keeps a large clean checkout cheap to open.
 */
export class DiskFiles {
  readonly #root: string;
  readonly #algorithm: string | undefined;
  readonly #blobs: Blobs | undefined;
  readonly #sightings = new Map<string, Sighting>();
  #copies: { readonly time: number; idOf(path: string): string | undefined } | undefined;

  constructor(root: string, repository: Repository | undefined, blobs: Blobs | undefined) {
    this.#root = root;
    this.#algorithm = repository?.hashAlgorithm;
    this.#blobs = blobs;
  }

  /** Learns which files equal their version in the index, which was read after `time`. */
  findCopies(repository: Repository, index: ReadonlyMap<string, IndexFile>, time: number): void {
    const modified = new Set(repository.fields(['ls-files', '--modified', '-z']));
    this.#copies = {
      time,
      idOf: (path) => (index.get(path)?.tag === 'H' && !modified.has(path) ? index.get(path)?.id : undefined),
    };
  }

  /** The same entry for as long as the content is the same. `stats` were taken after `time`. */
  entryAt(path: string, stats: Stats, time: number): Entry {
    const old = this.#sightings.get(path);
    if (old?.isSettled && isSameVersion(old.stats, stats)) return old.entry;
    const found = this.#sight(path, stats, time, old === undefined);
    const { id, isLink } = found.entry;
    const isSame = id !== undefined && id === old?.entry.id && isLink === old.entry.isLink;
    if (isSame && !old.retire) {
      this.#sightings.set(path, { ...found, entry: old.entry });
      return old.entry;
    }
    old?.retire?.();
    this.#sightings.set(path, found);
    return found.entry;
  }

  forget(path: string): void {
    this.#sightings.get(path)?.retire?.();
    this.#sightings.delete(path);
  }

  #sight(path: string, stats: Stats, time: number, isFirst: boolean): Sighting {
    const absolute = absolutePath(this.#root, path);
    const isSettled = wasSettledAt(stats, time);
    if (stats.isSymbolicLink()) {
      const target = readlinkSync(absolute);
      const id = blobId(Buffer.from(target), this.#algorithm);
      return { entry: { id, isLink: true, read: () => target }, stats, isSettled };
    }
    const copyId =
      isFirst && this.#copies && wasSettledAt(stats, this.#copies.time) ? this.#copies.idOf(path) : undefined;
    if (copyId !== undefined && this.#blobs) return this.#copied(absolute, stats, copyId, this.#blobs);
    if (stats.size > MAX_FILE_BYTES) {
      const read = once(() => this.#readIfUnchanged(absolute, stats) ?? standIn('too large', 'replaced'));
      return { entry: { id: undefined, isLink: false, read }, stats, isSettled: true };
    }
    const { id, text } = readContent(absolute, stats.size, this.#algorithm);
    return { entry: { id, isLink: false, read: () => text }, stats, isSettled };
  }

  #copied(absolute: string, stats: Stats, id: string, blobs: Blobs): Sighting {
    let text = stats.size > MAX_FILE_BYTES ? standIn('too large', id) : undefined;
    const copy = once(() => blobs.order(id));
    return {
      entry: { id, isLink: false, read: () => (text ??= this.#readIfUnchanged(absolute, stats) ?? copy()()) },
      stats,
      isSettled: true,
      retire: () => {
        if (text === undefined) copy();
      },
    };
  }

  #readIfUnchanged(absolute: string, stats: Stats): string | undefined {
    if (!isSameVersion(stats, statOf(absolute))) return undefined;
    const { text } = readContent(absolute, stats.size, this.#algorithm);
    return isSameVersion(stats, statOf(absolute)) ? text : undefined;
  }
}
