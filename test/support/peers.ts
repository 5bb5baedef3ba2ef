import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** The private package that holds the oracles, the peers and the real code. */
export const PEERS = fileURLToPath(new URL('../peers', import.meta.url));

export const requirePeer = createRequire(join(PEERS, 'package.json'));

/** The files under one folder of a pinned package, by their path in the package. */
export function packageFiles(name: string, folder = 'src', pattern = /\.[cm]?tsx?$/): Record<string, string> {
  const root = join(PEERS, 'node_modules', name);
  const paths = readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' })
    .map((path) => join(folder, path))
    .filter((path) => pattern.test(path) && !path.includes('node_modules'))
    .sort();
  return Object.fromEntries(paths.map((path) => [path, readFileSync(join(root, path), 'utf8')]));
}
