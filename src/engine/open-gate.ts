import { z } from 'zod';
import type { Mutation } from '../mutation/schema.js';
import { ArgumentError } from '../support/errors.js';
import { validate } from '../support/validate.js';
import type { Verdict } from '../verdict/verdict.js';
import { failedVerdict } from './failure.js';
import type { Settings } from './pure.js';
import type { Outcome } from './request.js';
import { openSession } from './session.js';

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
  const session = await openSession(settings);

  async function ask(
    question: (options: GateOptions) => Promise<Outcome>,
    given: unknown = {},
  ): Promise<Verdict> {
    const options = validate(
      optionsSchema,
      given,
      (mistakes) => new ArgumentError(`The options are invalid: ${mistakes}.`),
    );
    return session.inTurn(() =>
      question(options).then(
        ({ verdict }) => verdict,
        (error: unknown) => failedVerdict(session.checkout.root, error),
      ),
    );
  }

  return {
    check: (mutations, given) => ask((options) => session.check(mutations, options), given),
    apply: (mutations, given) => ask((options) => session.apply(mutations, options), given),
    finish: (given) => ask((options) => session.finish(options), given),
    rebase: () => session.inTurn(() => session.rebase()),
    close: () => session.close(),
  };
}
