import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, posix } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { statOf } from '../files/file-stats.js';
import {
  ancestorsOf,
  directoryOf,
  isDeclarationPath,
  isOwn,
  isSourcePath,
  joinPath,
  lookupFolders,
  toTreePath,
} from '../files/paths.js';
import { ts } from '../syntax/ts.js';
import type { Codebase } from './codebase.js';
import { flavourOf, isTypeScriptSource } from './extensions.js';
import { implementationOf } from './retargeting.js';

/** Some files of a tree in a temporary folder, where they can run without touching the change under review. */
export class RunnableCopy {
  /** Stands for the project's root. */
  readonly folder: string;
  readonly #top = realpathSync(mkdtempSync(join(tmpdir(), 'prewrite-')));
  readonly #codebase: Codebase;
  readonly #root: string;

  /** `root` is the project's folder on disk, whose installed packages the copy can import. */
  constructor(codebase: Codebase, root: string) {
    this.#codebase = codebase;
    this.#root = root;
    let folder = this.#top;
    for (const above of lookupFolders(root, '').toReversed()) {
      if (!existsSync(join(root, above, 'node_modules'))) continue;
      link(join(root, above, 'node_modules'), join(folder, 'node_modules'));
      folder = join(folder, 'copy');
    }
    this.folder = folder;
    // These come before the installed links, which lead into the working tree.
    for (const { name, directory } of codebase.resolver.packages()) {
      if (directory === '' || name === undefined || toTreePath(name) !== name) continue;
      link(join(folder, directory), join(folder, 'node_modules', name));
      if (existsSync(join(root, directory, 'node_modules')))
        link(join(root, directory, 'node_modules'), join(folder, directory, 'node_modules'));
    }
  }

  /** Copies the whole tree, for code that may list folders or read an installed file by its path. */
  addTree(): void {
    this.addFiles(this.#codebase.tree.paths());
    const installed = join(this.#root, 'node_modules');
    for (const name of existsSync(installed) ? readdirSync(installed) : [])
      link(join(installed, name), join(this.folder, 'node_modules', name));
  }

  /** Copies files as they are. */
  addFiles(paths: Iterable<string>): void {
    for (const path of paths) {
      const text = this.#codebase.text(path);
      if (text !== undefined) this.write(path, text);
    }
  }

  /** Copies modules so that Node can run them. `packages` gives the URL that an imported name is to lead to. */
  addModules(
    paths: readonly string[],
    packages: (name: string) => string | undefined = () => undefined,
  ): void {
    this.addFiles(
      new Set([...paths, ...paths.flatMap(ancestorsOf).map((folder) => joinPath(folder, 'package.json'))]),
    );
    for (const path of paths.filter((file) => isSourcePath(file) && !isDeclarationPath(file))) {
      const text = this.#linked(path, packages);
      if (text !== undefined)
        this.write(runnablePathOf(path), isTypeScriptSource(path) ? transpiled(path, text) : text);
    }
  }

  write(path: string, text: string): void {
    mkdirSync(dirname(join(this.folder, path)), { recursive: true });
    writeFileSync(join(this.folder, path), text);
  }

  /** A message about the copy, as if it were about the project. */
  withProjectPaths(message: string): string {
    const folders = [pathToFileURL(this.folder).href, this.folder];
    return folders.reduce(
      (text, folder) => text.replaceAll(`${folder}/`, '').replaceAll(folder, '.'),
      message,
    );
  }

  remove(): void {
    rmSync(this.#top, { recursive: true, force: true });
  }

  /** A module's text, with each import of the project's own files leading to their copy. */
  #linked(path: string, packages: (name: string) => string | undefined): string | undefined {
    const codebase = this.#codebase;
    return codebase.imports(path).reduceRight((text, { specifier, resolved, literal, kind }) => {
      const own = isOwn(resolved) ? runnablePathOf(implementationOf(codebase, resolved)) : undefined;
      const relative = own && `./${posix.relative(`/${directoryOf(path)}`, `/${own}`)}`;
      const target = packages(specifier) ?? relative;
      const name =
        target &&
        JSON.stringify(kind === 'require' && target.startsWith('file:') ? fileURLToPath(target) : target);
      return name && text ? text.slice(0, literal.getStart()) + name + text.slice(literal.end) : text;
    }, codebase.text(path));
  }
}

/** Where a module's copy lies. TypeScript is compiled to a file beside it. */
export function runnablePathOf(path: string): string {
  if (!isTypeScriptSource(path)) return path;
  return `${path}.${flavourOf(path) || 'm'}js`;
}

function transpiled(path: string, text: string): string {
  const module = flavourOf(path) === 'c' ? ts.ModuleKind.CommonJS : ts.ModuleKind.ESNext;
  return ts.transpileModule(text, {
    fileName: path,
    compilerOptions: { module, target: ts.ScriptTarget.ES2023 },
  }).outputText;
}

function link(target: string, path: string): void {
  mkdirSync(dirname(path), { recursive: true });
  if (!statOf(path)) symlinkSync(target, path, 'junction');
}
