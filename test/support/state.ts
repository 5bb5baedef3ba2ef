import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Keeps what gates and hooks note down out of the developer's home. */
export default function setup() {
  const folder = mkdtempSync(join(tmpdir(), 'prewrite-state-'));
  process.env.XDG_STATE_HOME = folder;
  return () => rmSync(folder, { recursive: true, force: true });
}
