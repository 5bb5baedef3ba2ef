import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

/** Every bundle lies directly in `dist`. The tests also run this file from `src/support`. */
const PACKAGE = new URL(import.meta.url.endsWith('.ts') ? '../../' : '../', import.meta.url);

export const VERSION: string = (
  JSON.parse(readFileSync(new URL('package.json', PACKAGE), 'utf8')) as { version: string }
).version;

/** The absolute path of a file of this package. */
export function packageFile(path: string): string {
  return fileURLToPath(new URL(path, PACKAGE));
}

/** The absolute path of a file that the build writes. */
export function distFile(name: string): string {
  return packageFile(`dist/${name}`);
}
