import type { RuleFamily } from '../rule.js';
import { agentContract, protectedRegistry } from './registry.js';
import { writeScope } from './write-scope.js';

export const agentsFamily: RuleFamily = {
  checks: [protectedRegistry, writeScope, agentContract],
};
