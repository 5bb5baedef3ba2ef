import {
  constants,
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, posix, resolve, sep } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { holdsText, opacityOf } from '../files/content.js';
import { statOf } from '../files/file-stats.js';
import { findRepository } from '../files/git.js';
import { filesOfIndex } from '../files/git-objects.js';
import { ListedTree } from '../files/listed-tree.js';
import { layersOf } from '../files/overlay.js';
import {
  ancestorsOf,
  directoryOf,
  isDeclarationPath,
  isOwn,
  isScriptPath,
  joinPath,
  lookupFolders,
  relativePath,
  toTreePath,
} from '../files/paths.js';
import { once } from '../support/memo.js';
import { ts } from '../syntax/ts.js';
import type { Codebase } from './codebase.js';
import { flavourOf, isTypeScriptSource } from './extensions.js';
import { implementationOf } from './retargeting.js';
import { INSTALLED_ENTRY, unlistedIn } from './tools/unlisted.js';

/** Some files of a tree in a temporary folder, where they can run without touching the change under review. */
export class RunnableCopy {
  /** Stands for the project's root. */
  readonly folder: string;
  /** The temporary folder that holds it. */
  readonly top = realpathSync(mkdtempSync(join(tmpdir(), 'prewrite-')));
  readonly #codebase: Codebase;
  readonly #root: string;
  readonly #repository = once(() => findRepository(this.#root));

