import { once, remember } from '../support/memo.js';
import { absolutePath, ancestorsOf, directoryOf, joinPath, relativePath } from '../tree/paths.js';
import type { Tree } from '../tree/tree.js';
import { treeHost } from './tree-host.js';
import { ts } from './ts.js';

/** A tsconfig.json or jsconfig.json with its `extends` applied, or the defaults where there is none. */
export interface Tsconfig {
  /** Undefined for the defaults. */
  readonly path: string | undefined;
  /** Paths in the options are absolute. */
  readonly options: ts.CompilerOptions;
  readonly references: readonly string[];
  /** The files that `files`, `include` and `exclude` select. */
  files(): ReadonlySet<string>;
}

const CONFIG_NAMES = ['tsconfig.json', 'jsconfig.json'];

/** The compiler configurations of one tree. */
export class Tsconfigs {
  readonly #tree: Tree;
  readonly #byPath = new Map<string, Tsconfig>();
  readonly #nearest = new Map<string, Tsconfig>();
  readonly #defaults: Tsconfig;

  constructor(tree: Tree) {
    this.#tree = tree;
    this.#defaults = {
      path: undefined,
      options: {
        module: ts.ModuleKind.Preserve,
        moduleResolution: ts.ModuleResolutionKind.Bundler,
        allowJs: true,
      },
      references: [],
      files: once(() => new Set(tree.paths())),
    };
  }

  /** The nearest configuration above a file or, if that is a solution, its project that holds the file. */
  governing(path: string): Tsconfig {
    const nearest = remember(this.#nearest, directoryOf(path), () => {
      const found = ancestorsOf(path)
        .flatMap((directory) => CONFIG_NAMES.map((name) => joinPath(directory, name)))
        .find((candidate) => this.#tree.isFile(candidate));
      return found === undefined ? this.#defaults : this.at(found);
    });
    if (nearest.references.length === 0) return nearest;
    return this.withReferences(nearest).find((config) => config.files().has(path)) ?? nearest;
  }

  /** A configuration, then every one that it refers to, directly or not. */
  withReferences(config: Tsconfig): Tsconfig[] {
    const found = new Set([config]);
    for (const { references } of found) for (const path of references) found.add(this.at(path));
    return [...found];
  }

  at(path: string): Tsconfig {
    return remember(this.#byPath, path, () => {
      const { root } = this.#tree;
      const host = treeHost(this.#tree);
      // Listing the files walks the whole tree, and most callers want only the options.
      const { options, projectReferences = [] } = this.#parse(path, { ...host, readDirectory: () => [] });
      return {
        path,
        options,
        references: projectReferences.map((reference) =>
          relativePath(root, ts.resolveProjectReferencePath(reference)),
        ),
        files: once(() => new Set(this.#parse(path, host).fileNames.map((name) => relativePath(root, name)))),
      };
    });
  }

  #parse(path: string, host: ts.ParseConfigHost): ts.ParsedCommandLine {
    const absolute = absolutePath(this.#tree.root, path);
    const source = ts.readJsonConfigFile(absolute, (name) => host.readFile(name));
    return ts.parseJsonSourceFileConfigFileContent(source, host, directoryOf(absolute), undefined, absolute);
  }
}
