import { readdirSync } from 'node:fs';
import type { DiskFiles } from './disk-files.js';
import { IGNORE_FILE, type IgnoreRules } from './ignore-rules.js';
import type { FileEntry } from './listing.js';
import { absolutePath, directoryOf } from './paths.js';
import { statOf } from './file-stats.js';
import { kindOf } from './external-files.js';
import type { Tracking } from './tracking.js';
import { isWriteLeftover } from './write-names.js';

interface Folder {
  readonly children: Set<string>;
  /** Undefined in an ignored folder, where only tracked files are the project's own. */
  readonly rules: IgnoreRules | undefined;
}

const NEVER_OWN = /(^|\/)(\.git|node_modules)$/;

/** Walks the disk, whole or in part, and keeps track of which paths are the project's own files. */
export class Scan {
  /** Each own file that was visited, and undefined for each that is gone. The reader clears it. */
  readonly found = new Map<string, FileEntry | undefined>();
  /** Where the external files begin. */
  readonly externalRoots = new Set<string>();
  readonly #root: string;
  readonly #files: DiskFiles;
  readonly #watch: (directory: string) => void;
  readonly #folders = new Map<string, Folder>();
  #time = 0;

  constructor(root: string, files: DiskFiles, watch: (directory: string) => void) {
    this.#root = root;
    this.#files = files;
    this.#watch = watch;
  }

  /** Looks again at these paths and all below them. */
  visit(paths: Iterable<string>, tracking: Tracking): void {
    this.#time = Date.now();
    for (const touched of paths) {
      // Folders above the root are watched for the packages in them.
      if (touched.startsWith('../')) continue;
      const decidesForFolder = /(^|\/)\.git(ignore)?$/.test(touched);
      const path = decidesForFolder ? directoryOf(touched) : touched;
      const parent = this.#folders.get(directoryOf(path));
      if (path === '')
        this.#enter('', readdirAfter(this.#watch, this.#root, ''), tracking.ignoreRules, tracking);
      else if (parent) this.#visit(path, parent, tracking);
    }
  }

  #visit(path: string, parent: Folder, tracking: Tracking): void {
    const stats = isWriteLeftover(path) ? undefined : statOf(absolutePath(this.#root, path));
    const kind = kindOf(stats);
    if (stats === undefined || kind === 'none') {
      parent.children.delete(path);
      return this.#drop(path);
    }
    parent.children.add(path);
    if (NEVER_OWN.test(path)) return this.#leaveOut(path);
    if (kind === 'directory') return this.#visitDirectory(path, parent, tracking);
    if (!tracking.tracksFile(path) && (parent.rules?.ignores(path, false) ?? true))
      return this.#leaveOut(path);
    if (this.#folders.has(path)) this.#drop(path);
    this.externalRoots.delete(path);
    this.found.set(path, this.#files.entryAt(path, stats, this.#time));
  }

  #visitDirectory(path: string, parent: Folder, tracking: Tracking): void {
    const isTracked = tracking.tracksFilesIn(path);
    const rules = parent.rules?.ignores(path, true) === false ? parent.rules : undefined;
    if (!rules && !isTracked) return this.#leaveOut(path);
    let names: string[];
    try {
      names = readdirAfter(this.#watch, this.#root, path);
    } catch (error) {
      if (!['EACCES', 'EPERM', 'ENOENT'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
      return this.#leaveOut(path);
    }
    // A submodule, or another worktree.
    if (!isTracked && names.includes('.git')) return this.#leaveOut(path);
    if (!this.#folders.has(path)) this.#drop(path);
    this.#enter(path, names, rules, tracking);
  }

  #enter(
    path: string,
    names: readonly string[],
    outerRules: IgnoreRules | undefined,
    tracking: Tracking,
  ): void {
    const prefix = path === '' ? '' : `${path}/`;
    const ownRules = names.includes(IGNORE_FILE) ? absolutePath(this.#root, prefix + IGNORE_FILE) : undefined;
    const folder = {
      children: new Set(names.map((name) => prefix + name)),
      rules: outerRules?.inside(path, ownRules),
    };
    for (const old of this.#folders.get(path)?.children ?? []) if (!folder.children.has(old)) this.#drop(old);
    this.#folders.set(path, folder);
    for (const child of folder.children) this.#visit(child, folder, tracking);
  }

  #leaveOut(path: string): void {
    this.#drop(path);
    this.externalRoots.add(path);
  }

  #drop(path: string): void {
    for (const child of this.#folders.get(path)?.children ?? []) this.#drop(child);
    this.#folders.delete(path);
    this.externalRoots.delete(path);
    this.#files.forget(path);
    this.found.set(path, undefined);
  }
}

/** The watch comes first, so that no write falls between the two. */
function readdirAfter(watch: (directory: string) => void, root: string, directory: string): string[] {
  watch(directory);
  return readdirSync(absolutePath(root, directory));
}
