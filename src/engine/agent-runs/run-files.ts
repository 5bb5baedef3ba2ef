import type { Repository } from '../../files/git.js';
import { mergeText } from '../../files/merge.js';
import type { RunFile, TextChange, RunState, TextId, Writer } from './state.js';
import type { Store } from './store.js';

/** Overlapping edits are weighed when the run is next found at fault. Past this many, the oldest are dropped. */
const MOST_OVERLAPS = 8;

/** What is needed to rework a file that a run has changed. Without git, every outside edit is treated as an overlap. */
export interface RunStorage {
  readonly store: Store;
  readonly repository: Repository | undefined;
}

export function isSameWriter(left: Writer, right: Writer): boolean {
  return left.session === right.session && left.agentId === right.agentId;
}

/** Puts a change to a file down to a run. */
export function attributeToRun(
  storage: RunStorage,
  run: RunState,
  path: string,
  { from, to }: TextChange,
  by: Writer,
): void {
  if (run.files.get(path)?.latest === to) return;
  mergeIntoBase(storage, run, path, from);
  const file = run.files.get(path) ?? { original: from, latest: from, overlaps: [], writers: [] };
  const { session, agentId, agentName } = by;
  if ((agentId ?? agentName) !== undefined && !file.writers.some(({ writer }) => isSameWriter(writer, by)))
    file.writers.push({ writer: { session, agentId, agentName }, found: from });
  file.writers = file.writers.filter(({ found }) => found !== to);
  settle(run, path, file, to);
}

/** Takes someone else's edit of a file that the run has changed into the run's base. */
export function mergeIntoBase(
  { store, repository }: RunStorage,
  run: RunState,
  path: string,
  to: TextId,
): void {
  const file = run.files.get(path);
  if (file === undefined || file.latest === to) return;
  const [original, from, now] = [store.text(file.original), store.text(file.latest), store.text(to)];
  // Whoever deletes a file, or brings back one that the run deleted, takes it over.
  if (from === null || now === null) file.original = to;
  else if (to !== file.original) {
    const merged = original === null ? undefined : repository && mergeText(repository, original, from, now);
    if (merged?.conflicts === false) file.original = store.put(merged.text);
    else noteOverlap(file, to);
  }
  settle(run, path, file, to);
}

/** Neither side may simply win: a formatter would clear the run of all blame, or the run would get the user's. */
function noteOverlap(file: RunFile, to: TextId): void {
  const continued = file.overlaps.at(-1)?.to === file.latest ? file.overlaps.pop() : undefined;
  file.overlaps = [...file.overlaps, { from: continued?.from ?? file.latest, to }].slice(-MOST_OVERLAPS);
}

function settle(run: RunState, path: string, file: RunFile, latest: TextId): void {
  file.latest = latest;
  if (file.original === latest) run.files.delete(path);
  else run.files.set(path, file);
}
