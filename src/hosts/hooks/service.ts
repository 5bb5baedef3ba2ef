import { resolve } from 'node:path';
import { LRUCache } from 'lru-cache';
import { isStranger } from '../../agents/subagents.js';
import type { Checkout } from '../../engine/checkout.js';
import { openCheckout } from '../../engine/open-checkout.js';
import type { Locate } from '../../mutation/draft.js';
import { policyIn } from '../../policy/load.js';
import type { Policy } from '../../policy/schema.js';
import { PolicyError } from '../../support/errors.js';
import { differingPaths, withExternalFilesOf } from '../../files/lineage.js';
import { locate as locateIn } from '../../files/locate.js';
import { withWriteLock } from '../../files/lock.js';
import type { Tree } from '../../files/tree.js';
import { checkoutFolder, tidyHome } from '../resident/home.js';
import { noteConsulted } from './consulted.js';
import type { Answer, HookEvent } from './event.js';
import { appendToLog } from './log.js';
import { afterCall } from './handlers/after.js';
import { beforeCall } from './handlers/before.js';
import { finish, renewAttempts } from './handlers/finish.js';
import type { HookContext } from './context.js';
import { projectOf } from './route.js';
import { catchUp } from '../../engine/agent-runs/catch-up.js';
import { ChangeAttribution } from '../../engine/agent-runs/attribution.js';
import { SnapshotStore } from '../../engine/agent-runs/snapshot-store.js';
import type { OpenCall } from '../../engine/agent-runs/state.js';
import { DamagedStore, Store } from '../../engine/agent-runs/store.js';

/** Answers the hook events of one checkout. All that it must remember is on disk, so any process can be it. */
export class HookService {
  readonly #checkout: Checkout;
  readonly #folder: string;
  readonly #store: Store;
  readonly #snapshots: SnapshotStore;
  /** By session. Each holds a checker. */
  readonly #bases = new LRUCache<string, Tree>({ max: 3 });

  constructor(checkout: Checkout) {
    this.#checkout = checkout;
    this.#folder = checkoutFolder(checkout.root);
    this.#store = new Store(this.#folder);
    this.#snapshots = new SnapshotStore(this.#store, checkout);
  }

  answer(event: HookEvent): Promise<Answer> {
    return withWriteLock(this.#folder, async () => {
      try {
        return await this.#answer(event);
      } catch (error) {
        if (error instanceof DamagedStore) this.#store.clear();
        throw error;
      }
    });
  }

  close(): Promise<void> {
    return this.#checkout.close();
  }

  async #answer(heard: HookEvent): Promise<Answer> {
    const checkout = this.#checkout;
    const { root } = checkout;
    if (heard.moment === 'start') {
      this.#store.tidy();
      tidyHome();
    }
    const view = await this.#snapshots.look(
      heard.moment === 'finish' || heard.call?.action.kind === 'command',
    );
    const event = withBindingName(heard, view.tree);
    const attribution = new ChangeAttribution(this.#store, this.#snapshots, checkout.history, view);
    const locate = locatorFor(root, event.cwd);
    const ended = catchUp(attribution, event, locate);

    const run = attribution.run(event.session);
    const base = this.#steady(event.session, attribution.baseOf(run));
    const policy = lenientPolicyIn(base);
    const isObserved = policy.hooks?.mode === 'observe';
    const log: HookContext['log'] = (details) =>
      appendToLog(root, event, { ...details, observed: isObserved });
    const context: HookContext = { event, checkout, attribution, run, base, policy, locate, isObserved, log };
    try {
      noteConsulted(run, event, context);
      const answer = await respond(context, ended);
      return isObserved ? { toPerson: answer.toPerson } : answer;
    } finally {
      attribution.save();
    }
  }

  /** The object that stood for the same base before, since the gate keeps what it has learnt by object. */
  #steady(session: string, base: Tree): Tree {
    const earlier = this.#bases.get(session);
    const known = earlier && withExternalFilesOf(base, earlier);
    const steady = known && differingPaths(known, base).length === 0 ? known : base;
    this.#bases.set(session, steady);
    return steady;
  }
}

export async function openService(root: string): Promise<HookService> {
  return new HookService(await openCheckout({ root }));
}

/** A main agent has a name too if its user started it as one. That binds it only where the registry knows the name. */
function withBindingName(event: HookEvent, tree: Tree): HookEvent {
  const { agentId, agentName } = event;
  const isFree = agentId === undefined && agentName !== undefined && isStranger(tree, agentName);
  return isFree ? { ...event, agentName: undefined } : event;
}

/** Places a host's path in the tree, unless it belongs to another project, which may lie within this one. */
function locatorFor(root: string, cwd: string): Locate {
  return (written) => {
    const path = resolve(cwd, written);
    return projectOf(path) === resolve(root) ? locateIn(root, path) : undefined;
  };
}

function respond(context: HookContext, ended: OpenCall | undefined): Answer | Promise<Answer> {
  const { moment, call } = context.event;
  if (moment === 'before' && call) return beforeCall(context, call);
  if (ended && call) return afterCall(context, call, ended);
  if (moment === 'finish') return finish(context);
  if (moment === 'prompt') renewAttempts(context);
  return {};
}

/** A broken policy is an error only where there is something to judge, and there the gate raises it. */
function lenientPolicyIn(base: Tree): Policy {
  try {
    return policyIn(base);
  } catch (error) {
    if (error instanceof PolicyError) return {};
    throw error;
  }
}
