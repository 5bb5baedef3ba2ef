import type { RuleFamily } from '../rule.js';
import { cruiserRule } from './cruiser/rule.js';
import { cycleRule } from './cycles.js';
import { forbiddenImportInvariant, forbiddenImportRule } from './forbidden.js';
import { layerRule } from './layers.js';

export const importsFamily: RuleFamily = {
  rules: [layerRule, forbiddenImportRule, cycleRule],
  processRules: [cruiserRule],
  invariantRules: [forbiddenImportInvariant],
};
