import { z } from 'zod';
import { explainedFailure } from '../../engine/failure.js';
import { mutationSchema } from '../../engine/index.js';
import type { Outcome } from '../../engine/request.js';
import type { Session, StepOutcome } from '../../engine/session.js';
import { ArgumentError } from '../../support/errors.js';
import { validate } from '../../support/validate.js';
import { toViolation } from '../../verdict/finding.js';
import { formatBrief } from '../../verdict/output/brief.js';
import { makeVerdict, type Verdict } from '../../verdict/verdict.js';
import { jsonSchemaOf, type Tool, type ToolContext, type ToolResult } from './definition.js';

const stepInput = z.strictObject({
  mutations: z
    .array(mutationSchema)
    .describe(
      'Applied in order, and judged together by their final state. Put a whole refactor in one list.',
    ),
  partial: z
    .boolean()
    .optional()
    .describe('One step of a longer refactor: what a later step can mend only warns, until `finish`.'),
});

/** The gate reads the mutations itself, and says best what is wrong with one. */
const stepEnvelope = stepInput.extend({
  mutations: z.custom((value) => value !== undefined, 'expected a list of mutations'),
  partial: z.boolean().nullish(),
});

const noInput = z.strictObject({});

const NO_CHANGE = 'Nothing was written: these mutations leave every file as it is.';

interface Judging<Input> extends Omit<Tool, 'handler'> {
  readonly envelope: z.ZodType<Input>;
  readonly judge: (input: Input) => Promise<StepOutcome>;
  /** What a status means for the writer. */
  readonly outcomes: Record<Verdict['status'], string>;
}

type Step = Pick<Judging<z.output<typeof stepEnvelope>>, 'name' | 'inputSchema' | 'envelope' | 'judge'>;

class MalformedCall extends ArgumentError {}

function malformedVerdict({ message }: MalformedCall): Verdict {
  const violation = toViolation(
    { name: 'malformed-mutation', gate: 'MUTATION_INVALID' },
    {
      path: '.',
      error: `The arguments are malformed: ${message}.`,
      hint: "Send only what the tool's schema lists. A call can neither approve a violation nor name its writer.",
    },
  );
  return makeVerdict({ violations: [violation] });
}

function judgingTool<Input>(
  session: Session,
  { envelope, judge, outcomes, ...definition }: Judging<Input>,
): Tool<Verdict> {
  function resultOf({
    verdict,
    explained = verdict,
    transaction,
  }: Partial<StepOutcome> & Pick<Outcome, 'verdict'>): ToolResult<Verdict> {
    const outcome = transaction?.edits.size === 0 ? NO_CHANGE : outcomes[verdict.status];
    const witnesses = explained.violations.flatMap((found) =>
      found.gate === 'SIGNATURE_CHANGED' && found.witness
        ? [{ id: found.id, witness: found.witness, witnessError: found.witnessError }]
        : [],
    );
    const textOnly = { outcome, ...(witnesses.length > 0 && { witnesses }) };
    const text = `${formatBrief(explained)}\n${outcome}`;
    return { text, data: verdict, textOnly, isError: verdict.status === 'REJECTED' };
  }

  async function answer(given: unknown): Promise<ToolResult<Verdict>> {
    try {
      const input = validate(envelope, given ?? {}, (mistakes) => new MalformedCall(mistakes));
      return resultOf(await judge(input));
    } catch (error) {
      return resultOf({
        verdict:
          error instanceof MalformedCall
            ? malformedVerdict(error)
            : explainedFailure(session.checkout.root, error),
      });
    }
  }

  return { ...definition, handler: (given, options) => session.inTurn(() => answer(given), options?.signal) };
}

export function judgingTools({
  session,
  agent,
}: ToolContext): Record<'check' | 'apply' | 'finish', Tool<Verdict>> {
  const options = { agent, explain: 'few' } as const;
  const step = (call: 'check' | 'apply'): Step => ({
    name: call,
    inputSchema: jsonSchemaOf(stepInput),
    envelope: stepEnvelope,
    judge: ({ mutations, partial }) => session[call](mutations, { ...options, partial: partial ?? false }),
  });
  return {
    check: judgingTool(session, {
      ...step('check'),
      description:
        'Judge a change to the project without writing it. `apply` judges in the same way, so use this only to try something out.',
      readOnly: true,
      outcomes: {
        ACCEPTED: 'Nothing was written. Call apply to write it.',
        REJECTED: 'Nothing was written.',
      },
    }),
    apply: judgingTool(session, {
      ...step('apply'),
      description:
        "Create, edit, move or delete the project's files. The change is judged first, and written whole if it is ACCEPTED. " +
        'If it is REJECTED nothing is written: make the fix that each violation gives, and send the whole change again.',
      readOnly: false,
      outcomes: { ACCEPTED: 'The change is written.', REJECTED: 'Nothing was written.' },
    }),
    finish: judgingTool(session, {
      name: 'finish',
      description:
        'Judge everything that has changed since the work began, including what `partial` steps left open. Call it before you report that you are done.',
      inputSchema: jsonSchemaOf(noInput),
      readOnly: true,
      envelope: noInput,
      judge: () => session.finish(options),
      outcomes: { ACCEPTED: 'The work passes.', REJECTED: 'The work is not done until these are mended.' },
    }),
  };
}
