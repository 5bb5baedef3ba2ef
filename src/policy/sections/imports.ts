import { z } from 'zod';
import { glob, globs } from './common.js';

export const importsSection = {
  layers: z
    .record(z.string(), z.strictObject({ paths: globs, mayImport: z.array(z.string()).optional() }))
    .optional(),
  imports: z.strictObject({ forbidden: globs.optional(), dependencyCruiser: glob.optional() }).optional(),
};
