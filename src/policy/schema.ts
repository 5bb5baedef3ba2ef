import { z } from 'zod';
import { apiSection } from './sections/api.js';
import { globs, severities } from './sections/common.js';
import { complexitySection } from './sections/complexity.js';
import { contractsSection } from './sections/contracts.js';
import { decisionsSection } from './sections/decisions.js';
import { hostsSection } from './sections/hosts.js';
import { importsSection } from './sections/imports.js';
import { patternsSection } from './sections/patterns.js';
import { protectionSection } from './sections/protection.js';
import { runSection } from './sections/run.js';
import { typesSection } from './sections/types.js';

const override = z.strictObject({ files: globs, ...complexitySection, severity: severities.optional() });

export const policySchema = z.strictObject({
  $schema: z.string().optional(),
  ...apiSection,
  ...complexitySection,
  ...importsSection,
  ...typesSection,
  ...runSection,
  ...contractsSection,
  ...patternsSection,
  ...protectionSection,
  ...decisionsSection,
  ...hostsSection,
  plugins: z
    .array(z.string().min(1))
    .optional()
    .describe('Project files or packages whose default export is a rule or a list of rules.'),
  severity: severities.optional(),
  overrides: z.array(override).optional().describe('Settings for some files. A later entry wins.'),
});

/** The object that `prewrite.yaml` holds. */
export type Policy = z.output<typeof policySchema>;
