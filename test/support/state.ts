import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const PRELOAD = fileURLToPath(new URL('compile-cache.cjs', import.meta.url));

/** Keeps what gates and hooks note down out of the developer's home, and gives the run a compile cache. */
export default function setup() {
  const { env } = process;
  const folder = mkdtempSync(join(tmpdir(), 'prewrite-state-'));
  env.XDG_STATE_HOME = folder;
  if (!env.PREWRITE_TEST_FRESH) {
    env.PREWRITE_TEST_COMPILE_CACHE = join(folder, 'compiled');
    mkdirSync(env.PREWRITE_TEST_COMPILE_CACHE);
    env.NODE_OPTIONS = `${env.NODE_OPTIONS ?? ''} --require ${JSON.stringify(PRELOAD)}`;
  }
  return () => rmSync(folder, { recursive: true, force: true });
}
