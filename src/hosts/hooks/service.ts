import { resolve } from 'node:path';
import { LRUCache } from 'lru-cache';
import { isStranger } from '../../agents/subagents.js';
import type { Checkout } from '../../gate/checkout.js';
import { openCheckout } from '../../gate/open-checkout.js';
import type { Locate } from '../../mutation/draft.js';
import { policyIn } from '../../policy/load.js';
import type { Policy } from '../../policy/schema.js';
import { PolicyError } from '../../support/errors.js';
import { differingPaths, inSurroundingsOf } from '../../tree/lineage.js';
import { locate as locateIn } from '../../tree/locate.js';
import { withWriteLock } from '../../tree/lock.js';
import type { Tree } from '../../tree/tree.js';
import { checkoutFolder, tidyHome } from '../resident/home.js';
import { noteConsulted } from './consulted.js';
import type { Answer, HookEvent } from './event.js';
import { appendToLog } from './log.js';
import { afterCall } from './moments/after.js';
import { beforeCall } from './moments/before.js';
import { finish, renewAttempts } from './moments/finish.js';
import type { Occasion } from './occasion.js';
import { projectOf } from './route.js';
import { catchUp } from './runs/catch-up.js';
import { Ledger } from './runs/ledger.js';
import { Lookout } from './runs/lookout.js';
import type { OpenCall } from './runs/state.js';
import { DamagedStore, Store } from './runs/store.js';

/** Answers the hook events of one checkout. All that it must remember is on disk, so any process can be it. */
export class HookService {
  readonly #checkout: Checkout;
  readonly #folder: string;
  readonly #store: Store;
  readonly #lookout: Lookout;
  /** By session. Each holds a checker. */
  readonly #bases = new LRUCache<string, Tree>({ max: 3 });

  constructor(checkout: Checkout) {
    this.#checkout = checkout;
    this.#folder = checkoutFolder(checkout.root);
    this.#store = new Store(this.#folder);
    this.#lookout = new Lookout(this.#store, checkout);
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
    const view = await this.#lookout.look(heard.moment === 'finish' || heard.call?.action.kind === 'command');
    const event = withBindingName(heard, view.tree);
    const ledger = new Ledger(this.#store, this.#lookout, checkout.history, view);
    const locate = locatorFor(root, event.cwd);
    const ended = catchUp(ledger, event, locate);

    const run = ledger.run(event.session);
    const base = this.#steady(event.session, ledger.baseOf(run));
    const policy = lenientPolicyIn(base);
    const isObserved = policy.hooks?.mode === 'observe';
    const log: Occasion['log'] = (happening) =>
      appendToLog(root, event, { ...happening, observed: isObserved });
    const occasion: Occasion = { event, checkout, ledger, run, base, policy, locate, isObserved, log };
    try {
      noteConsulted(run, event, occasion);
      const answer = await respond(occasion, ended);
      return isObserved ? { toPerson: answer.toPerson } : answer;
    } finally {
      ledger.save();
    }
  }

  /** The object that stood for the same base before, since the gate keeps what it has learnt by object. */
  #steady(session: string, base: Tree): Tree {
    const earlier = this.#bases.get(session);
    const known = earlier && inSurroundingsOf(base, earlier);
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

function respond(occasion: Occasion, ended: OpenCall | undefined): Answer | Promise<Answer> {
  const { moment, call } = occasion.event;
  if (moment === 'before' && call) return beforeCall(occasion, call);
  if (ended && call) return afterCall(occasion, call, ended);
  if (moment === 'finish') return finish(occasion);
  if (moment === 'prompt') renewAttempts(occasion);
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
