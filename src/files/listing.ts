import { once, perObject } from '../support/memo.js';
import { sorted } from '../support/order.js';
import { directoryOf } from './paths.js';

/** One version of one of the project's own files. */
export interface FileEntry {
  /** Git's id for the bytes, where it is known. */
  readonly id: string | undefined;
  readonly isLink: boolean;
  /** The text, or a link's target. It is the same on every call, whatever has happened on disk. */
  read(): string;
}

interface Shape {
  readonly paths: () => readonly string[];
  readonly links: () => readonly string[];
  readonly directories: () => ReadonlySet<string>;
}

export function directoriesAbove(paths: Iterable<string>): Set<string> {
  const directories = new Set(['']);
  for (const path of paths) {
    for (let above = directoryOf(path); !directories.has(above); above = directoryOf(above))
      directories.add(above);
  }
  return directories;
}

function shapeOf(entries: ReadonlyMap<string, FileEntry>): Shape {
  const paths = [...entries.keys()];
  const links = paths.filter((path) => entries.get(path)?.isLink);
  return {
    paths: once(() => sorted(paths)),
    links: () => links,
    directories: once(() => directoriesAbove(paths)),
  };
}

/** The project's own files at one moment. */
export class Listing {
  readonly entries: ReadonlyMap<string, FileEntry>;
  /** Shared among the listings that differ only in what files hold. */
  readonly shape: Shape;

  constructor(entries: ReadonlyMap<string, FileEntry> = new Map(), shape: Shape = shapeOf(entries)) {
    this.entries = entries;
    this.shape = shape;
  }

  /** Undefined removes a path. */
  with(changes: ReadonlyMap<string, FileEntry | undefined>): Listing {
    if (changes.size === 0) return this;
    const entries = new Map(this.entries);
    let keepsShape = true;
    for (const [path, entry] of changes) {
      keepsShape &&= entries.get(path)?.isLink === entry?.isLink;
      if (entry) entries.set(path, entry);
      else entries.delete(path);
    }
    return new Listing(entries, keepsShape ? this.shape : undefined);
  }
}

const comparisons = perObject((left: Listing) =>
  perObject((right: Listing) => {
    const paths: string[] = [];
    for (const [path, entry] of left.entries) {
      const other = right.entries.get(path);
      if (entry !== other && (entry.id === undefined || entry.id !== other?.id)) paths.push(path);
    }
    if (left.shape !== right.shape)
      for (const path of right.entries.keys()) if (!left.entries.has(path)) paths.push(path);
    return paths;
  }),
);

/** The paths that may differ, found without reading a file. */
export function pathsApart(left: Listing, right: Listing): readonly string[] {
  return left === right ? [] : comparisons(left)(right);
}
