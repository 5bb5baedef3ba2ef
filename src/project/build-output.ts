import {
  ancestorsOf,
  directoryOf,
  isDeclarationPath,
  isInside,
  isScriptPath,
  joinPath,
  relativePath,
} from '../files/paths.js';
import type { Tree } from '../files/tree.js';
import { remember } from '../support/memo.js';
import { flavourOf, isTypeScriptSource, withoutExtension, withoutIndex } from './extensions.js';
import type { Tsconfig, Tsconfigs } from './tsconfig.js';
import type { WorkspacePackage } from './workspaces.js';

/** A folder that the compiler writes to, and the folders whose layout it may mirror. */
interface Emit {
  readonly config: Tsconfig;
  readonly output: string;
  readonly roots: readonly string[];
}

const FORMAT_SUFFIX =
  /([.-](esm?|cjs|umd|iife|min|modern|module|common|bundle|esm-bundler|development|production|dev|prod))+$/;
const OUTPUT_FOLDER =
  /^[._]?(dist|build|out|output|distribution|lib|types|typings|dts|declarations|f?esm?(\d+|next)?|[cm]js|commonjs|umd|module|modern|legacy|bundles?|node|browser|development|production|dev|prod|src)([-_.](types|esm?|cjs))?$/;
/** Folders that nobody writes by hand. `lib` and `types` often are. */
const BUILT_FOLDER = /^(dist|build|out|output|distribution)([-_.]\w+)?\//;
/** svelte-package builds from src/lib. */
const SOURCE_FOLDERS = ['src', 'source', 'lib', 'src/lib', ''];

