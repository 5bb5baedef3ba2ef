import { z } from 'zod';

const command = z.string().trim().min(1);

export const runSection = {
  run: z
    .strictObject({
      prepare: z
        .union([command, z.array(command)])
        .optional()
        .describe('A shell command, or several, that brings generated types up to date.'),
      lint: z.enum(['eslint', 'oxlint', 'biome']).optional().describe('The linter whose new errors reject.'),
      tests: z
        .enum(['vitest', 'jest', 'node'])
        .optional()
        .describe('The runner with which the old version of an edited test judges the new code.'),
      timeoutSeconds: z
        .number()
        .positive()
        .max(86_400)
        .optional()
        .describe('How long one run of a tool may take before the verdict is GATE_ERROR. Default: 300.'),
    })
    .optional()
    .describe("The project's own tools, at a finish and in `check`. Nothing runs unless it is named here."),
};
