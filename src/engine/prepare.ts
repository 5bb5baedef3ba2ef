import { differingPaths, withExternalFilesOf } from '../files/compare-trees.js';
import { withEdits } from '../files/overlay.js';
import type { Tree } from '../files/tree.js';
import type { Policy } from '../policy/schema.js';
import { generatorsOf, isProse, prepareCommandsOf } from '../project/tools/generators.js';
import { digestOfFiles, ToolResults } from '../project/tools/results.js';
import { runTool, timeLimitOf, ToolError } from '../project/tools/runner.js';
import { unlistedIn } from '../project/tools/unlisted.js';
import { digest } from '../support/text.js';
import type { CheckRequest } from './request.js';

/** Equal for as long as the commands would write what they wrote last, and that is still there. */
function generatorStateOf(disk: Tree, policy: Policy): string {
  const generators = generatorsOf(policy);
  const paths = disk.paths().filter((path) => !isProse(path));
  const inputs = paths.filter((path) => generators.some((generator) => generator.inputs.test(path)));
  return digest(
    ...prepareCommandsOf(policy),
    paths.join('\n'),
    digestOfFiles(disk, inputs),
    unlistedIn(disk).stamp,
  );
}

async function runAll(root: string, policy: Policy): Promise<void> {
  for (const command of prepareCommandsOf(policy)) {
    const { exitCode, output } = await runTool({ name: command, command, cwd: root }, timeLimitOf(policy));
    if (exitCode !== 0) throw new ToolError(`\`${command}\` exited with ${exitCode}.`, output);
  }
}

/**
 * Brings the generated types up to date, unless they are known to be, and gives the request as it then stands. It runs
 * in the project itself, where the compiler and the editor read them. Throws a `ToolError`.
 */
export async function prepared(
  request: CheckRequest,
  policy: Policy,
  snapshot: () => Promise<Tree>,
): Promise<CheckRequest> {
  const { base, current, proposed } = request;
  if (differingPaths(base, proposed).every(isProse)) return request;
  const before = await snapshot();
  const results = new ToolResults(before.root);
  const state = generatorStateOf(before, policy);
  let after = before;
  if (results.kept('prepared') !== state) {
    await results.reuse(
      [state, timeLimitOf(policy)],
      () => runAll(before.root, policy),
      () => false,
    );
    after = await snapshot();
    results.keep('prepared', generatorStateOf(after, policy));
  }
  // Generated files that are committed count as the next check would find them. The index does not get them.
  const rewritten = differingPaths(before, proposed).length === 0 ? differingPaths(before, after) : [];
  const edits = new Map(rewritten.map((path) => [path, after.read(path) ?? null]));
  return {
    ...request,
    base: withExternalFilesOf(after, base),
    current: current && withExternalFilesOf(after, current),
    proposed: withEdits(withExternalFilesOf(after, proposed), edits),
  };
}
