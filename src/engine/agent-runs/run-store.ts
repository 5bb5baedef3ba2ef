import type { HeadMark } from '../../files/upstream.js';
import { KEPT_FOR, shortName } from '../../support/user-state.js';
import { newRun, type RunState } from './state.js';
import type { DamagedStore, Store } from './store.js';

const RUN = 'run-';
const ORIGIN = 'origin-';
const DAMAGE = 'damage';

/** Where a run began. It is written once, so it outlives a power cut that takes the run's own document. */
interface Origin {
  readonly at: number;
  readonly head?: HeadMark;
}

const isTimed = ({ at }: { readonly at?: number }): boolean => typeof at === 'number';

export function originOf(store: Store, session: string): Origin | undefined {
  return store.load<Origin>(ORIGIN + shortName(session), isTimed);
}

/** A run that has lost some of its record says so in `loss`. */
export function loadRun(store: Store, session: string): RunState {
  const name = shortName(session);
  const stored = store.load<RunState>(RUN + name, ({ files }) => files instanceof Map);
  if (!stored) return { ...newRun(), loss: store.has(ORIGIN + name) ? 'all' : undefined };
  const damage = store.load<Origin>(DAMAGE, isTimed);
  const hasGap = damage !== undefined && damage.at > (stored.completeAt ?? 0);
  return { ...newRun(), ...stored, loss: stored.loss ?? (hasGap ? 'recent' : undefined) };
}

export function saveRun(store: Store, session: string, run: RunState, head: HeadMark | undefined): void {
  const name = shortName(session);
  store.save(RUN + name, run);
  if (!store.has(ORIGIN + name)) store.save(ORIGIN + name, { at: Date.now(), head } satisfies Origin);
}

/** Drops what is damaged, and leaves word of it for the runs that it concerns. */
export function repair(store: Store, damage: DamagedStore): void {
  for (const name of store.discard(damage)) {
    if (name.startsWith(RUN)) store.save(name, { ...newRun(), loss: 'all' } satisfies RunState);
    else if (!name.startsWith(ORIGIN)) store.save(DAMAGE, { at: Date.now() } satisfies Origin);
  }
}

/** Removes the runs that have long been still. */
export function dropOldRuns(store: Store): void {
  for (const name of store.names(RUN)) {
    if (Date.now() - store.savedAt(name) <= KEPT_FOR) continue;
    store.remove(ORIGIN + name.slice(RUN.length));
    store.remove(name);
  }
}
