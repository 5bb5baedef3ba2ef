import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** The private package that holds the oracles, the peers and the real code. */
export const PEERS = fileURLToPath(new URL('../peers', import.meta.url));

export const requirePeer = createRequire(join(PEERS, 'package.json'));

/** Links packages of `test/peers` or of this repository into a project. `name@version` gives that version as `name`. */
export function linkPackages(root: string, packages: readonly string[]): void {
  for (const name of packages) {
    const target = [PEERS, join(PEERS, '../..')]
      .map((folder) => join(folder, 'node_modules', name.replace(/(?<=.)@/, '-')))
      .find(existsSync);
    if (!target) throw new Error(`'${name}' is not installed.`);
    const link = join(root, 'node_modules', name.replace(/(?<=.)@.*/, ''));
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(target, link, 'junction');
  }
}

/** The files under one folder of a pinned package, by their path in the package. */
export function packageFiles(name: string, folder = 'src', pattern = /\.[cm]?tsx?$/): Record<string, string> {
  const root = join(PEERS, 'node_modules', name);
  const paths = readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' })
    .map((path) => join(folder, path))
    .filter((path) => pattern.test(path) && !path.includes('node_modules'))
    .sort();
  return Object.fromEntries(paths.map((path) => [path, readFileSync(join(root, path), 'utf8')]));
}
