import { z } from 'zod';

export const hostsSection = {
  hooks: z
    .strictObject({
      mode: z
        .enum(['enforce', 'observe'])
        .optional()
        .describe('In observe mode, hooks log their verdicts and block nothing. Default: enforce.'),
      ask: z
        .array(z.enum(['claude', 'gemini', 'copilot']))
        .optional()
        .describe(
          'The hosts that put an API break, a new dependency or a protected file to their user. The others deny it. Default: [claude].',
        ),
      finishAttempts: z
        .int()
        .min(1)
        .max(5)
        .optional()
        .describe('How often in a row an agent is sent back from its finish. Default: 3.'),
    })
    .optional(),
};
