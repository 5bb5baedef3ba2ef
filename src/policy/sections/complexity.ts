import { z } from 'zod';

export const complexitySection = {
  complexity: z
    .strictObject({
      max: z.int().min(1).optional().describe('The limit for each function. With none set, 20 warns.'),
      count: z
        .enum(['eslint', 'escomplex'])
        .optional()
        .describe("Whose way of counting branches to follow. Default: ESLint's `complexity` rule."),
    })
    .optional()
    .describe('Cyclomatic complexity, for each function.'),
};
