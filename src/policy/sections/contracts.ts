import { z } from 'zod';
import { glob, globs } from './common.js';

const contract = z.strictObject({
  files: globs.describe('The files that must parse and validate.'),
  schema: glob.describe(
    'A JSON Schema, an aontu or CUE spec, or an exported TypeScript type as `path/to/file.ts#Name`.',
  ),
  mustRefuse: glob.optional().describe('A folder of instances that the spec must refuse.'),
  unique: z
    .array(z.string().min(1))
    .optional()
    .describe('Fields that may not repeat: a column, a field of a top-level list, or `$.routes[*].path`.'),
  format: z
    .enum(['json', 'jsonc', 'yaml', 'toml', 'edn', 'csv', 'tsv'])
    .optional()
    .describe('How to read the files. Default: by extension.'),
});

export const contractsSection = {
  contracts: z.array(contract).optional().describe('Data files, and the specs that they are held to.'),
  dependencies: z
    .strictObject({
      allow: z
        .array(z.string().min(1))
        .optional()
        .describe('Globs of the package names, and of the URLs, that a change may add.'),
      allowScripts: z
        .array(z.string().min(1))
        .optional()
        .describe('The exact commands that a change may add as install scripts.'),
    })
    .optional(),
  wireFormats: z
    .array(
      z.strictObject({
        files: globs,
        symbols: globs.optional().describe('Globs of declaration names. Default: every exported one.'),
      }),
    )
    .optional()
    .describe('Declarations whose fields must keep their order and their numbers.'),
};
