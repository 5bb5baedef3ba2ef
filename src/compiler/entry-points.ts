import type { Codebase } from './codebase.js';

/** One thing that consumers can import from a package. */
export interface PublishedEntry {
  /** What a consumer writes, such as `shop` or `shop/cart`. */
  readonly specifier: string;
  /** The package.json that publishes it. */
  readonly manifest: string;
  /** The source files behind it: more than one where conditions differ, none if it could not be mapped. */
  readonly sources: readonly string[];
}

/** What the package.json files of a tree publish. Private packages and applications publish nothing. */
export function publishedEntries(_codebase: Codebase): readonly PublishedEntry[] {
  return [];
}
