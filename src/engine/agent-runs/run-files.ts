import type { Repository } from '../../files/git.js';
import { makesPartOf, mergeText, type TextEdit } from '../../files/merge.js';
import type { ChangeSet, RunFile, RunState, TextChange, TextId, Writer } from './state.js';

/** Overlapping edits are weighed when the run is next found at fault. Past this many, the oldest are dropped. */
const MOST_OVERLAPS = 8;
const MOST_WITHDRAWN = 8;

/** What is needed to rework a file that a run has changed. Without git, every outside edit is treated as an overlap. */
export interface RunStorage {
  readonly repository: Repository | undefined;
  keep(path: string, text: string | null | undefined): TextId;
  text(id: TextId): string | null;
  /** What a file holds in HEAD. */
  committedText(path: string): string | null;
}

/** How a change came to be counted. */
export interface Credit {
  readonly by?: Writer;
  /** The user may have made it. */
  readonly isUnsure?: boolean;
}

export function isSameWriter(left: Writer, right: Writer): boolean {
  return left.session === right.session && left.agentId === right.agentId;
}

export function changeSetsOf(run: RunState): ChangeSet[] {
  return [run, run.sincePrompt, run.withUnexplained].filter((changes) => changes !== undefined);
}

/** The set to which a change that no call explains is added. */
export function unexplainedOf(run: RunState): ChangeSet {
  const { files, excused, withdrawn } = run;
  run.withUnexplained ??= structuredClone({ files, excused, withdrawn });
  run.withUnexplained.isJudged = false;
  return run.withUnexplained;
}

/** Puts a change to a file down to a run. */
export function attributeToRun(
  storage: RunStorage,
  run: RunState,
  path: string,
  change: TextChange,
  credit: Credit,
): void {
  for (const changes of changeSetsOf(run)) addChange(storage, changes, path, change, credit);
}

export function addChange(
  storage: RunStorage,
  changes: ChangeSet,
  path: string,
  { from, to }: TextChange,
  { by, isUnsure }: Credit,
): void {
  if (changes.files.get(path)?.latest === to) return;
  mergeIntoBase(storage, changes, path, from);
  const file = changes.files.get(path) ?? { original: from, latest: from, overlaps: [], writers: [] };
  // What the run has committed and now takes out comes back if somebody stashes or discards that repair.
  if (file.original !== file.latest) {
    const toHead = { from: storage.text(to), to: storage.committedText(path) };
    const own = { from: storage.text(file.original), to: storage.text(file.latest) };
    if (toHead.to !== own.from && toHead.to !== null && makesPartOf(toHead, own))
      withdraw(changes, path, file);
  }
  const { session = '', agentId, agentName } = by ?? {};
  const writer = { session, agentId, agentName };
  if ((agentId ?? agentName) !== undefined && !file.writers.some((mark) => isSameWriter(mark.writer, writer)))
    file.writers.push({ writer, found: from });
  file.writers = file.writers.filter(({ found }) => found !== to);
  file.isUnsure ||= isUnsure;
  settle(changes, path, file, to);
}

/** Takes back the last change that was put down to a run. It then counts as somebody else's edit. */
export function disown(run: RunState, path: string, { from, to }: TextChange): void {
  for (const changes of [run, run.sincePrompt]) {
    const file = changes?.files.get(path);
    if (changes && file?.latest === to) settle(changes, path, file, from);
  }
}

/** Takes someone else's edit of a file into the base, but for any of the run's own work that it brings back. */
export function mergeIntoBase(storage: RunStorage, changes: ChangeSet, path: string, to: TextId): void {
  const withdrawn = changes.withdrawn?.get(path);
  const from = (changes.files.get(path) ?? withdrawn)?.latest;
  if (from === undefined || from === to) return;
  const returning = withdrawn?.versions.findLast(({ original, latest }) =>
    makes(storage, { from, to }, { from: original, to: latest }),
  );
  if (!withdrawn || !returning) return absorb(storage, changes, path, to);

  withdrawn.versions = withdrawn.versions.filter((version) => version !== returning);
  if (returning.latest === to) return settle(changes, path, returning, to);
  // As after a stash, a pull and a pop: the others' part comes first, and then the run's.
  const { original, latest, overlaps, writers } = returning;
  const without = carry(storage, path, to, { from: latest, to: original });
  const restored = carry(storage, path, without, { from: original, to: latest });
  mergeIntoBase(storage, changes, path, without);
  addChange(storage, changes, path, { from: without, to: restored }, returning);
  changes.files.get(path)?.overlaps.unshift(...overlaps);
  changes.files.get(path)?.writers.push(...writers);
  absorb(storage, changes, path, to);
}

function absorb(storage: RunStorage, changes: ChangeSet, path: string, to: TextId): void {
  const file = changes.files.get(path) ?? { original: to, latest: to, overlaps: [], writers: [] };
  // Of a file that the run made, any line that goes is the run's.
  const undoing = { from: file.latest, to: file.original ?? (to === null ? null : storage.keep(path, '')) };
  if (makes(storage, { from: file.latest, to }, undoing)) withdraw(changes, path, file);
  // Whoever deletes a file, or brings back one that the run deleted, takes it over.
  if (file.latest === null || to === null) file.original = to;
  else if (to !== file.original && to !== file.latest) {
    const merged = merge(storage, file.original, { from: file.latest, to });
    if (merged?.conflicts === false) file.original = storage.keep(path, merged.text);
    else noteOverlap(file, to);
  }
  settle(changes, path, file, to);
}

function withdraw(changes: ChangeSet, path: string, file: RunFile): void {
  const versions = [...(changes.withdrawn?.get(path)?.versions ?? []), structuredClone(file)];
  (changes.withdrawn ??= new Map()).set(path, {
    latest: file.latest,
    versions: versions.slice(-MOST_WITHDRAWN),
  });
}

function makes(storage: RunStorage, edit: TextChange, change: TextChange): boolean {
  if (change.from === change.to) return false;
  const textsOf = ({ from, to }: TextChange): TextEdit => ({
    from: storage.text(from),
    to: storage.text(to),
  });
  return edit.to === change.to || makesPartOf(textsOf(edit), textsOf(change));
}

function merge(
  storage: RunStorage,
  onto: TextId,
  change: TextChange,
): ReturnType<typeof mergeText> | undefined {
  const [text, from, to] = [onto, change.from, change.to].map((id) => storage.text(id) ?? undefined);
  return storage.repository && text !== undefined ? mergeText(storage.repository, text, from, to) : undefined;
}

/** Makes a change in another text. Where the two conflict, the change wins. */
function carry(storage: RunStorage, path: string, onto: TextId, change: TextChange): TextId {
  const merged = merge(storage, onto, change);
  return merged ? storage.keep(path, merged.text) : change.to;
}

/** Neither side may simply win: a formatter would clear the run of all blame, or the run would get the user's. */
function noteOverlap(file: RunFile, to: TextId): void {
  const continued = file.overlaps.at(-1)?.to === file.latest ? file.overlaps.pop() : undefined;
  file.overlaps = [...file.overlaps, { from: continued?.from ?? file.latest, to }].slice(-MOST_OVERLAPS);
}

function settle({ files, withdrawn }: ChangeSet, path: string, file: RunFile, latest: TextId): void {
  file.latest = latest;
  if (file.original === latest) files.delete(path);
  else files.set(path, file);
  const gone = withdrawn?.get(path);
  if (gone?.versions.length) gone.latest = latest;
  else withdrawn?.delete(path);
}
