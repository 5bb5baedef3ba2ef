import { differingPaths, withExternalFilesOf } from '../files/compare-trees.js';
import { withEdits } from '../files/overlay.js';
import type { Tree } from '../files/tree.js';
import type { Policy } from '../policy/schema.js';
import { isProse } from '../project/tools/generators.js';
import { generatedFor, prepare } from '../project/tools/prepare.js';
import type { CheckRequest } from './request.js';

/** Brings the generated types up to date, and gives the request as it then stands. Throws a `ToolError`. */
export async function prepared(
  request: CheckRequest,
  policy: Policy,
  snapshot: () => Promise<Tree>,
): Promise<CheckRequest> {
  const { base, current, proposed } = request;
  if (differingPaths(base, proposed).every(isProse)) return request;
  const before = await snapshot();
  // What is generated from the disk says nothing about the index, or about one writer's part.
  const isOnDisk = differingPaths(before, proposed).length === 0;
  const comparesSides = isOnDisk && current === undefined;
  // The base comes first, since a copy may write among the installed packages.
  let generatedAtBase = comparesSides ? await generatedFor(base, before, policy) : undefined;
  let after = await prepare(policy, snapshot);
  if (comparesSides && generatedAtBase === undefined && after !== before) {
    // In a fresh clone, only the first run shows that the command writes types.
    generatedAtBase = await generatedFor(base, after, policy);
    after = await prepare(policy, snapshot);
  }
  // Generated files that are committed count as the next check would find them.
  const rewritten = isOnDisk ? differingPaths(before, after) : [];
  const edits = new Map(rewritten.map((path) => [path, after.read(path) ?? null]));
  return {
    ...request,
    base: withExternalFilesOf(after, base),
    current: current && withExternalFilesOf(after, current),
    proposed: withEdits(withExternalFilesOf(after, proposed), edits),
    generatedAtBase,
  };
}
