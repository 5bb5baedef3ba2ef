import { MAX_FILE_BYTES, placeholder, textOf } from './content.js';
import { GitError, type Repository } from './git.js';
import { isInstalledPath } from './paths.js';

const LINK_MODE = '120000';
const SUBMODULE_MODE = '160000';

/** A file of a commit or of the index. */
export interface GitFile {
  readonly id: string;
  readonly isLink: boolean;
}

export interface IndexFile extends GitFile {
  /** As `git ls-files -v` prints it: H is ordinary, S outside a sparse checkout, M unmerged, lower case assumed unchanged. */
  readonly tag: string;
}

function rowsOf(fields: readonly string[]): [string, string[]][] {
  return fields
    .map((field): [string, string[]] => {
      const tab = field.indexOf('\t');
      return [field.slice(tab + 1), field.slice(0, tab).split(' ')];
    })
    .filter(([path, columns]) => !isInstalledPath(path) && !columns.includes(SUBMODULE_MODE));
}

export function filesOfCommit(repository: Repository, commit: string): Map<string, GitFile> {
  const rows = rowsOf(repository.fields(['ls-tree', '-r', '-z', commit]));
  return new Map(rows.map(([path, [mode, , id = '']]) => [path, { id, isLink: mode === LINK_MODE }]));
}

export function filesOfIndex(repository: Repository, env?: NodeJS.ProcessEnv): Map<string, IndexFile> {
  const rows = rowsOf(repository.fields(['ls-files', '--stage', '-v', '-z'], { env }));
  return new Map(
    rows.map(([path, [tag = '', mode, id = '']]) => [path, { id, isLink: mode === LINK_MODE, tag }]),
  );
}

interface Order {
  readonly id: string;
  text?: string;
}

/** Reads blobs late and together, since each start of git costs as much as a whole warm check. */
export class Blobs {
  readonly #repository: Repository;
  #waiting: Order[] = [];

  constructor(repository: Repository) {
    this.#repository = repository;
  }

  /** Announces a blob. The first call of any of the returned functions reads all that were announced. */
  order(id: string): () => string {
    const order: Order = { id };
    this.#waiting.push(order);
    return () => {
      if (order.text === undefined) this.#deliver();
      if (order.text === undefined) throw new GitError(`git no longer has the object ${id}.`);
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
    this.#waiting = [];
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
