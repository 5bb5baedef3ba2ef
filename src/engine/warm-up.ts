import { withEdits } from '../files/overlay.js';
import { isDeclarationPath } from '../files/paths.js';
import type { Tree } from '../files/tree.js';
import { hasTestName } from '../policy/test-paths.js';
import { type Codebase, codebaseOf } from '../project/codebase.js';
import { type PublishedEntry, publishedEntries } from '../project/entry-points.js';
import { isTypeScriptSource } from '../project/extensions.js';
import { packageOwning } from '../project/workspaces.js';
import { distinctBy, groupBy } from '../support/collections.js';
import type { CheckRequest } from './request.js';

/** An index file is the likeliest to be published, and so to start the API comparison too. */
function rankOf(path: string): number {
  return path.split('/').length * 2 - Number(/(^|\/)index\.\w+$/.test(path)) * 3;
}

/** Each published package has dependencies of its own to parse, and each keeps memory. */
const MOST_PACKAGES = 3;

/** An entry point of each of the largest published packages. */
function largestEntries(codebase: Codebase, sources: readonly string[]): string[] {
  const sizes = groupBy(sources, (path) => packageOwning(codebase.tree, path)?.manifestPath);
  const sizeOf = ({ manifest }: PublishedEntry): number => sizes.get(manifest)?.length ?? 0;
  const entries = distinctBy(publishedEntries(codebase), ({ manifest }) => manifest);
  if (entries.length < 2) return [];
  return entries
    .toSorted((a, b) => sizeOf(b) - sizeOf(a))
    .slice(0, MOST_PACKAGES)
    .flatMap((entry) => entry.sources.find(isTypeScriptSource) ?? []);
}

/** Made-up edits, first in the largest TypeScript project, whose verdicts load most of what a real one needs. */
export function warmUpRequests(base: Tree): CheckRequest[] {
  const codebase = codebaseOf(base);
  const sources = base
    .paths()
    .filter((path) => isTypeScriptSource(path) && !isDeclarationPath(path) && !hasTestName(path));
  const projects = [...groupBy(sources, (path) => codebase.resolver.tsconfigs.governing(path)).values()];
  const [largest = []] = projects.sort((a, b) => b.length - a.length);
  const first = largest.sort((a, b) => rankOf(a) - rankOf(b)).slice(0, 1);
  return [...new Set([...first, ...largestEntries(codebase, sources)])].map((path) => {
    const text = `${base.read(path)}\nexport const prewriteWarmUp = 0;\n`;
    return { base, proposed: withEdits(base, new Map([[path, text]])), partial: true };
  });
}
