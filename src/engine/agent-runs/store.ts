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
import { type Mask, maskOf, unmask } from './masks.js';
import type { TextId } from './state.js';

const FORMAT = 'runs-1';
const TEXT_ID = /\b[\da-f]{64}\b/g;
/** Starts a masked text, and is followed by the id and the mask. No merge takes a text with a null in it. */
const MASKED = '\0prewrite: masked ';

/** A document or a text of the store is missing or unreadable. */
export class DamagedStore extends PrewriteError {
  /** The document's name, or the text's id. */
  readonly part: string;

  constructor(part: string) {
    super('The record of what agents have changed is damaged. Run `prewrite check`.');
    this.part = part;
  }
}

function withCollections(_key: string, value: unknown): unknown {
  if (value instanceof Map) return { $map: [...value] };
  return value instanceof Set ? { $set: [...value] } : value;
}

function toCollections(_key: string, value: unknown): unknown {
  const { $map, $set } = (value ?? {}) as { $map?: [unknown, unknown][]; $set?: unknown[] };
  if ($map) return new Map($map);
  return $set ? new Set($set) : value;
}

function parsed(json: string): unknown {
  try {
    return JSON.parse(json, toCollections);
  } catch {
    return undefined;
  }
}

function maskIn(text: string): [id: string, mask: Mask] | undefined {
  return text.startsWith(MASKED) ? (parsed(text.slice(MASKED.length)) as [string, Mask]) : undefined;
}

export function isMasked(text: string | null): boolean {
  return text?.startsWith(MASKED) ?? false;
}

/** Half a surrogate pair is saved as the replacement character. */
export function idOf(text: string): string {
  return maskIn(text)?.[0] ?? digest(text.replace(/\p{Surrogate}/gu, '\uFFFD'));
}

/** A text from the store as rules can read it. `current` is what its file holds now. */
export function readable(text: string | null, current: string | undefined): string | null {
  const [id, mask] = (text !== null && maskIn(text)) || [];
  return id && mask ? unmask(mask, id, current ?? '') : text;
}

/** A checkout's run state on disk: named documents, and the texts that they refer to. Its writer holds the lock. */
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

  /** Keeps a version of a file, or only its mask where no rule needs more. */
  put(path: string, text: string | null | undefined, isCommitted: () => boolean): TextId {
    if (text === null || text === undefined) return null;
    const id = idOf(text);
    const mask = maskIn(text)?.[1] ?? maskOf(path, text, id, isCommitted);
    const file = this.#textPath(mask ? `${id}.mask` : id);
    if (!existsSync(file)) this.#replace(file, mask ? MASKED + JSON.stringify([id, mask]) : text);
    if (!mask) this.#texts.set(id, text);
    return id;
  }

  /** It may be masked: see `readable`. */
  text(id: TextId): string | null {
    if (id === null) return null;
    return remember<string, string>(this.#texts, id, () => {
      const text = contentOf(this.#textPath(id)) ?? contentOf(this.#textPath(`${id}.mask`));
      if (text === undefined || idOf(text) !== id) throw new DamagedStore(id);
      return text;
    });
  }

  /** Whether a document is still what this store last read or wrote. */
  isUnchanged(name: string): boolean {
    return this.#documents.has(name) && this.#documents.get(name) === contentOf(this.#documentPath(name));
  }

  load<Document>(name: string, isWhole: (document: Partial<Document>) => boolean): Document | undefined {
    const json = contentOf(this.#documentPath(name));
    this.#documents.set(name, json);
    if (json === undefined) return undefined;
    const document = parsed(json) as Partial<Document> | undefined;
    if (!document || !isWhole(document)) throw new DamagedStore(name);
    return document as Document;
  }

  save(name: string, document: object): void {
    const json = JSON.stringify(document, withCollections);
    if (json !== this.#documents.get(name)) this.#replace(this.#documentPath(name), json);
    this.#documents.set(name, json);
  }

  has(name: string): boolean {
    return existsSync(this.#documentPath(name));
  }

  remove(name: string): void {
    rmSync(this.#documentPath(name), { force: true });
    this.#documents.delete(name);
  }

  names(prefix: string = ''): string[] {
    return this.#list('')
      .filter((file) => file.startsWith(prefix) && file.endsWith('.json'))
      .map((file) => file.slice(0, -'.json'.length));
  }

  savedAt(name: string): number {
    return statSync(this.#documentPath(name)).mtimeMs;
  }

  /** Removes the texts that nothing refers to. */
  sweep(): void {
    const used = new Set(this.names().flatMap((name) => this.#idsIn(name)));
    for (const file of this.#list('texts'))
      if (!used.has(file.replace('.mask', ''))) rmSync(this.#textPath(file), { force: true });
  }

  /** Removes a damaged part, with the documents that rest on it. Returns the names of the documents that went. */
  discard({ part }: DamagedStore): string[] {
    const lost = this.names().filter((name) => name === part || this.#idsIn(name).includes(part));
    for (const name of lost) this.remove(name);
    for (const file of [part, `${part}.mask`]) rmSync(this.#textPath(file), { force: true });
    return lost;
  }

  #idsIn(name: string): string[] {
    return contentOf(this.#documentPath(name))?.match(TEXT_ID) ?? [];
  }

  #list(folder: string): string[] {
    return existsSync(join(this.#folder, folder)) ? readdirSync(join(this.#folder, folder)) : [];
  }

  #textPath(file: string): string {
    return join(this.#folder, 'texts', file);
  }

  #documentPath(name: string): string {
    return join(this.#folder, `${name}.json`);
  }

  /** A kill leaves the old file or the new one. */
  #replace(path: string, content: string): void {
    const spare = this.#textPath(`unfinished-${process.pid}`);
    mkdirSync(join(this.#folder, 'texts'), { recursive: true });
    writeFileSync(spare, content);
    renameSync(spare, path);
  }
}

function contentOf(path: string): string | undefined {
  return existsSync(path) ? readFileSync(path, 'utf8') : undefined;
}
