import { once } from '../support/memo.js';
import { MAX_FILE_BYTES, placeholder, textOf } from './content.js';
import { GitError, type Repository } from './git.js';
import { smudgeFilters } from './git-settings.js';
import { commitFileOf, isInstalledPath } from './paths.js';

const LINK_MODE = '120000';
const SUBMODULE_MODE = '160000';
const ATTRIBUTES = ['filter', 'ident', 'working-tree-encoding'];

/** A file of a commit or of the index. */
export interface GitFile {
  readonly id: string;
  readonly isLink: boolean;
  /** Then `id` is its commit. */
  readonly isSubmodule: boolean;
}

export interface IndexFile extends GitFile {
  /** As `git ls-files -v` prints it: H is ordinary, S outside a sparse checkout, M unmerged, lower case assumed unchanged. */
  readonly tag: string;
}

function rowsOf(fields: readonly string[]): [string, string[]][] {
  return fields
    .map((field): [string, string[]] => {
      const tab = field.indexOf('\t');
      const [path, columns] = [field.slice(tab + 1), field.slice(0, tab).split(' ')];
      return [columns.includes(SUBMODULE_MODE) ? commitFileOf(path) : path, columns];
    })
    .filter(([path]) => !isInstalledPath(path));
}

function gitFile(id: string, mode: string | undefined): GitFile {
  return { id, isLink: mode === LINK_MODE, isSubmodule: mode === SUBMODULE_MODE };
}

export function filesOfCommit(repository: Repository, commit: string): Map<string, GitFile> {
  const rows = rowsOf(repository.fields(['ls-tree', '-r', '-z', commit]));
  return new Map(rows.map(([path, [mode, , id = '']]) => [path, gitFile(id, mode)]));
}

export function filesOfIndex(repository: Repository, env?: NodeJS.ProcessEnv): Map<string, IndexFile> {
  const rows = rowsOf(repository.fields(['ls-files', '--stage', '-v', '-z'], { env }));
  return new Map(rows.map(([path, [tag = '', mode, id = '']]) => [path, { ...gitFile(id, mode), tag }]));
}

interface Order {
  readonly id: string;
  /** Of a regular file. A link's target passes through no filter. */
  readonly path: string | undefined;
  isFiltered?: boolean;
  text?: string;
}

/** Reads blobs late and together, since each start of git costs as much as a whole warm check. */
export class Blobs {
  readonly #repository: Repository;
  readonly #filters = once(() => smudgeFilters(this.#repository));
  #waiting: Order[] = [];

  constructor(repository: Repository) {
    this.#repository = repository;
  }

  /** Announces a blob. The first call of any of the returned functions reads all that were announced. */
  order(id: string, path?: string): () => string {
    const order: Order = { id, path };
    this.#waiting.push(order);
    return () => {
      if (order.text === undefined) this.#deliver();
      if (order.text === undefined) throw new GitError(`git no longer has the object ${id}.`);
      if (order.isFiltered) [order.text, order.isFiltered] = [this.#smudged(order) ?? order.text, false];
      return order.text;
    };
  }

  #deliver(): void {
    const sizes = this.#catFile('--batch-check=%(objectsize)', this.#waiting).toString().split('\n');
    let batch = new Map<Order, number>();
    let batchBytes = 0;
    for (const [index, order] of this.#waiting.entries()) {
      const size = Number(sizes[index]);
      if (size > MAX_FILE_BYTES) order.text = placeholder('too large', order.id);
      if (!(size <= MAX_FILE_BYTES)) continue;
      if (batchBytes + size > MAX_FILE_BYTES) {
        this.#read(batch);
        [batch, batchBytes] = [new Map(), 0];
      }
      batch.set(order, size);
      batchBytes += size;
    }
    this.#read(batch);
    this.#markFiltered();
    this.#waiting = [];
  }

  #markFiltered(): void {
    const files = this.#waiting.filter(
      ({ path, text }) => path !== undefined && (this.#filters().size > 0 || text?.includes('$Id$')),
    );
    if (files.length === 0) return;
    const input = files.map(({ path }) => `${path}\0`).join('');
    const fields = this.#repository.fields(['check-attr', '-z', '--stdin', ...ATTRIBUTES], { input });
    // Each answer is a path, an attribute and its value.
    const values = fields.filter((_, index) => index % 3 === 2);
    for (const [index, order] of files.entries()) {
      const start = index * ATTRIBUTES.length;
      const [filter = '', ident, encoding] = values.slice(start, start + ATTRIBUTES.length);
      // A change could garble its own base by naming an encoding.
      order.isFiltered = (this.#filters().has(filter) || ident === 'set') && encoding === 'unspecified';
    }
  }

  /** The text that a checkout would write, which is the one that compares with the disk. Git LFS downloads nothing. */
  #smudged({ id, path }: Order): string | undefined {
    const repository = this.#repository;
    try {
      const command = ['cat-file', '--filters', `--path=${repository.prefix}${path}`, id];
      const bytes = repository.bytes(command, { env: { GIT_LFS_SKIP_SMUDGE: '1' } });
      return bytes.length > MAX_FILE_BYTES ? placeholder('too large', id) : textOf(bytes, id);
    } catch (error) {
      if (error instanceof GitError) return undefined;
      throw error;
    }
  }

  #read(sizes: ReadonlyMap<Order, number>): void {
    const output = this.#catFile('--batch', [...sizes.keys()]);
    let offset = 0;
    for (const [order, size] of sizes) {
      const start = output.indexOf('\n', offset) + 1;
      order.text = textOf(output.subarray(start, start + size), order.id);
      offset = start + size + 1;
    }
  }

  #catFile(mode: string, orders: readonly Order[]): Buffer {
    return this.#repository.bytes(['cat-file', mode], { input: orders.map(({ id }) => `${id}\n`).join('') });
  }
}
