import type { Change } from '../../files/change.js';
import { isInstalledPath, isSourcePath } from '../../files/paths.js';
import { once } from '../../support/memo.js';
import { sorted } from '../../support/order.js';
import { generatedImporters, reachesThroughGenerated } from './generated-reach.js';
import { isolatedFilesOf } from './isolated-packages.js';
import { keepsDeclarations, newlyImported, typeImpactOf } from './reach.js';
import type { CompiledSide } from './side.js';

/** Below this many, checking files costs less than showing that they need no check. */
const WORTH_A_PROOF = 3;

export const isOwnSource = (path: string): boolean => isSourcePath(path) && !isInstalledPath(path);

/** The changed sources that one side has. */
export function changedSources({ files }: Change, side: 'before' | 'after'): string[] {
  return files.filter((file) => file[side] !== null && isOwnSource(file.path)).map(({ path }) => path);
}

/** The after side's files whose errors can differ from the before side's. `before` is called only if it is needed. */
export async function reachedFiles(
  change: Change,
  before: () => CompiledSide,
  after: CompiledSide,
): Promise<readonly string[]> {
  const edited = changedSources(change, 'after');
  const { everything, files } = typeImpactOf(change);
  const paths = everything
    ? (isolatedFilesOf(change) ?? change.after.paths())
    : sorted([...files, ...newlyImported(change, after)]);
  const reached = [...new Set([...edited, ...paths.filter(isOwnSource)])];
  await after.opened;
  const isLocal = once(() => keepsDeclarations(change, before, after));
  const isWide = reached.length >= edited.length * (1 + WORTH_A_PROOF);
  if (isWide && (await isLocal())) return edited;
  const importers = await generatedImporters(change, after);
  const spreads = !everything && (await reachesThroughGenerated(change, after));
  if (!spreads && importers.length === 0) return reached;
  if (await isLocal()) return edited;
  return [...new Set([...(spreads ? change.after.paths().filter(isOwnSource) : reached), ...importers])];
}