/** Whether a package.json target is code, as opposed to JSON, a style sheet or a binary. */
export function isCodeTarget(target: string): boolean {
  return isScriptPath(target) || !/\.[^./*]+$/.test(target) || FORMAT_SUFFIX.test(target);
}

/** Maps the files that a package.json names back to their source, whether or not they have been built. */
export class BuildOutput {
  readonly #tree: Tree;
  readonly #tsconfigs: Tsconfigs;
  readonly #emits = new Map<string, readonly Emit[]>();
  readonly #folders = new Map<string, boolean>();

  constructor(tree: Tree, tsconfigs: Tsconfigs) {
    this.#tree = tree;
    this.#tsconfigs = tsconfigs;
  }

  /** The source of a target. `subpath` is the name that it is published under, which settles doubts. */
  sourceOf(owner: WorkspacePackage, target: string, subpath: string): string | undefined {
    const path = joinPath(owner.directory, target);
    if (isTypeScriptSource(path) || !isCodeTarget(target)) return this.#first([path]);
    const stem = withoutExtension(path);
    const flavour = flavourOf(path);
    const typescript = [...new Set([`.${flavour}ts`, '.ts', '.tsx', '.mts', '.cts'])];
    const javascript = [...new Set([`.${flavour}js`, '.js', '.jsx', '.mjs', '.cjs'])];
    const own = [...typescript, `.d.${flavour}ts`].map((extension) => stem + extension);
    if (!isScriptPath(path))
      own.push(`${path}.js`, `${path}/index.ts`, `${path}/index.d.ts`, `${path}/index.js`);
    const asWritten = this.#isBuilt(owner, path) ? undefined : this.#first([...own, path]);
    if (asWritten !== undefined && isTypeScriptSource(asWritten)) return asWritten;

    // A file that exists may be written by hand: index.js may forward to src/index.js, and types/ describe it.
    const mayCompileFrom = (candidate: string): boolean =>
      asWritten === undefined ||
      (/^(lib|esm?|cjs)\//.test(joinPath(target)) && isInside(candidate, joinPath(owner.directory, 'src')));
    const candidates = this.stemsOf(owner, target, subpath)
      .filter((candidate) => candidate !== stem && this.#hasFolder(directoryOf(candidate)))
      .flatMap((candidate) =>
        [...typescript, ...(mayCompileFrom(candidate) ? [...javascript, '.d.ts'] : [])].map(
          (extension) => candidate + extension,
        ),
      );
    return this.#first(candidates) ?? asWritten;
  }

  /** Where the source of a target may be, without an extension and the likeliest first. A `*` is kept. */
  stemsOf(owner: WorkspacePackage, target: string, subpath: string): string[] {
    const stem = withoutExtension(joinPath(owner.directory, target));
    const configured = this.#emitsOf(owner)
      .filter(({ output }) => isInside(`${stem}/`, output))
      .flatMap(({ output, roots }) => roots.map((root) => joinPath(root, stem.slice(output.length))));
    const conventional = conventionalStems(owner, target, subpath);
    // Bundlers put declarations in dist/types, which says nothing about a folder src/types.
    const isDoubtful = isDeclarationPath(target) && /\/types\//.test(configured[0] ?? '');
    const stems = isDoubtful ? [...conventional, ...configured] : [...configured, ...conventional];
    return [...new Set(isScriptPath(target) ? stems : stems.flatMap((found) => [found, `${found}/index`]))];
  }

  /** Whether the package's build leaves a source file out. */
  leavesOut(owner: WorkspacePackage, path: string): boolean {
    const emits = this.#emitsOf(owner).filter(({ config }) =>
      config.inputFolders.some((folder) => isInside(path, folder)),
    );
    return isTypeScriptSource(path) && emits.length > 0 && !emits.some(({ config }) => config.selects(path));
  }

  /** Whether a file is output of a package that has source. A package that is only output is taken as it is. */
  #isBuilt(owner: WorkspacePackage, path: string): boolean {
    const { directory } = owner;
    const sourceFolders = this.#emitsOf(owner)
      .filter(({ output }) => output !== directory && isInside(path, output))
      .flatMap(({ config }) => config.inputFolders);
    if (BUILT_FOLDER.test(path.slice(directory.length).replace(/^\//, ''))) {
      sourceFolders.push(joinPath(directory, 'src'), joinPath(directory, 'source'));
    }
    return sourceFolders.some((folder) => this.#tree.isDirectory(folder));
  }

  #hasFolder(path: string): boolean {
    return remember(this.#folders, path, () => this.#tree.isDirectory(path));
  }

  #first(paths: readonly string[]): string | undefined {
    return paths.find((path) => this.#tree.isFile(path));
  }

  #emitsOf({ directory }: WorkspacePackage): readonly Emit[] {
    const isOwn = (path: string): boolean =>
      isInside(path, directory) &&
      ancestorsOf(path).find((folder) => this.#tree.isFile(joinPath(folder, 'package.json'))) === directory;
    return remember(this.#emits, directory, () =>
      [
        ...new Set(
          this.#tsconfigs
            .paths()
            .filter(isOwn)
            .flatMap((path) => this.#tsconfigs.withReferences(this.#tsconfigs.at(path))),
        ),
      ]
        .filter(({ path = '' }) => isOwn(path))
        .flatMap((config) => emitsOf(config, this.#tree.root))
        .sort((a, b) => b.output.length - a.output.length),
    );
  }
}

function emitsOf(config: Tsconfig, root: string): Emit[] {
  const { outDir, declarationDir, rootDir } = config.options;
  // With no `rootDir`, TypeScript 5 mirrors the folder that all inputs share, and later versions the project's.
  const roots =
    rootDir === undefined
      ? config.inputFolders
          .flatMap((folder) => [folder, ...ancestorsOf(folder)])
          .filter((folder) => isInside(`${folder}/`, ancestorsOf(config.path ?? '')[0] ?? ''))
      : [relativePath(root, rootDir)];
  return [outDir, declarationDir]
    .filter((output) => output !== undefined)
    .map((output) => ({ config, output: relativePath(root, output), roots: [...new Set(roots)] }));
}

/** What bundlers do: dist/esm/cart.min.mjs comes from src/cart.ts or src/cart/index.ts. */
function conventionalStems(
  { name = '', directory }: WorkspacePackage,
  target: string,
  subpath: string,
): string[] {
  const segments = withoutExtension(joinPath(target)).split('/');
  const firstKept = segments.findIndex(
    (segment, at) => at === segments.length - 1 || !OUTPUT_FOLDER.test(segment),
  );
  const rests = Array.from({ length: firstKept + 1 }, (_, shorter) =>
    segments.slice(firstKept - shorter).join('/'),
  )
    .flatMap((rest) => [rest, rest.replace(FORMAT_SUFFIX, '')])
    .filter((rest) => !BUILT_FOLDER.test(rest));
  // A bundle is often named after its package.
  if (subpath === '.' && rests.includes(name.replace(/^.*\//, ''))) rests.push('index', 'main');
  const published = withoutExtension(joinPath(subpath));
  const named = published === '' ? [] : rests.filter((rest) => withoutIndex(rest) === published);
  const isForwarder = firstKept === 0;
  return SOURCE_FOLDERS.filter((folder) => folder !== '' || !isForwarder).flatMap((folder) =>
    (named.length > 0 ? named : rests)
      .flatMap((rest) => [rest, rest.endsWith('/index') ? withoutIndex(rest) : `${rest}/index`])
      .map((rest) => joinPath(directory, folder, rest)),
  );
}
