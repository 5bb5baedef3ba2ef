import { perObject, remember } from '../support/memo.js';
import { plainText } from '../support/text.js';
import type { Change } from '../files/change.js';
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

interface Origin {
  readonly codebase: Codebase;
  readonly changed: ReadonlySet<string>;
}

/** A tree as the compiler sees it. Everything is worked out on demand, once. */
export class Codebase {
  readonly tree: Tree;
  /** @internal */
  readonly resolver: Resolver;
  readonly #origin: Origin | undefined;
  readonly #syntax = new Map<string, ts.SourceFile | undefined>();
  readonly #imports = new Map<string, readonly ResolvedImport[]>();

  /** @internal */
  constructor(tree: Tree, resolver: Resolver, origin?: Origin) {
    this.tree = tree;
    this.resolver = resolver;
    this.#origin = origin;
  }

  /** A file's text with no byte-order mark and LF line endings. */
  text(path: string): string | undefined {
    const text = this.tree.read(path);
    return text === undefined ? undefined : plainText(text);
  }

  /** Undefined if there is no such file, or it is neither TypeScript nor JavaScript. */
  syntax(path: string): ts.SourceFile | undefined {
    if (this.#origin?.changed.has(path) === false) return this.#origin.codebase.syntax(path);
    return remember(this.#syntax, path, () => {
      const text = isSourcePath(path) ? this.text(path) : undefined;
      return text === undefined ? undefined : parse(path, text);
    });
  }

  imports(path: string): readonly ResolvedImport[] {
    if (this.#origin?.changed.has(path) === false && this.#origin.codebase.resolver === this.resolver) {
      return this.#origin.codebase.imports(path);
    }
    return remember(this.#imports, path, () => {
      const file = this.syntax(path);
      return (file ? importSitesOf(file) : []).map((site) => ({
        ...site,
        resolved: this.resolver.resolve(path, site.specifier, site.kind),
      }));
    });
  }
}

export const codebaseOf: (tree: Tree) => Codebase = perObject(
  (tree: Tree) => new Codebase(tree, new Resolver(tree)),
);

export interface Codebases {
  readonly before: Codebase;
  readonly after: Codebase;
}

/** Both sides of a change. The after side takes over from the before side all that the change leaves alone. */
export const codebasesOf: (change: Change) => Codebases = perObject((change: Change) => {
  const before = codebaseOf(change.before);
  const resolver = before.resolver.after(change);
  const changed = new Set(change.files.map((file) => file.path));
  return { before, after: new Codebase(change.after, resolver, { codebase: before, changed }) };
});
