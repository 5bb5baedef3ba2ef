import { globs } from './common.js';

export const protectionSection = {
  protect: globs.optional().describe('Files that only a person may change.'),
  appendOnly: globs
    .optional()
    .describe('Where new files may be added, and those of the base may not change or go.'),
  generated: globs
    .optional()
    .describe('Files that are resolved and type-checked, but not held to authoring rules.'),
};
