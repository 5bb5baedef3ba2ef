import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import type { Repository } from './git.js';
import { EXACT_NAMES, nameKey, type NameRules } from './git-settings.js';
import { ancestorsOf } from './paths.js';
import { statOf } from './file-stats.js';

export const IGNORE_FILE = '.gitignore';

interface Source {
  /** The folder that the patterns start from, from the top of the worktree, ending in a slash. */
  readonly base: string;
  readonly patterns: Ignore;
}

function matcher(patterns: string | Ignore, { ignoresCase }: NameRules): Ignore {
  return ignore({ ignorecase: ignoresCase, allowRelativePaths: true }).add(patterns);
}

/** The ignore rules that hold in one folder. They are applied here so that a new file costs no start of git. */
export class IgnoreRules {
  readonly #prefix: string;
  /** The strongest first. */
  readonly #sources: readonly Source[];
  readonly #names: NameRules;

  constructor(prefix: string = '', sources: readonly Source[] = [], names: NameRules = EXACT_NAMES) {
    this.#names = names;
    this.#prefix = prefix;
    this.#sources = sources;
  }

  ignores(path: string, isDirectory: boolean): boolean {
    const full = this.#fromTop(`${path}${isDirectory ? '/' : ''}`);
    for (const { base, patterns } of this.#sources) {
      const { ignored, unignored } = patterns.test(full.slice(base.length));
      if (ignored || unignored) return ignored;
    }
    return false;
  }

  /** The rules inside a folder that is not ignored. `ownFile` is its .gitignore. */
  inside(directory: string, ownFile: string | undefined): IgnoreRules {
    const full = this.#fromTop(`${directory}${directory === '' ? '' : '/'}`);
    const sources = this.#sources.map(({ base, patterns }) => {
      const relative = full.slice(base.length);
      // A stronger source let the folder in, and the matcher would go on ignoring all that is below it.
      const wasOverruled = relative !== '' && patterns.ignores(relative);
      return {
        base,
        patterns: wasOverruled
          ? matcher(patterns, this.#names).add(`!/${relative.replace(/[*?[\\]/g, '\\$&')}`)
          : patterns,
      };
    });
    return new IgnoreRules(this.#prefix, [...sourceAt(ownFile, full, this.#names), ...sources], this.#names);
  }

  #fromTop(path: string): string {
    return nameKey(this.#prefix + path, { ...this.#names, ignoresCase: false });
  }
}

function sourceAt(file: string | undefined, base: string, names: NameRules): Source[] {
  if (file === undefined || !statOf(file)) return [];
  try {
    return [{ base, patterns: matcher(readFileSync(file, 'utf8'), names) }];
  } catch {
    // Git also passes over an ignore file that it cannot read.
    return [];
  }
}

/** The files outside the root whose rules hold in it, the strongest first, each with the folder that it is for. */
export function outerIgnoreFiles(repository: Repository): Map<string, string> {
  const { root, prefix, commonDirectory } = repository;
  const top = resolve(root, '../'.repeat(prefix.split('/').length - 1));
  const above = prefix === '' ? [] : ancestorsOf(prefix.slice(0, -1));
  const personal =
    repository.ask(['config', '--path', 'core.excludesFile']) ??
    join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'git/ignore');
  return new Map([
    ...above.map((directory) => [join(top, directory, IGNORE_FILE), directory && `${directory}/`] as const),
    [join(commonDirectory, 'info/exclude'), ''],
    [resolve(top, personal), ''],
  ]);
}

export function outerIgnoreRules(
  prefix: string,
  files: ReadonlyMap<string, string>,
  names: NameRules,
): IgnoreRules {
  return new IgnoreRules(
    prefix,
    [...files].flatMap(([file, base]) => sourceAt(file, base, names)),
    names,
  );
}
