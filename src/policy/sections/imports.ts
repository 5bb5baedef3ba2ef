import { z } from 'zod';
import { glob, globs } from './common.js';

const layer = z.strictObject({
  paths: globs.describe('The files of the layer: globs or folders.'),
  mayImport: z.array(z.string()).optional().describe('The other layers that it may import. Default: none.'),
  forbidden: z
    .array(z.string().min(1))
    .optional()
    .describe('Packages and file globs that its files may not start to import.'),
});

const layers = z.record(z.string(), layer).superRefine((declared, context) => {
  const names = Object.keys(declared);
  for (const [name, { mayImport = [] }] of Object.entries(declared)) {
    for (const unknown of mayImport.filter((other) => !names.includes(other))) {
      const message = `unknown layer '${unknown}'. The layers are: ${names.join(', ')}`;
      context.addIssue({ code: 'custom', path: [name, 'mayImport'], message });
    }
  }
});

export const importsSection = {
  layers: layers
    .optional()
    .describe('Layers by name. A file in no layer is free, and any layer may import it.'),
  imports: z
    .strictObject({
      forbidden: z
        .array(z.string().min(1))
        .optional()
        .describe('Packages, with their subpaths, and file globs that no file may start to import.'),
      dependencyCruiser: glob.optional().describe('A dependency-cruiser configuration file to enforce.'),
    })
    .optional(),
};
