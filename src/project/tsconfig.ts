import { getFileMatcherPatterns } from '../checker/internals/configuration.js';
import {
  absolutePath,
  ancestorsOf,
  directoryOf,
  isComponentPath,
  isInstalledPath,
  isMainTsconfigPath,
  isTsconfigPath,
  joinPath,
  relativePath,
} from '../files/paths.js';
import type { Tree } from '../files/tree.js';
import { groupBy } from '../support/collections.js';
import { once, remember } from '../support/memo.js';
import { ts } from '../syntax/ts.js';
import { componentBehind } from './extensions.js';
import { treeHost } from './tree-host.js';
import { withMembersLinked } from './workspaces.js';

/** A tsconfig.json or jsconfig.json with its `extends` applied, or the defaults where there is none. */
export interface Tsconfig {
  /** Undefined for the defaults. */
  readonly path: string | undefined;
  /** Paths in the options are absolute. */
  readonly options: ts.CompilerOptions;
  readonly references: readonly string[];
  /** What it extends and is not there, so that its options are unknown: paths, or names of packages. */
  readonly missingBases: readonly string[];
  /** The files, of itself and what it extends, that do not parse. Its options are what could be recovered. */
  readonly malformed: readonly string[];
  /** The folders in which `files` and `include` start. */
  readonly inputFolders: readonly string[];
  /** The paths that `include` gives without a wildcard, whether or not they exist. */
  readonly includedFiles: readonly string[];
  /** Whether `files`, `include` and `exclude` would select a file at this path. It lists nothing. */
  readonly selects: (path: string) => boolean;
  /** The files that they select. */
  files(): ReadonlySet<string>;
}

type Settings = Omit<Tsconfig, 'files'>;

const CONFIG_NAMES = ['tsconfig.json', 'jsconfig.json'];
/** These tell another tool which files to read, or hold shared options. Nobody compiles them. */
const NOT_FOR_CHECKING = /\b(base|common|shared|\w*lint|typedoc|docs?|editor)\b[^/]*$/;
/** Nx refers to this one so that an editor finds every file of an Angular application. No build uses its options. */
const FOR_EDITOR = /(^|\/)tsconfig\.editor\.json$/;
const LAST_SYNTAX_ERROR = 1999;
const UNREADABLE_BASE = new Set([5083, 6053]);

const DEFAULTS: Settings = {
  path: undefined,
  options: {
    module: ts.ModuleKind.Preserve,
    moduleResolution: ts.ModuleResolutionKind.Bundler,
    allowJs: true,
  },
  references: [],
  missingBases: [],
  malformed: [],
  inputFolders: [''],
  includedFiles: [],
  selects: () => true,
};

/** The compiler configurations of one tree. */
export class Tsconfigs {
  readonly #tree: Tree;
  readonly #origin: Tsconfigs | undefined;
  readonly #host = once(() => treeHost(withMembersLinked(this.#tree)));
  readonly #byPath = new Map<string, Tsconfig>();
  readonly #above = new Map<string, readonly string[]>();
  readonly #governing = new Map<string, Tsconfig>();
  readonly #defaults: Tsconfig = { ...DEFAULTS, files: once(() => new Set(this.#tree.paths())) };

  /** The path of every tsconfig*.json and jsconfig*.json. */
  readonly paths: () => readonly string[] = once(
    () => this.#origin?.paths() ?? this.#tree.paths().filter(isTsconfigPath),
  );

