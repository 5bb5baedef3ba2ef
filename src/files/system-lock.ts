import { createRequire } from 'node:module';
import { join } from 'node:path';
import { once } from '../support/memo.js';

const LIBRARY = 'fs-native-extensions';

interface Binding {
  /** Throws EAGAIN if another holds the lock. */
  tryLock(descriptor: number, offset: number, length: number, isExclusive: boolean): void;
}

/** The library's own loader looks for a musl build on Alpine, and has none. Its Linux build runs on musl too. */
function loadBinding(): Binding {
  const require = createRequire(import.meta.url);
  const platform = `${process.platform}-${process.arch}`;
  const binary = join(require.resolve(LIBRARY), '../prebuilds', platform, `${LIBRARY}.node`);
  try {
    return require(binary) as Binding;
  } catch (cause) {
    throw new Error(`prewrite cannot lock files on ${platform}: ${LIBRARY} has no build that loads here.`, {
      cause,
    });
  }
}

/** A function that takes the system's exclusive lock on an open file, or returns false if another holds it. */
export const systemLock: () => (descriptor: number) => boolean = once(() => {
  const binding = loadBinding();
  return (descriptor) => {
    try {
      binding.tryLock(descriptor, 0, 0, true);
      return true;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'EAGAIN') return false;
      throw error;
    }
  };
});
