export interface Store<Key, Value> {
  has(key: Key): boolean;
  get(key: Key): Value | undefined;
  set(key: Key, value: Value): unknown;
}

/** The stored value, computed and stored first if there is none. */
export function remember<Key, Value>(store: Store<Key, Value>, key: Key, compute: () => Value): Value {
  if (store.has(key)) return store.get(key) as Value;
  const value = compute();
  store.set(key, value);
  return value;
}

/** Computes a fact once for each immutable object, and forgets it together with the object. */
export function perObject<Key extends object, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const store = new WeakMap<Key, Value>();
  return (key) => remember(store, key, () => compute(key));
}

export function once<Value>(compute: () => Value): () => Value {
  let computed: { value: Value } | undefined;
  return () => (computed ??= { value: compute() }).value;
}
