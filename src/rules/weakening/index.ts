import { withGroupedWarnings } from '../grouping.js';
import type { RuleFamily } from '../rule.js';
import { typeErased } from './erased-types.js';
import { buildWeakened } from './settings/frameworks.js';
import { lintWeakened } from './settings/lint.js';
import { scriptWeakened } from './settings/scripts.js';
import { testConfigRules } from './settings/test-config.js';
import { tsconfigNarrowed } from './settings/tsconfig-files.js';
import { tsconfigLoosened } from './settings/tsconfig-options.js';
import { workflowWeakened } from './settings/workflows.js';
import { suppressions } from './suppressions.js';
import { weakenedTests } from './tests/index.js';
import { testSpecialCased } from './tests/special-cases.js';

export const weakeningFamily: RuleFamily = {
  checks: [
    weakenedTests,
    testSpecialCased,
    suppressions,
    typeErased,
    tsconfigLoosened,
    tsconfigNarrowed,
    scriptWeakened,
    lintWeakened,
    ...testConfigRules,
    workflowWeakened,
    buildWeakened,
  ].map(withGroupedWarnings),
};