  /** `root` is the project's folder on disk, whose installed packages the copy can import. */
  constructor(codebase: Codebase, root: string) {
    this.#codebase = codebase;
    this.#root = root;
    let folder = this.top;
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
      this.#linkInstalled(joinPath(directory, 'node_modules'));
    }
  }

  /** Copies the whole tree, for code that may list folders or read an installed file by its path. */
  addTree(): void {
    this.addFiles(this.#codebase.tree.paths());
    this.#linkInstalled('node_modules');
  }

  /** Copies all that the project's own tools may need, byte for byte: with links, modes and git-ignored files. */
  addProject(): void {
    const { tree } = this.#codebase;
    const { installed, ignored } = unlistedIn(tree);
    const { bottom, edits } = layersOf(tree);
    const listing = bottom instanceof ListedTree ? bottom.listing : undefined;
    const links = new Set(listing?.shape.links().filter((path) => !edits.has(path)));
    const repository = this.#repository();
    const index = repository && filesOfIndex(repository);
    // What a sparse checkout keeps off the disk, its tools do without.
    const isSparse = (path: string): boolean =>
      index?.get(path)?.tag === 'S' && !edits.has(path) && !statOf(join(this.#root, path));
    for (const path of tree.paths())
      if (!links.has(path) && !isSparse(path)) this.#copyBytes(path, tree.read(path) ?? '');
    for (const path of links) this.#copyLink(path, listing?.entries.get(path)?.read() ?? '');
    for (const path of ignored.filter((file) => !edits.has(file) && !statOf(join(this.folder, file)))) {
      const source = join(this.#root, path);
      if (statOf(source)?.isSymbolicLink()) this.#copyLink(path, readlinkSync(source));
      else if (existsSync(source)) copyFileSync(source, this.#place(path), constants.COPYFILE_FICLONE);
    }
    for (const folder of installed) this.#linkInstalled(folder);
    this.#addRepository();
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
    for (const path of paths.filter((file) => isScriptPath(file) && !isDeclarationPath(file))) {
      const text = this.#linked(path, packages);
      if (text !== undefined)
        this.write(runnablePathOf(path), isTypeScriptSource(path) ? transpiled(path, text) : text);
    }
  }

  write(path: string, text: string): void {
    writeFileSync(this.#place(path), text);
  }

  /** Reads and removes a file that a program has left in the copy. */
  take(path: string): string | undefined {
    const file = join(this.folder, path);
    const text = existsSync(file) ? readFileSync(file, 'utf8') : undefined;
    rmSync(file, { force: true });
    return text;
  }

  /** A message about the copy, as if it were about the project. */
  withProjectPaths(message: string): string {
    const folders = [pathToFileURL(this.folder).href, this.folder];
    return folders.reduce(
      (text, folder) =>
        text
          .replaceAll(`${folder}/`, '')
          .replaceAll(folder + sep, '')
          .replaceAll(folder, '.'),
      message,
    );
  }

  remove(): void {
    rmSync(this.top, { recursive: true, force: true });
  }

  /** Settings often ask git for the commit. The copy's repository reads the project's objects, and has no remote. */
  #addRepository(): void {
    const repository = this.#repository();
    const head = repository?.ask(['rev-parse', '-q', '--verify', 'HEAD']);
    if (!repository || head === undefined) return;
    const { commonDirectory, hashAlgorithm } = repository;
    const extension =
      hashAlgorithm === 'sha1'
        ? ''
        : `\n\trepositoryformatversion = 1\n[extensions]\n\tobjectformat = ${hashAlgorithm}`;
    this.write('.git/config', `[core]\n\tbare = false${extension}\n`);
    this.write('.git/HEAD', `${head.trim()}\n`);
    this.write('.git/objects/info/alternates', `${join(commonDirectory, 'objects')}\n`);
    this.write(
      '.git/packed-refs',
      `${repository.text(['for-each-ref', '--format=%(objectname) %(refname)']).trim()}\n`.trimStart(),
    );
    mkdirSync(join(this.folder, '.git/refs'));
    if (existsSync(join(commonDirectory, 'shallow')))
      copyFileSync(join(commonDirectory, 'shallow'), this.#place('.git/shallow'));
  }

  #place(path: string): string {
    mkdirSync(dirname(join(this.folder, path)), { recursive: true });
    return join(this.folder, path);
  }

  /** A tree holds no bytes of a binary file. They are on disk, or else in git. */
  #copyBytes(path: string, text: string): void {
    const source = join(this.#root, path);
    const stats = statOf(source);
    const file = stats?.isFile() ? stats : undefined;
    if (opacityOf(text) === 'unreadable') return;
    if (file && holdsText(source, file.size, text))
      copyFileSync(source, this.#place(path), constants.COPYFILE_FICLONE);
    else
      writeFileSync(this.#place(path), opacityOf(text) ? this.#bytesInGit(path, text) : text, {
        mode: file?.mode,
      });
  }

  #bytesInGit(path: string, placeholder: string): Buffer {
    const id = placeholder.slice(placeholder.lastIndexOf(' ') + 1);
    const repository = this.#repository();
    if (repository?.ask(['cat-file', '-e', id]) !== undefined)
      return repository.bytes(['cat-file', 'blob', id]);
    // An uncommitted version is gone once it is overwritten, and the present one is the nearest to it.
    return existsSync(join(this.#root, path)) ? readFileSync(join(this.#root, path)) : Buffer.alloc(0);
  }

  #copyLink(path: string, target: string): void {
    link(this.#inCopy(resolve(this.#root, directoryOf(path), target)), join(this.folder, path));
  }

  /** Links each package, and not the folder, so that a tool's cache stays in the copy. */
  #linkInstalled(folder: string): void {
    const source = join(this.#root, folder);
    for (const name of existsSync(source)
      ? readdirSync(source).filter((entry) => INSTALLED_ENTRY.test(entry))
      : []) {
      if (name.startsWith('@')) this.#linkInstalled(`${folder}/${name}`);
      else if (existsSync(join(source, name)))
        link(this.#inCopy(realpathSync(join(source, name))), join(this.folder, folder, name));
    }
  }

  /** What stands in the copy for a path on disk. That is the path itself, unless it is one of the project's own. */
  #inCopy(absolute: string): string {
    const path = relativePath(this.#root, absolute.replaceAll('\\', '/'));
    return isOwn(`${path}/`) ? join(this.folder, path) : absolute;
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
