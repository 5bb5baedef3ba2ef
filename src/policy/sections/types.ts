import { z } from 'zod';

export const typesSection = {
  types: z
    .strictObject({
      timeoutSeconds: z
        .number()
        .positive()
        .max(86_400)
        .optional()
        .describe(
          'How long the compiler may go without an answer before the verdict is GATE_ERROR. Default: 60.',
        ),
    })
    .optional(),
};
