import { asCheck, type RuleFamily } from '../rule.js';
import { cruiserRule } from './cruiser/rule.js';
import { cycleRule } from './cycles.js';
import { importChanges } from './diff.js';
import { forbiddenImportInvariant, forbiddenImportRule } from './forbidden.js';
import { layerRule } from './layers.js';

export const importsFamily: RuleFamily = {
  checks: [
    layerRule,
    forbiddenImportRule,
    { ...asCheck(cycleRule), diff: (context) => ({ imports: importChanges(context) }) },
  ],
  processChecks: [cruiserRule],
  invariants: [forbiddenImportInvariant],
};
