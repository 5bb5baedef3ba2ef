import { z } from 'zod';
import { globs } from './common.js';

export const apiSection = {
  api: z
    .strictObject({
      entryPoints: globs
        .optional()
        .describe('The files whose exports are public. Default: what package.json publishes.'),
      witnesses: z.boolean().optional().describe('Attach a compiler-checked consumer to each break.'),
    })
    .optional(),
};
