import { writeSync } from 'node:fs';
import { relative, sep } from 'node:path';
import { isSourcePath } from '../../../files/paths.js';

/** What the process that loads a configuration is told. */
export interface LoadRequest {
  /** The URL of dependency-cruiser's loader. */
  readonly loader: string;
  readonly config: string;
  /** The project's folder, and the copy of it that the process may run in. The last one is where it runs. */
  readonly homes: readonly string[];
  /** The base's version of the files that are known to be needed; null where it has none. */
  readonly files: readonly (readonly [string, string | null])[];
}

/** One line of what that process answers. */
export type LoadReply =
  | { readonly needs: string; readonly isCode: boolean }
  | { readonly config: unknown }
  | { readonly error: string };

/** Standard output belongs to the configuration. */
export const REPLY_DESCRIPTOR = 3;

export function reply(message: LoadReply): void {
  writeSync(REPLY_DESCRIPTOR, `${JSON.stringify(message)}\n`);
}

/** Stands between the loading process and the project's files, which may hold the change under review. */
export class BaseFiles {
  readonly #homes: readonly string[];
  readonly #files: ReadonlyMap<string, string | null>;

  constructor({ homes, files }: LoadRequest) {
    this.#homes = homes.toReversed();
    this.#files = new Map(files);
  }

  /** The text to run in place of a file's; undefined for an installed file. Throws if the base has not given one. */
  code(absolute: string): string | undefined {
    const path = this.#guardedPath(absolute);
    if (path === undefined) return undefined;
    const text = this.#files.get(path);
    if (typeof text === 'string') return text;
    reply({ needs: path, isCode: true });
    throw new Error(`it loads ${path}, which the base does not have`);
  }

  /** The text to read in place of a file's, if the base has given one. */
  data(absolute: string): string | undefined {
    // A loader such as jiti reads code as data, and then runs it.
    if (isSourcePath(absolute)) return this.code(absolute);
    const path = this.#guardedPath(absolute);
    if (path === undefined) return undefined;
    if (!this.#files.has(path)) reply({ needs: path, isCode: false });
    return this.#files.get(path) ?? undefined;
  }

  #guardedPath(absolute: string): string | undefined {
    const segments = this.#homes
      .map((home) => relative(home, absolute).split(sep))
      .find(([first]) => first !== '..' && !first?.endsWith(':'));
    const path = segments?.join('/');
    return path !== undefined && (this.#files.has(path) || !segments?.includes('node_modules'))
      ? path
      : undefined;
  }
}
