import { type FSWatcher, statfsSync, watch } from 'node:fs';
import { basename } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { absolutePath } from './paths.js';

/** ext, XFS, Btrfs, tmpfs, overlay, ZFS and F2FS. On a network or shared folder, others' writes raise no event. */
const LOCAL_FILE_SYSTEMS = new Set([
  0xef53, 0x58465342, 0x9123683e, 0x01021994, 0x794c7630, 0x2fc12fc1, 0xf2f52010,
]);
/** The kernel drops events silently once 16,384 wait in the queue, which all of a thread's watchers share. */
const TRUSTED_EVENTS = 2000;
const GONE = ['ENOENT', 'ENOTDIR', 'EACCES'];

let eventsInThisThread = 0;

/**
 * Says which paths were touched, or that it cannot tell. Only Linux queues an event before the write returns, so
 * that draining the queue is proof; elsewhere it can never tell, and every file's times are compared.
 */
export class Watcher {
  readonly #root: string;
  readonly #watchers = new Map<string, FSWatcher>();
  #touched: Set<string> | undefined;
  #eventsAtLastDrain = eventsInThisThread;
  #isOn: boolean;

  constructor(root: string, isWanted: boolean) {
    this.#root = root;
    this.#isOn = isWanted && process.platform === 'linux';
  }

  /** Call it before reading the folder. */
  add(directory: string): void {
    if (!this.#isOn || this.#watchers.has(directory)) return;
    const absolute = absolutePath(this.#root, directory);
    try {
      const isAbove = directory.startsWith('..');
      if (!LOCAL_FILE_SYSTEMS.has(statfsSync(absolute).type) && !isAbove) return this.close();
      const watcher = watch(absolute, { persistent: false }, (_event, name) => this.#note(directory, name));
      this.#watchers.set(
        directory,
        watcher.on('error', () => this.close()),
      );
    } catch (error) {
      // Otherwise the system's limit on watches is reached.
      if (!GONE.includes((error as NodeJS.ErrnoException).code ?? '')) this.close();
    }
  }

  /** The paths touched since the last call, or undefined if any may have been. Their folders must be added again. */
  async drain(): Promise<ReadonlySet<string> | undefined> {
    if (!this.#isOn) return undefined;
    // Whatever phase the event loop is in, it polls the queue between two turns.
    await nextTurn();
    await nextTurn();
    const mayHaveOverflowed = eventsInThisThread - this.#eventsAtLastDrain > TRUSTED_EVENTS;
    const touched = mayHaveOverflowed || !this.#isOn ? undefined : this.#touched;
    this.#eventsAtLastDrain = eventsInThisThread;
    this.#touched = new Set();
    // A watch stays with its folder, which may have been moved away or replaced.
    const moved = [...(touched ?? [])].filter((path) => this.#watchers.has(path));
    if (!touched) this.#remove(() => true);
    else if (moved.length > 0)
      this.#remove((directory) => moved.some((path) => `${directory}/`.startsWith(`${path}/`)));
    return touched;
  }

  close(): void {
    this.#isOn = false;
    this.#remove(() => true);
  }

  #note(directory: string, name: string | null): void {
    eventsInThisThread++;
    // An event on the watched folder itself carries that folder's name.
    const isAboutRoot = directory === '' && name === basename(this.#root);
    if (name === null || isAboutRoot || (this.#touched?.size ?? 0) > TRUSTED_EVENTS)
      this.#touched = undefined;
    else this.#touched?.add(directory === '' ? name : `${directory}/${name}`);
  }

  #remove(isDone: (directory: string) => boolean): void {
    for (const [directory, watcher] of this.#watchers) {
      if (!isDone(directory)) continue;
      watcher.close();
      this.#watchers.delete(directory);
    }
  }
}
