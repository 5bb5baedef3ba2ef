import { AsyncLocalStorage } from 'node:async_hooks';
import { LRUCache } from 'lru-cache';
import { perObject, remember, type Store } from './memo.js';

interface Slot {
  readonly value: unknown;
  readonly evict: () => void;
}

/** What all the caches of one gate may hold together, by their own estimates. Most of it is syntax trees. */
const BUDGET_BYTES = 512 * 2 ** 20;
const SLOT_BYTES = 200;

const current = new AsyncLocalStorage<CacheStore>();

/** The caches of one gate, under one budget. They go when the gate does. */
export class CacheStore {
  readonly #owned = new Map<unknown, unknown>();
  /** The least recently used goes first, whichever cache it is in. */
  readonly slots = new LRUCache<Slot, Slot>({ maxSize: BUDGET_BYTES, dispose: (slot) => slot.evict() });

  /** Runs an action, and all that it starts, with these caches. */
  use<Result>(action: () => Result): Result {
    return current.run(this, action);
  }

  own<Value>(create: (store: CacheStore) => Value): Value {
    return remember(this.#owned, create, () => create(this)) as Value;
  }

  clear(): void {
    this.slots.clear();
    this.#owned.clear();
  }
}

/** Serves the pure functions, which have no gate. */
const processStore = new CacheStore();

/** A value that each gate has one of. */
export function perGate<Value>(create: (store: CacheStore) => Value): () => Value {
  return () => (current.getStore() ?? processStore).own(create);
}

/** A map whose entries count towards a store's budget, and may go at any time. */
export class Cache<Value> {
  readonly #store: CacheStore;
  readonly #bytesOf: (value: Value, key: string) => number;
  readonly #onEvict: ((value: Value) => void) | undefined;
  readonly #slots = new Map<string, Slot>();

  constructor(
    store: CacheStore,
    bytesOf: (value: Value, key: string) => number,
    onEvict?: (value: Value) => void,
  ) {
    this.#store = store;
    this.#bytesOf = bytesOf;
    this.#onEvict = onEvict;
  }

  has(key: string): boolean {
    return this.#slots.has(key);
  }

  get(key: string): Value | undefined {
    const slot = this.#slots.get(key);
    return slot && (this.#store.slots.get(slot)?.value as Value);
  }

  set(key: string, value: Value): void {
    const old = this.#slots.get(key);
    if (old) this.#store.slots.delete(old);
    const evict = (): void => {
      this.#slots.delete(key);
      this.#onEvict?.(value);
    };
    const slot = { value, evict };
    this.#slots.set(key, slot);
    this.#store.slots.set(slot, slot, {
      size: Math.min(BUDGET_BYTES, SLOT_BYTES + this.#bytesOf(value, key)),
    });
  }
}

/** Declares a cache. Each gate gets its own, and `bytesOf` estimates what an entry holds. */
export function gateCache<Value>(bytesOf: (value: Value, key: string) => number): () => Cache<Value> {
  return perGate((store) => new Cache(store, bytesOf));
}

/** The last few answers about an immutable object, which go together with it. */
export function recentPer<Owner extends object, Value extends object>(
  count: number,
): (owner: Owner) => Store<string, Value> & { clear(): void } {
  return perObject(() => new LRUCache<string, Value>({ max: count }));
}
