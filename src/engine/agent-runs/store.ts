import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { LRUCache } from 'lru-cache';
import { PrewriteError } from '../../support/errors.js';
import { remember } from '../../support/memo.js';
import { digest } from '../../support/text.js';
import { KEPT_FOR } from '../../support/user-state.js';
import type { TextId } from './state.js';

const FORMAT = 'runs-1';
const TEXT_ID = /\b[\da-f]{64}\b/g;

/** Part of the store is missing or unreadable. */
export class DamagedStore extends PrewriteError {}

function withCollections(_key: string, value: unknown): unknown {
  if (value instanceof Map) return { $map: [...value] };
  return value instanceof Set ? { $set: [...value] } : value;
}

function toCollections(_key: string, value: unknown): unknown {
  const { $map, $set } = (value ?? {}) as { $map?: [unknown, unknown][]; $set?: unknown[] };
  if ($map) return new Map($map);
  return $set ? new Set($set) : value;
}

/** A checkout's run state on disk: named documents, and the texts that they refer to. Its user holds the lock. */
export class Store {
  readonly #folder: string;
  readonly #texts = new LRUCache<string, string>({
    maxSize: 32 * 1024 * 1024,
    sizeCalculation: (text) => text.length + 100,
  });
  /** What was last read or written, to spare parsing it or writing it again. */
  readonly #documents = new LRUCache<string, string>({ max: 100 });

  constructor(checkoutFolder: string) {
    this.#folder = join(checkoutFolder, FORMAT);
  }

  put(text: string | null | undefined): TextId {
    if (text === null || text === undefined) return null;
    const id = digest(text);
    if (!existsSync(this.#textPath(id))) this.#replace(this.#textPath(id), text);
    this.#texts.set(id, text);
    return id;
  }

  text(id: TextId): string | null {
    if (id === null) return null;
    return remember<string, string>(this.#texts, id, () =>
      this.#undamaged(() => readFileSync(this.#textPath(id), 'utf8')),
    );
  }

  /** Whether a document is still what this store last read or wrote. */
  isUnchanged(name: string): boolean {
    return this.#documents.has(name) && this.#documents.get(name) === this.#read(name);
  }

  load<Document>(name: string): Document | undefined {
    const json = this.#read(name);
    this.#documents.set(name, json);
    return json === undefined
      ? undefined
      : this.#undamaged(() => JSON.parse(json, toCollections) as Document);
  }

  save(name: string, document: object): void {
    const json = JSON.stringify(document, withCollections);
    if (json !== this.#documents.get(name)) this.#replace(join(this.#folder, `${name}.json`), json);
    this.#documents.set(name, json);
  }

  /** Removes the runs that have long been still, and the texts that nothing refers to. */
  tidy(): void {
    const used = new Set<string>();
    for (const name of this.#list('').filter((file) => file.endsWith('.json'))) {
      const path = join(this.#folder, name);
      if (name.startsWith('run-') && Date.now() - statSync(path).mtimeMs > KEPT_FOR) rmSync(path);
      else for (const [id] of readFileSync(path, 'utf8').matchAll(TEXT_ID)) used.add(id);
    }
    for (const id of this.#list('texts')) if (!used.has(id)) rmSync(this.#textPath(id));
  }

  clear(): void {
    rmSync(this.#folder, { recursive: true, force: true });
    this.#documents.clear();
  }

  #list(folder: string): string[] {
    return existsSync(join(this.#folder, folder)) ? readdirSync(join(this.#folder, folder)) : [];
  }

  #textPath(id: string): string {
    return join(this.#folder, 'texts', id);
  }

  #read(name: string): string | undefined {
    const path = join(this.#folder, `${name}.json`);
    return existsSync(path) ? readFileSync(path, 'utf8') : undefined;
  }

  /** A kill leaves the old file or the new one. */
  #replace(path: string, content: string): void {
    const spare = join(this.#folder, 'texts', 'unfinished');
    mkdirSync(join(this.#folder, 'texts'), { recursive: true });
    writeFileSync(spare, content);
    renameSync(spare, path);
  }

  #undamaged<Result>(read: () => Result): Result {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof SyntaxError) && (error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
      const message =
        'The record of what agents have changed was damaged, and starts afresh. Run `prewrite check`.';
      throw new DamagedStore(message, { cause: error });
    }
  }
}
