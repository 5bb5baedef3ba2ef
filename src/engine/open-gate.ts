import { z } from 'zod';
import type { Mutation } from '../mutation/index.js';
import { ArgumentError } from '../support/errors.js';
import { validate } from '../support/validate.js';
import { Base } from './base.js';
import type { Checkout } from './checkout.js';
import { failedVerdict } from './failure.js';
import { openCheckout } from './open-checkout.js';
import type { Settings } from './pure.js';
import { createQueue } from '../support/queue.js';
import { startingBase } from './starting-base.js';
import { Work } from './work.js';
import type { Verdict } from '../verdict/verdict.js';

export interface GateSettings extends Settings {
  /** The project's folder. */
  readonly root: string;
  /** A git revision. Left out, the base is the tree as it stands, and moves along with a pull or a switch. */
  readonly base?: string;
}

export interface GateOptions {
  /** One step of a longer refactor: its cross-file findings warn until `finish`. */
  readonly partial?: boolean;
  /** Ids of violations that a person has approved. */
  readonly approve?: readonly string[];
  /** The writer's name. */
  readonly agent?: string;
  /** Attach a witness to each break, as `api.witnesses` does. */
  readonly explain?: boolean;
}

/** A project on disk, kept warm. Calls may overlap, and are answered in turn. */
export interface Gate {
  /** Judges one mutation, or a list as a whole. It never writes. */
  check(mutations: Mutation | readonly Mutation[], options?: GateOptions): Promise<Verdict>;
  /** Writes all of it if it is accepted, and otherwise nothing. */
  apply(mutations: Mutation | readonly Mutation[], options?: GateOptions): Promise<Verdict>;
  /** Judges the tree as it stands against the base. */
  finish(options?: GateOptions): Promise<Verdict>;
  /** The tree as it stands becomes the base. */
  rebase(): Promise<void>;
  close(): Promise<void>;
}

export const settingsSchema = z.strictObject({
  root: z.string().min(1),
  policy: z.unknown().optional(),
  rules: z.unknown().optional(),
  base: z.string().min(1).optional(),
});

const optionsSchema = z.strictObject({
  partial: z.boolean().optional(),
  approve: z.array(z.string()).optional(),
  agent: z.string().min(1).optional(),
  explain: z.boolean().optional(),
});

export async function openGate(settings: GateSettings): Promise<Gate> {
  validate(settingsSchema, settings, (mistakes) => new ArgumentError(`openGate: ${mistakes}.`));
  const checkout = await openCheckout(settings);
  return gateOver(checkout, await startingBase(checkout, settings.base));
}

function gateOver(checkout: Checkout, base: Base): Gate {
  const inTurn = createQueue();
  let work = new Work(checkout, base);
  let isClosed = false;

  function assertOpen(): void {
    if (isClosed) throw new ArgumentError('The gate is closed.');
  }

  async function ask(
    question: (options: GateOptions) => Promise<Verdict>,
    given: unknown = {},
  ): Promise<Verdict> {
    assertOpen();
    const options = validate(
      optionsSchema,
      given,
      (mistakes) => new ArgumentError(`The options are invalid: ${mistakes}.`),
    );
    return inTurn(() => question(options).catch((error: unknown) => failedVerdict(checkout.root, error)));
  }

  return {
    check: (mutations, given) =>
      ask(async (options) => (await work.check(mutations, options)).verdict, given),
    apply: (mutations, given) =>
      ask(async (options) => (await work.apply(mutations, options)).verdict, given),
    finish: (given) => ask((options) => work.finish(options), given),
    async rebase() {
      assertOpen();
      await inTurn(async () => (work = new Work(checkout, await Base.now(checkout, true))));
    },
    close() {
      isClosed = true;
      return inTurn(() => checkout.close());
    },
  };
}
