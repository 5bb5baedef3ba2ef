import { LRUCache } from 'lru-cache';
import { isUnregistered } from '../../agents/subagents.js';
import { differingPaths, withExternalFilesOf } from '../../files/compare-trees.js';
import { withWriteLock } from '../../files/lock.js';
import type { Tree } from '../../files/tree.js';
import { checkoutFolder, tidyHome } from '../../support/user-state.js';
import type { Checkout } from '../checkout.js';
import { AgentRun, type RunSources } from './agent-run.js';
import { ChangeAttribution } from './attribution.js';
import { catchUp } from './catch-up.js';
import type { AgentEvent } from './events.js';
import { dropOldRuns, repair } from './run-store.js';
import { SnapshotStore } from './snapshot-store.js';
import { DamagedStore, Store } from './store.js';

/** Each repair removes a damaged part, and the next event goes on where this one has to stop. */
const MOST_REPAIRS = 50;

/** The agent runs of one checkout. All that they must remember is on disk, so any process can serve them. */
export class AgentRuns {
  readonly checkout: Checkout;
  readonly #folder: string;
  readonly #store: Store;
  readonly #snapshots: SnapshotStore;
  /** By session. Each holds a checker. */
  readonly #bases = new LRUCache<string, Tree>({ max: 3 });

  constructor(checkout: Checkout) {
    this.checkout = checkout;
    this.#folder = checkoutFolder(checkout.root);
    this.#store = new Store(this.#folder);
    this.#snapshots = new SnapshotStore(this.#store, checkout);
  }

  /** Brings the record up to an event, and hands its run to `respond`. No other process has the record meanwhile. */
  during<Result>(
    event: AgentEvent,
    sources: RunSources,
    respond: (run: AgentRun) => Promise<Result>,
  ): Promise<Result> {
    return withWriteLock(this.#folder, async () => {
      for (let repairs = 0; ; repairs++) {
        try {
          return await this.checkout.withCaches(() => this.#during(event, sources, respond));
        } catch (error) {
          if (!(error instanceof DamagedStore) || repairs === MOST_REPAIRS) throw error;
          repair(this.#store, error);
        }
      }
    });
  }

  async #during<Result>(
    reported: AgentEvent,
    sources: RunSources,
    respond: (run: AgentRun) => Promise<Result>,
  ): Promise<Result> {
    const { checkout } = this;
    if (reported.moment === 'start') {
      dropOldRuns(this.#store);
      tidyHome();
    }
    const snapshot = await this.#snapshots.look(
      reported.moment === 'finish' || reported.call?.action.kind === 'command',
    );
    const event = withBindingName(reported, snapshot.tree);
    const attribution = new ChangeAttribution(this.#store, this.#snapshots, checkout.history, snapshot);
    const ended = catchUp(attribution, event, sources.locate);
    const base = this.#sameAsBefore(event.session, attribution.baseOf(attribution.run(event.session)));
    if (event.moment === 'start' || event.moment === 'prompt') checkout.warmUpSoon(base);
    const open = [...attribution.calls];

    try {
      const run = new AgentRun({ checkout, attribution, event, base, ended, ...sources });
      if (event.moment === 'prompt' && !event.isAutomatic) run.beginTurn();
      const result = await respond(run);
      if (event.moment === 'finish' && event.agentId === undefined && !run.state.sentBack.get(''))
        attribution.background.endTurn(event.session);
      return result;
    } finally {
      attribution.save();
      // A write that was refused may hold a secret.
      const isRefused =
        event.moment === 'before' &&
        event.call?.action.kind === 'write' &&
        attribution.calls.every((call) => open.includes(call));
      this.#snapshots.sweep(isRefused || (event.call === undefined && event.moment !== 'idle'));
    }
  }

  /** The object that stood for the same base before, since the gate keeps what it has learnt by object. */
  #sameAsBefore(session: string, base: Tree): Tree {
    const earlier = this.#bases.get(session);
    const known = earlier && withExternalFilesOf(base, earlier);
    const same = known && differingPaths(known, base).length === 0 ? known : base;
    this.#bases.set(session, same);
    return same;
  }
}

/** A main agent has a name too if its user started it as one. That binds it only where the registry knows the name. */
function withBindingName(event: AgentEvent, tree: Tree): AgentEvent {
  const { agentId, agentName } = event;
  const isFree = agentId === undefined && agentName !== undefined && isUnregistered(tree, agentName);
  return isFree ? { ...event, agentName: undefined } : event;
}
