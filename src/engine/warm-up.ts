import { withEdits } from '../files/overlay.js';
import { isDeclarationPath } from '../files/paths.js';
import type { Tree } from '../files/tree.js';
import { hasTestName } from '../policy/test-paths.js';
import { codebaseOf } from '../project/codebase.js';
import { isTypeScriptSource } from '../project/extensions.js';
import { groupBy } from '../support/collections.js';
import type { CheckRequest } from './request.js';

/** An index file is the likeliest to be published, and so to start the API comparison too. */
function rankOf(path: string): number {
  return path.split('/').length * 2 - Number(/(^|\/)index\.\w+$/.test(path)) * 3;
}

/** A made-up edit in the largest TypeScript project, whose verdict loads most of what a real one needs. */
export function warmUpRequest(base: Tree): CheckRequest | undefined {
  const { tsconfigs } = codebaseOf(base).resolver;
  const sources = base
    .paths()
    .filter((path) => isTypeScriptSource(path) && !isDeclarationPath(path) && !hasTestName(path));
  const projects = [...groupBy(sources, (path) => tsconfigs.governing(path)).values()];
  const [largest = []] = projects.sort((a, b) => b.length - a.length);
  const [path] = largest.sort((a, b) => rankOf(a) - rankOf(b));
  if (path === undefined) return undefined;
  const text = `${base.read(path)}\nexport const prewriteWarmUp = 0;\n`;
  return { base, proposed: withEdits(base, new Map([[path, text]])), partial: true };
}
