import { readdirSync, type Stats, statSync } from 'node:fs';
import {
  absolutePath,
  ancestorsOf,
  isInstalledPath,
  isScriptPath,
  joinPath,
  lookupFolders,
} from '../../files/paths.js';

/** File times come from a clock that lags by a tick. */
const CLOCK_LAG_MS = 20;
/** How many installed files a quick look covers. An install shows in its node_modules folder anyway. */
const QUICK_INSTALLED = 200;
/** What npm, pnpm and Yarn rewrite in node_modules at each install. */
const INSTALL_RECORD = /^\.(package-lock\.json|modules\.yaml|yarn-state\.yml|yarn-integrity)$/;

/** Notices changes to what the compiler reads from disk and keeps: installed and git-ignored files. */
export class DiskWatch {
  readonly #root: string;
  readonly #since = Date.now() - CLOCK_LAG_MS;
  readonly #ignoredFiles = new Set<string>();
  readonly #installedFiles = new Set<string>();
  readonly #sourceFolders = new Set<string>();
  /** With whether each was there. */
  readonly #installFolders = new Map<string, boolean>();

  constructor(root: string) {
    this.#root = root;
  }

  /** A file of a program, which the compiler read from disk or was given. */
  addFile(path: string, isFromDisk: boolean): void {
    const isInstalled = isInstalledPath(path);
    if (isFromDisk) (isInstalled ? this.#installedFiles : this.#ignoredFiles).add(path);
    if (isInstalled || path.startsWith('../')) return;
    for (const folder of ancestorsOf(path)) this.#sourceFolders.add(folder);
  }

  addProject(path: string): void {
    for (const folder of lookupFolders(this.#root, path)) {
      const modules = joinPath(folder, 'node_modules');
      if (this.#installFolders.has(modules)) continue;
      this.#installFolders.set(modules, this.#stat(modules) !== undefined);
      if (this.#stat(`${modules}/@types`)) this.#installFolders.set(`${modules}/@types`, true);
    }
  }

  /** A quick look, for every check. */
  seesChange(): boolean {
    const isPackage = (name: string): boolean => !name.startsWith('.') || INSTALL_RECORD.test(name);
    const isReinstalled = ([folder, existed]: [string, boolean]): boolean => {
      const stats = this.#stat(folder);
      if (!stats || !existed)
        return existed || (stats !== undefined && this.#entries(folder).some(isPackage));
      return this.#newEntries(folder, stats).some(isPackage);
    };
    return (
      [...this.#ignoredFiles, ...[...this.#installedFiles].slice(0, QUICK_INSTALLED)].some(this.#isChanged) ||
      [...this.#installFolders].some(isReinstalled)
    );
  }

  /** A closer look, which also finds newly generated files. `given` are the paths that came from trees. */
  findsChange(given: () => ReadonlySet<string>): boolean {
    const isGenerated = (path: string): boolean =>
      !/(^|\/)(\.[^/]*|node_modules)$/.test(path) &&
      !this.#sourceFolders.has(path) &&
      (isScriptPath(path) || this.#stat(path)?.isDirectory() === true) &&
      !given().has(path);
    return (
      [...this.#installedFiles].slice(QUICK_INSTALLED).some(this.#isChanged) ||
      [...this.#sourceFolders].some((folder) =>
        this.#newEntries(folder, this.#stat(folder)).some((name) => isGenerated(joinPath(folder, name))),
      )
    );
  }

  readonly #isChanged = (path: string): boolean => (this.#stat(path)?.ctimeMs ?? Infinity) >= this.#since;

  #newEntries(folder: string, stats: Stats | undefined): string[] {
    if (!stats || stats.ctimeMs < this.#since) return [];
    return this.#entries(folder).filter(
      (name) => (this.#stat(joinPath(folder, name))?.ctimeMs ?? 0) >= this.#since,
    );
  }

  #entries(folder: string): string[] {
    try {
      return readdirSync(absolutePath(this.#root, folder));
    } catch {
      return [];
    }
  }

  #stat(path: string): Stats | undefined {
    try {
      return statSync(`${this.#root}/${path}`, { throwIfNoEntry: false });
    } catch {
      return undefined;
    }
  }
}
