import type { RuleFamily } from '../rule.js';
import { agentContract, protectedRegistry } from './registry.js';
import { unmappedWriteScope, writeScope } from './write-scope.js';

export const agentsFamily: RuleFamily = {
  rules: [protectedRegistry, writeScope, unmappedWriteScope, agentContract],
};
