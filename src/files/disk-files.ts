import { readlinkSync, type Stats } from 'node:fs';
import { once } from '../support/memo.js';
import { blobId, MAX_FILE_BYTES, readContent, placeholder } from './content.js';
import { GitError, type Repository } from './git.js';
import type { Blobs, IndexFile } from './git-objects.js';
import type { FileEntry } from './listing.js';
import { absolutePath } from './paths.js';
import { isSameVersion, statOf, wasSettledAt } from './file-stats.js';

interface SeenFile {
  readonly entry: FileEntry;
  readonly stats: Stats;
  /** Whether the same `stats` later prove the same content. */
  readonly isSettled: boolean;
  /** Called when the disk no longer holds this version. */
  readonly retire?: () => void;
  addedId?: string;
}

/** Windows allows a command line 32,000 characters. */
const PATHS_PER_CALL = 120;

/** None if a file cannot be read or a filter fails. The files then count as changed. */
function hashed(repository: Repository, paths: readonly string[]): string[] {
  try {
    return repository.text(['hash-object', '--', ...paths]).split('\n');
  } catch (error) {
    if (error instanceof GitError) return [];
    throw error;
  }
}

/**
 * Turns files on disk into entries. An entry must outlive its file, so a file is read at once unless git holds a
 * copy of it; that keeps a large clean checkout cheap to open.
 */
export class DiskFiles {
  readonly #root: string;
  readonly #algorithm: string | undefined;
  readonly #blobs: Blobs | undefined;
  readonly #seen = new Map<string, SeenFile>();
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
  entryAt(path: string, stats: Stats, time: number): FileEntry {
    const old = this.#seen.get(path);
    if (old?.isSettled && isSameVersion(old.stats, stats)) return old.entry;
    const found = this.#look(path, stats, time, old === undefined);
    const { id, isLink } = found.entry;
    const isSame = id !== undefined && id === old?.entry.id && isLink === old.entry.isLink;
    if (isSame && !old.retire) {
      this.#seen.set(path, { ...found, entry: old.entry });
      return old.entry;
    }
    old?.retire?.();
    this.#seen.set(path, found);
    return found.entry;
  }

  /** The id that git would give each file on adding it: after line endings, encodings and clean filters. */
  addedIds(repository: Repository, paths: readonly string[]): Map<string, string | undefined> {
    const isAsSeen = (path: string): boolean =>
      isSameVersion(this.#seen.get(path)?.stats, statOf(absolutePath(this.#root, path)));
    const unknown = paths.filter((path) => this.#seen.get(path)?.addedId === undefined && isAsSeen(path));
    for (let start = 0; start < unknown.length; start += PATHS_PER_CALL) {
      const batch = unknown.slice(start, start + PATHS_PER_CALL);
      const ids = hashed(repository, batch);
      for (const [index, path] of batch.entries()) {
        const seen = this.#seen.get(path);
        if (seen && isAsSeen(path)) seen.addedId = ids[index];
      }
    }
    return new Map(paths.map((path) => [path, this.#seen.get(path)?.addedId]));
  }

  forget(path: string): void {
    this.#seen.get(path)?.retire?.();
    this.#seen.delete(path);
  }

  #look(path: string, stats: Stats, time: number, isFirst: boolean): SeenFile {
    const absolute = absolutePath(this.#root, path);
    const isSettled = wasSettledAt(stats, time);
    if (stats.isSymbolicLink()) {
      const target = readlinkSync(absolute);
      const id = blobId(Buffer.from(target), this.#algorithm);
      return { entry: { id, isLink: true, read: () => target }, stats, isSettled };
    }
    const copyId =
      isFirst && this.#copies && wasSettledAt(stats, this.#copies.time) ? this.#copies.idOf(path) : undefined;
    if (copyId !== undefined && this.#blobs) return this.#copied(path, stats, copyId, this.#blobs);
    if (stats.size > MAX_FILE_BYTES) {
      const read = once(() => this.#readIfUnchanged(absolute, stats) ?? placeholder('too large', 'replaced'));
      return { entry: { id: undefined, isLink: false, read }, stats, isSettled: true };
    }
    const { id, text } = readContent(absolute, stats.size, this.#algorithm);
    return { entry: { id, isLink: false, read: () => text }, stats, isSettled };
  }

  #copied(path: string, stats: Stats, id: string, blobs: Blobs): SeenFile {
    const absolute = absolutePath(this.#root, path);
    let text = stats.size > MAX_FILE_BYTES ? placeholder('too large', id) : undefined;
    const copy = once(() => blobs.order(id, path));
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
