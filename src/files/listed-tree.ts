import { posix } from 'node:path';
import { once, perObject, remember } from '../support/memo.js';
import type { Listing } from './listing.js';
import { directoryOf, relativePath } from './paths.js';
import type { FileKind, ExternalFiles } from './external-files.js';
import type { Tree } from './tree.js';

/** Where a path leads once links are followed. */
interface Place {
  readonly path: string;
  readonly kind: FileKind;
  readonly isOwn: boolean;
}

const ROOT: Place = { path: '', kind: 'directory', isOwn: true };
const MOST_LINKS = 40;

/** A listing with its external files. Links are followed within the tree, so a workspace link leads to this version. */
export class ListedTree implements Tree {
  readonly root: string;
  readonly listing: Listing;
  readonly external: ExternalFiles;
  readonly #directories = new Map<string, Place>([['', ROOT]]);

  constructor(listing: Listing, external: ExternalFiles) {
    this.root = external.root;
    this.listing = listing;
    this.external = external;
  }

  readonly paths: () => readonly string[] = once(() => {
    const { paths, links } = this.listing.shape;
    const notFiles = new Set(links().filter((path) => !this.isFile(path)));
    return notFiles.size === 0 ? paths() : paths().filter((path) => !notFiles.has(path));
  });

  read(path: string): string | undefined {
    const place = this.#follow(path);
    return place.kind === 'file' ? this.#contentAt(place) : undefined;
  }

  isFile(path: string): boolean {
    return this.#follow(path).kind === 'file';
  }

  isDirectory(path: string): boolean {
    return this.#follow(path).kind === 'directory';
  }

  realPath(path: string): string {
    return this.#follow(path).path;
  }

  #contentAt({ path, isOwn }: Place): string {
    return isOwn ? (this.listing.entries.get(path)?.read() ?? '') : this.external.read(path);
  }

  #follow(path: string, links: number = 0): Place {
    if (path === '') return ROOT;
    if (this.listing.entries.get(path)?.isLink === false) return { path, kind: 'file', isOwn: true };
    const above = directoryOf(path);
    const parent = remember(this.#directories, above, () => this.#follow(above, links));
    const place = this.#child(parent, path.slice(path.lastIndexOf('/') + 1));
    if (place.kind !== 'link') return place;
    if (links >= MOST_LINKS) return { ...place, kind: 'none' };
    return this.#follow(this.#normalised(parent.path, this.#contentAt(place)), links + 1);
  }

  #child(parent: Place, name: string): Place {
    const joined = parent.path === '' ? name : `${parent.path}/${name}`;
    const isPlain = !parent.path.startsWith('..') && !/^\.{0,2}$/.test(name);
    const path = isPlain ? joined : this.#normalised(parent.path, name);
    if (path === '') return ROOT;
    if (parent.kind !== 'directory') return { path, kind: 'none', isOwn: true };
    const entry = this.listing.entries.get(path);
    if (entry) return { path, kind: entry.isLink ? 'link' : 'file', isOwn: true };
    const { external } = this;
    const isOwn = parent.isOwn && !external.externalRoots.has(path) && path !== '..';
    if (this.listing.shape.directories().has(path)) return { path, kind: 'directory', isOwn };
    if (!isOwn) return { path, kind: external.kind(path), isOwn };
    return { path, kind: external.directoriesAboveRoots().has(path) ? 'directory' : 'none', isOwn };
  }

  #normalised(directory: string, target: string): string {
    const slashed = target.replaceAll('\\', '/');
    const isAbsolute = /^([a-z]:)?\//i.test(slashed);
    return relativePath(
      this.root,
      isAbsolute ? posix.normalize(slashed) : posix.join(this.root, directory, slashed),
    );
  }
}

const trees = perObject((external: ExternalFiles) =>
  perObject((listing: Listing) => new ListedTree(listing, external)),
);

/** The same listing and external files give the same tree, and with it every fact that was cached on it. */
export function listedTree(listing: Listing, external: ExternalFiles): ListedTree {
  return trees(external)(listing);
}
