import { ancestorsOf } from '../files/paths.js';
import type { Tree } from '../files/tree.js';
import { textsIn } from '../support/record.js';
import { withoutSecrets } from '../support/secrets/mask.js';
import type { Message } from '../verdict/message.js';
import type { Violation } from '../verdict/violation.js';
import { MESSAGES } from './messages.js';
import { nearestNames } from './near.js';
import { Refusal } from './refusal.js';

/** Turns a path as written into its path in the tree; undefined if it is outside the root. */
export type Locate = (writtenPath: string) => string | undefined;

const MAX_PATH_LENGTH = 4096;

/** A tree with the mutations so far applied to it. */
export class Draft {
  /** The paths that the current mutation has written or removed. A moved file counts under its new path. */
  readonly touched = new Set<string>();
  /** The file being worked on, which a refusal is about. */
  focus: string = '.';
  readonly #tree: Tree;
  readonly #locate: Locate;
  readonly #texts = new Map<string, string | null>();
  readonly #origins = new Map<string, string>();
  readonly #directories = new Set<string>();
  readonly #onMove: (from: string, to: string) => void;

  constructor(tree: Tree, locate: Locate, onMove: (from: string, to: string) => void) {
    this.#tree = tree;
    this.#locate = locate;
    this.#onMove = onMove;
  }

  /** The texts that differ from the tree's. */
  get edits(): Map<string, string | null> {
    const differs = ([path, text]: [string, string | null]): boolean =>
      text === null ? this.#tree.isFile(path) : text !== this.#tree.read(path);
    return new Map([...this.#texts].filter(differs));
  }

  /** For each moved or copied file, its path in the tree. */
  get moves(): Map<string, string> {
    return new Map([...this.#origins].filter(([to, from]) => to !== from && this.#tree.isFile(from)));
  }

  /** A refusal of `input` as a violation. It may quote that or the file, so their secrets are masked. */
  violationOf(refusal: Refusal, input: unknown, message?: Message): Violation {
    const text = this.#texts.get(this.focus) ?? this.#tree.read(this.focus);
    return withoutSecrets(refusal.toViolation(this.focus, message), [text, ...textsIn(input)]);
  }

  locate(written: string): string {
    if (written.length > MAX_PATH_LENGTH) {
      throw new Refusal('invalid-target', MESSAGES.pathTooLong({ limit: MAX_PATH_LENGTH }), { path: '.' });
    }
    const path = this.#locate(written);
    if (path === undefined) {
      throw new Refusal('outside-root', MESSAGES.outsideRoot({ written }), { path: written });
    }
    this.focus = path;
    if (/[/\\]$/.test(written) || this.#directories.has(path) || this.#tree.isDirectory(path)) {
      throw new Refusal('invalid-target', MESSAGES.isFolder({ path }), { path });
    }
    return path;
  }

  has(path: string): boolean {
    return this.#texts.has(path) ? this.#texts.get(path) !== null : this.#tree.isFile(path);
  }

  read(path: string): string {
    this.#assertExists(path);
    const text = this.#texts.get(path) ?? this.#tree.read(path);
    if (text !== undefined) return text;
    throw new Refusal('invalid-target', MESSAGES.notText({ path }), { path });
  }

  write(path: string, text: string): void {
    const folders = ancestorsOf(path).slice(0, -1);
    const blocker = folders.find((folder) => this.has(folder));
    if (blocker !== undefined) {
      throw new Refusal('invalid-target', MESSAGES.parentIsFile({ blocker, path }), { path });
    }
    for (const folder of folders) this.#directories.add(folder);
    this.#texts.set(path, text);
    this.touched.add(path);
  }

  /** Writes a file that must not exist yet. */
  create(path: string, text: string): void {
    this.#assertFree(path);
    this.write(path, text);
  }

  remove(path: string): void {
    this.#assertExists(path);
    this.#texts.set(path, null);
    this.#origins.delete(path);
    this.touched.add(path);
  }

  move(from: string, to: string): void {
    const text = this.read(from);
    const origin = this.#origins.get(from) ?? from;
    this.#assertFree(to);
    this.remove(from);
    this.touched.delete(from);
    this.write(to, text);
    this.#origins.set(to, origin);
    this.#onMove(from, to);
  }

  /** The copy takes the mode and encoding of its source, whatever its text. */
  copy(from: string, to: string, text: string): void {
    this.create(to, text);
    this.#origins.set(to, this.#origins.get(from) ?? from);
  }

  #assertFree(path: string): void {
    if (!this.has(path)) return;
    throw new Refusal('invalid-target', MESSAGES.alreadyExists({ path }), { path });
  }

  #assertExists(path: string): void {
    if (this.has(path)) return;
    if (this.#texts.has(path)) throw new Refusal('invalid-target', MESSAGES.goneEarlier({ path }), { path });
    const paths = [...this.#tree.paths(), ...this.#texts.keys()].filter((other) => this.has(other));
    const near = nearestNames(path, paths, '/');
    throw new Refusal('invalid-target', MESSAGES.noSuchFile({ path, near }), { path });
  }
}
