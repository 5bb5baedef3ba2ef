import { withGroupedWarnings } from '../grouping.js';
import type { RuleFamily } from '../rule.js';
import { cruiserRule } from './cruiser/rule.js';
import { cycleRule } from './cycles.js';
import { devDependencyRule } from './dev-dependencies.js';
import { importChanges } from './diff.js';
import { forbiddenImportInvariant, forbiddenImportRule } from './forbidden.js';
import { injectedTypeRule } from './injected-types.js';
import { layerRule } from './layers.js';
import { missingFileRule } from './missing-files.js';
import { serverOnlyRule } from './server-only.js';
import { undeclaredImportRule } from './undeclared.js';

export const importsFamily: RuleFamily = {
  checks: [
    layerRule,
    forbiddenImportRule,
    missingFileRule,
    undeclaredImportRule,
    devDependencyRule,
    serverOnlyRule,
    injectedTypeRule,
    { ...withGroupedWarnings(cycleRule), diff: (context) => ({ imports: importChanges(context) }) },
  ],
  processChecks: [cruiserRule],
  invariants: [forbiddenImportInvariant],
};
