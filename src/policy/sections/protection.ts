import { globs } from './common.js';

export const protectionSection = {
  protect: globs.optional().describe('Files that only a person may change.'),
  generated: globs
    .optional()
    .describe('Files that are resolved and type-checked, but not held to authoring rules.'),
};
