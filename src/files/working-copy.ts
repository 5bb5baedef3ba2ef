import { once, remember } from '../support/memo.js';
import { DiskFiles } from './disk-files.js';
import type { Repository } from './git.js';
import { Blobs, type GitFile } from './git-objects.js';
import { nameKey } from './git-settings.js';
import { type ListedTree, listedTree } from './listed-tree.js';
import { type FileEntry, Listing } from './listing.js';
import { commitFileOf } from './paths.js';
import { Scan } from './scan.js';
import { ExternalFiles } from './external-files.js';
import { checkedOutCommit } from './submodules.js';
import { type Tracking, trackingIn } from './tracking.js';
import { Watcher } from './watcher.js';

/** A folder on disk, as a series of immutable trees. */
export class WorkingCopy {
  readonly repository: Repository | undefined;
  readonly #blobs: Blobs | undefined;
  readonly #watcher: Watcher;
  readonly #files: DiskFiles;
  readonly #scan: Scan;
  readonly #tracking: () => Tracking;
  /** What the last scan went by; undefined if none has run to its end. */
  #scannedWith: Tracking | undefined;
  /** The tracked files that a sparse checkout keeps off the disk. They are not deleted. */
  #sparse = new Map<string, FileEntry>();
  /** What reads each submodule's commit, by its folder. */
  readonly #submodules = new Map<string, () => string | undefined>();
  #listing = new Listing();
  #external: ExternalFiles;

  constructor(root: string, repository: Repository | undefined, watch: boolean) {
    this.repository = repository;
    this.#blobs = repository && new Blobs(repository);
    this.#watcher = new Watcher(root, watch);
    const addWatch = (directory: string): void => this.#watcher.add(directory);
    this.#files = new DiskFiles(root, repository, this.#blobs);
    this.#scan = new Scan(root, this.#files, addWatch);
    this.#external = new ExternalFiles(root, addWatch);
    this.#tracking = trackingIn(repository);
    const time = Date.now();
    if (repository) this.#files.findCopies(repository, this.#tracking().index, time);
  }

  /** `thorough` compares every file's times, and so also finds the writes that raise no event. */
  async snapshot(thorough: boolean = false): Promise<ListedTree> {
    const reported = await this.#watcher.drain();
    const previous = this.#scannedWith;
    this.#scannedWith = undefined;
    const tracking = this.#tracking();
    const touched = thorough || tracking !== previous ? undefined : reported;
    if (touched?.size !== 0) {
      this.#scan.visit(touched ?? [''], tracking);
      this.#updateListing(tracking === previous ? undefined : tracking);
      this.#updateExternalFiles(touched);
    }
    this.#updateSubmodules(tracking);
    this.#scannedWith = tracking;
    return listedTree(this.#listing, this.#external);
  }

  /**
   * Files that git holds, as a tree among the external files of the last snapshot. One that git would find unchanged
   * has the name and text that it has on disk.
   */
  treeOf(held: ReadonlyMap<string, GitFile>): ListedTree {
    const files = this.#respelled(held);
    const onDisk = this.#listing.entries;
    const differing = [...files].filter(([path, { id, isLink, isSubmodule }]) => {
      const entry = onDisk.get(path);
      return !isLink && !isSubmodule && entry?.isLink === false && entry.id !== id;
    });
    const addedIds =
      this.repository &&
      this.#files.addedIds(
        this.repository,
        differing.map(([path]) => path),
      );
    const entries = [...files].map(([path, file]): [string, FileEntry] => {
      const entry = onDisk.get(path);
      const isSame = entry?.isLink === file.isLink && [entry.id, addedIds?.get(path)].includes(file.id);
      return [
        path,
        isSame ? entry : { ...file, read: file.isSubmodule ? () => file.id : this.#order(path, file) },
      ];
    });
    return listedTree(new Listing(new Map(entries)), this.#external);
  }

  close(): void {
    this.#watcher.close();
  }

  /** Where git ignores letter case or Unicode form, the disk may spell a tracked file's name in another way. */
  #respelled(files: ReadonlyMap<string, GitFile>): ReadonlyMap<string, GitFile> {
    const { index, names } = this.#tracking();
    if (!names.ignoresCase && !names.precomposes) return files;
    const onDisk = this.#listing.entries;
    const untracked = [...onDisk.keys()].filter((path) => !index.has(path) && !files.has(path));
    if (untracked.length === 0) return files;
    const spellings = new Map(untracked.map((path) => [nameKey(path, names), path]));
    return new Map(
      [...files].map(([path, file]) => [
        (!onDisk.has(path) && spellings.get(nameKey(path, names))) || path,
        file,
      ]),
    );
  }

  #order(path: string, { id, isLink }: Pick<GitFile, 'id' | 'isLink'>): () => string {
    if (!this.#blobs) throw new TypeError('Only a folder in a git repository has blobs.');
    return this.#blobs.order(id, isLink ? undefined : path);
  }

  #updateListing(newTracking: Tracking | undefined): void {
    const { found } = this.#scan;
    if (newTracking) {
      const wasSparse = this.#sparse;
      this.#sparse = new Map();
      for (const [path, { id, isLink, tag }] of newTracking.index) {
        if (tag.toUpperCase() !== 'S') continue;
        const known = wasSparse.get(path);
        this.#sparse.set(
          path,
          known?.id === id ? known : { id, isLink, read: once(() => this.#order(path, { id, isLink })()) },
        );
      }
      for (const path of [...wasSparse.keys(), ...this.#sparse.keys()])
        if (!found.has(path)) found.set(path, undefined);
    }
    const changes = new Map<string, FileEntry | undefined>();
    for (const [path, onDisk] of found) {
      const entry = onDisk ?? this.#sparse.get(path);
      if (entry !== this.#listing.entries.get(path)) changes.set(path, entry);
    }
    found.clear();
    this.#listing = this.#listing.with(changes);
  }

  #updateSubmodules({ submodules }: Tracking): void {
    const changes = new Map<string, FileEntry | undefined>();
    for (const folder of new Set([...this.#submodules.keys(), ...submodules.keys()])) {
      const checkedOut = remember(this.#submodules, folder, () =>
        checkedOutCommit(this.#external.root, folder),
      );
      const id = submodules.has(folder) ? (checkedOut() ?? submodules.get(folder)) : undefined;
      if (id !== this.#listing.entries.get(commitFileOf(folder))?.id)
        changes.set(
          commitFileOf(folder),
          id === undefined ? undefined : { id, isLink: false, read: () => id },
        );
    }
    this.#listing = this.#listing.with(changes);
  }

  #updateExternalFiles(touched: ReadonlySet<string> | undefined): void {
    const old = this.#external;
    const { externalRoots } = this.#scan;
    const hasSameTops =
      externalRoots.size === old.externalRoots.size &&
      [...externalRoots].every((path) => old.externalRoots.has(path));
    if (
      hasSameTops &&
      touched &&
      ![...touched].some((path) => old.wasAskedFor(path) || old.directoriesAboveRoots().has(path))
    )
      return;
    this.#external = old.refreshed(hasSameTops ? old.externalRoots : new Set(externalRoots));
  }
}
