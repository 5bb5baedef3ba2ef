import { createRequire } from 'node:module';
import { once } from './memo.js';

const require = createRequire(import.meta.url);

/** Loads a library on first use, synchronously, so that a rule that does not apply costs no start-up time. */
export function lazyLibrary<Library>(name: string): () => Library {
  return once(() => require(name) as Library);
}
