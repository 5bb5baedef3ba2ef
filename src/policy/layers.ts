import { matchesGlobs, scopeGlobs } from '../support/globs.js';
import type { Policy } from './schema.js';

export type Layers = NonNullable<Policy['layers']>;

/** The first layer that holds a file, except that a folder gives way to a layer inside it. */
export function layerOf(path: string, layers: Layers): string | undefined {
  const holders = Object.entries(layers).flatMap(([name, { paths }]) => {
    const globs = scopeGlobs(paths);
    return matchesGlobs(path, globs)
      ? [{ name, globs: globs.filter((glob) => matchesGlobs(path, [glob])) }]
      : [];
  });
  const encloses = (outer: string, inner: string): boolean =>
    outer !== inner && outer.endsWith('**') && inner.startsWith(outer.slice(0, -2));
  const givesWay = (outer: string, name: string): boolean =>
    holders.some((other) => other.name !== name && other.globs.some((inner) => encloses(outer, inner)));
  return holders.find(({ name, globs }) => globs.some((glob) => !givesWay(glob, name)))?.name;
}