  /** By folder, the configurations that only `tsc -p` finds, such as tsconfig.test.json. */
  readonly #lone = once(() =>
    groupBy(
      this.paths().filter((path) => !isMainTsconfigPath(path) && !NOT_FOR_CHECKING.test(path)),
      directoryOf,
    ),
  );

  /** `origin` belongs to a tree with the same configuration files, and saves reading them again. */
  constructor(tree: Tree, origin?: Tsconfigs) {
    this.#tree = tree;
    this.#origin = origin;
  }

  /**
   * As an editor finds it: the nearest configuration above a file that selects the file, itself or through
   * its references. Failing that, one under another name that selects it, or else the nearest one.
   */
  governing(path: string): Tsconfig {
    return remember(this.#governing, path, () => {
      const above = this.#configsAbove(path);
      for (const candidate of this.#candidatesFor(path)) {
        const found = this.withReferences(this.at(candidate)).find((config) => config.selects(path));
        if (found) return found;
      }
      return above[0] === undefined ? this.#defaults : this.at(above[0]);
    });
  }

  /** A configuration, then every one that it refers to, directly or not. */
  withReferences(config: Tsconfig): Tsconfig[] {
    const found = new Set([config]);
    for (const { references } of found) for (const path of references) found.add(this.at(path));
    return [...found];
  }

  at(path: string): Tsconfig {
    return remember(this.#byPath, path, () => ({
      ...(this.#origin?.at(path) ?? this.#settingsAt(path)),
      files: once(() => this.#filesOf(path)),
    }));
  }

  /** The compiler knows a component only by its compiled code. */
  #filesOf(path: string): Set<string> {
    const scripts = this.#parse(path, this.#host()).fileNames.map((name) => this.#inTree(name));
    const compiled = this.#tree.paths().filter((file) => componentBehind(file) !== undefined);
    return new Set([
      ...scripts.filter((file) => !isComponentPath(file)),
      ...compiled.filter(this.at(path).selects),
    ]);
  }

  *#candidatesFor(path: string): Generator<string> {
    yield* this.#configsAbove(path);
    if (isInstalledPath(path)) return;
    for (const directory of ancestorsOf(path)) yield* this.#lone().get(directory) ?? [];
  }

  #configsAbove(path: string): readonly string[] {
    return remember(this.#above, directoryOf(path), () =>
      ancestorsOf(path)
        .flatMap((directory) => CONFIG_NAMES.map((name) => joinPath(directory, name)))
        .filter((candidate) => !isInstalledPath(candidate) && this.#tree.isFile(candidate)),
    );
  }

  #settingsAt(path: string): Settings {
    const { root } = this.#tree;
    let matches = (_path: string): boolean => false;
    let folders: string[] = [];
    let plain: string[] = [];
    // Listing the files walks the whole tree, so keep the question that the compiler asks, and answer it later.
    const readDirectory: ts.ParseConfigHost['readDirectory'] = (
      directory,
      extensions,
      excludes,
      includes,
    ) => {
      const patterns = getFileMatcherPatterns(directory, excludes, includes, true, root);
      const included = (patterns.includeFilePatterns ?? []).map((pattern) => new RegExp(pattern));
      const excluded =
        patterns.excludePattern === undefined ? undefined : new RegExp(patterns.excludePattern);
      matches = (absolute) =>
        (isComponentPath(absolute) || extensions.some((extension) => absolute.endsWith(extension))) &&
        included.some((pattern) => pattern.test(absolute)) &&
        !excluded?.test(absolute);
      plain = includes
        .filter((glob) => !/[*?]/.test(glob))
        .map((name) => (name.startsWith(root) ? name : joinPath(directory, name)));
      folders = includes
        .map((glob) => glob.replace(/[^/]*[*?].*$|[^/]+\.\w+$/, ''))
        .map((folder) => (folder.startsWith(root) ? folder : joinPath(directory, folder)));
      return [];
    };
    const parsed = this.#parse(path, { ...this.#host(), readDirectory });
    const { options, fileNames, projectReferences, errors } = parsed;
    const named = new Set(fileNames.map((name) => this.#inTree(name)));
    return {
      path,
      options,
      references: (projectReferences ?? [])
        .map((to) => this.#inTree(ts.resolveProjectReferencePath(to)))
        .filter((to) => !FOR_EDITOR.test(to)),
      missingBases: errors
        .filter(({ code }) => UNREADABLE_BASE.has(code))
        .map(({ messageText }) => /'(.*)'/.exec(ts.flattenDiagnosticMessageText(messageText, ''))?.[1] ?? '')
        .map((name) => (name.startsWith(root) ? this.#inTree(name) : name)),
      malformed: ts
        .getConfigFileParsingDiagnostics(parsed)
        .flatMap(({ code, file }) => (file && code <= LAST_SYNTAX_ERROR ? this.#inTree(file.fileName) : [])),
      inputFolders: [
        ...new Set([...folders.map((name) => this.#inTree(name)), ...[...named].map(directoryOf)]),
      ],
      includedFiles: plain.map((name) => this.#inTree(name)),
      selects: (file) =>
        [file, componentBehind(file) ?? file].some(
          (name) => named.has(name) || matches(absolutePath(root, name)),
        ),
    };
  }

  #inTree(absolute: string): string {
    return relativePath(this.#tree.root, absolute);
  }

  #parse(path: string, host: ts.ParseConfigHost): ts.ParsedCommandLine {
    const absolute = absolutePath(this.#tree.root, path);
    const source = ts.readJsonConfigFile(absolute, (name) => host.readFile(name) ?? '{ "files": [] }');
    return ts.parseJsonSourceFileConfigFileContent(source, host, directoryOf(absolute), undefined, absolute);
  }
}
