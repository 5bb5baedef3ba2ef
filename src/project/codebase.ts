import { perObject, remember } from '../support/memo.js';
import { plainText } from '../support/text.js';
import type { Change } from '../files/change.js';
import { changeOf, differInOwnFilesOnly } from '../files/compare-trees.js';
import { isSourcePath } from '../files/paths.js';
import type { Tree } from '../files/tree.js';
import { type ImportSite, importSitesOf } from '../syntax/imports.js';
import { parse } from '../syntax/parse.js';
import { Resolver } from './resolver.js';
import type { ts } from '../syntax/ts.js';

export interface ResolvedImport extends ImportSite {
  /** The file that it leads to, which may be an installed one; undefined if there is none. */
  readonly resolved: string | undefined;
}

/** @internal */
export interface Origin {
  readonly codebase: Codebase;
  /** From that codebase to this one. */
  readonly change: Change;
}

/** A tree as the compiler sees it. Everything is worked out on demand, once. */
export class Codebase {
  readonly tree: Tree;
  /** @internal */
  readonly resolver: Resolver;
  /** @internal */
  readonly origin: Origin | undefined;
  readonly #changed: ReadonlySet<string>;
  readonly #syntax = new Map<string, ts.SourceFile | undefined>();
  readonly #imports = new Map<string, readonly ResolvedImport[]>();

  /** @internal */
  constructor(tree: Tree, resolver: Resolver, origin?: Origin) {
    this.tree = tree;
    this.resolver = resolver;
    this.origin = origin;
    this.#changed = new Set(origin?.change.files.map(({ path }) => path));
  }

  /** A file's text with no byte-order mark and LF line endings. */
  text(path: string): string | undefined {
    const text = this.tree.read(path);
    return text === undefined ? undefined : plainText(text);
  }

  /** Undefined if there is no such file, or it is neither TypeScript nor JavaScript. */
  syntax(path: string): ts.SourceFile | undefined {
    if (this.origin && !this.#changed.has(path)) return this.origin.codebase.syntax(path);
    return remember(this.#syntax, path, () => {
      const text = isSourcePath(path) ? this.text(path) : undefined;
      return text === undefined ? undefined : parse(path, text);
    });
  }

  imports(path: string): readonly ResolvedImport[] {
    if (this.origin?.codebase.resolver === this.resolver && !this.#changed.has(path))
      return this.origin.codebase.imports(path);
    return remember(this.#imports, path, () => {
      const file = this.syntax(path);
      return (file ? importSitesOf(file) : []).map((site) => ({
        ...site,
        resolved: this.resolver.resolve(path, site.specifier, site.kind),
      }));
    });
  }
}

/** Past this share of the files, keeping track of what differs saves too little. */
const NEAR_SHARE = 0.25;

const codebases = new WeakMap<Tree, Codebase>();

/** Always from a codebase with no origin of its own, so that no chain of old trees builds up. */
function takenOver(tree: Tree, near: Codebase): Codebase | undefined {
  const first = near.origin?.codebase ?? near;
  if (!differInOwnFilesOnly(first.tree, tree)) return undefined;
  const change = changeOf(first.tree, tree);
  if (change.files.length > first.tree.paths().length * NEAR_SHARE) return undefined;
  const resolver = first.resolver.forBaseAfter(change);
  return resolver && new Codebase(tree, resolver, { codebase: first, change });
}

/** `near` is a tree that may differ in few files. What is known about the others is taken over from it. */
export function codebaseOf(tree: Tree, near?: Tree): Codebase {
  return remember(codebases, tree, () => {
    const known = near && codebases.get(near);
    return (known && takenOver(tree, known)) ?? new Codebase(tree, new Resolver(tree));
  });
}

export interface Codebases {
  readonly before: Codebase;
  readonly after: Codebase;
}

/** Both sides of a change. The after side takes over from the before side all that the change leaves alone. */
export const codebasesOf: (change: Change) => Codebases = perObject((change: Change) => {
  const before = codebaseOf(change.before);
  const resolver = before.resolver.after(change);

  return { before, after: new Codebase(change.after, resolver, { codebase: before, change }) };
});
