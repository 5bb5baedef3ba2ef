import { z } from 'zod';
import { toTreePath } from '../../files/paths.js';
import { globs } from './common.js';

export const decisionsSection = {
  decisions: z
    .strictObject({
      directory: z
        .string()
        .refine(
          (path) => toTreePath(path) !== undefined,
          'expected a folder below the root, such as docs/adr',
        )
        .optional()
        .describe('The folder of decision records. Default: the one in .adr-dir, and the usual ones.'),
    })
    .optional(),
  agents: z
    .strictObject({
      scopes: z
        .record(z.string(), globs)
        .optional()
        .describe('For each label that an agent gives as its write_scope, the files that it stands for.'),
      tools: z
        .record(z.string(), z.array(z.string().min(1)))
        .optional()
        .describe("For each tool name in the agent registry, the hosts' tools that it stands for."),
    })
    .optional(),
};
