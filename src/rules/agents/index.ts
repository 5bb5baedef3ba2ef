import { auditAgents } from '../../agents/audit/index.js';
import type { Drift } from '../../agents/audit/messages.js';
import { TASKS_FOLDER } from '../../agents/audit/pages.js';
import { CLAUDE_FOLDER, DEFINITIONS_FOLDER } from '../../agents/definitions.js';
import { REGISTRY_FOLDER } from '../../agents/registry.js';
import { registryIn } from '../../agents/subagents.js';
import type { Tree } from '../../files/tree.js';
import { introduced } from '../../support/match.js';
import { digest } from '../../support/text.js';
import { messageKey } from '../../verdict/message.js';
import type { Rule, RuleFamily } from '../rule.js';
import { MESSAGES } from './messages.js';
import { writeScope } from './write-scope.js';

function isIn(folders: readonly string[], path: string): boolean {
  return folders.some((folder) => path.toLowerCase().startsWith(`${folder}/`));
}

const protectedRegistry: Rule = {
  name: 'agent-registry',
  gate: 'PROTECTED_PATH',
  guardsFile: true,
  check({ change }) {
    const touched = change.files.filter(({ path }) => isIn([REGISTRY_FOLDER, DEFINITIONS_FOLDER], path));
    if (touched.length === 0 || !registryIn(change.before)) return [];
    return touched.map(({ path, after }) => ({
      path,
      message: MESSAGES.registryChanged(),
      form: digest(after),
    }));
  },
};

/** What `prewrite agents check` would newly fail, found before the write. */
const agentContract: Rule = {
  name: 'agent-contract',
  gate: 'POLICY_DENIED',
  unfinished: true,
  check({ change, policy }) {
    const applies = change.files.some(({ path }) => isIn([CLAUDE_FOLDER, TASKS_FOLDER], path));
    if (!applies || !registryIn(change.before)) return [];
    const driftIn = (tree: Tree): Drift[] =>
      auditAgents(tree, policy.agents).filter(({ severity }) => severity !== 'warn');
    const added = introduced(
      driftIn(change.before),
      driftIn(change.after),
      ({ path, message }) => `${path}\0${messageKey(message)}`,
      ({ message }) => messageKey(message),
    );
    return added.map(({ name: _name, ...finding }) => finding);
  },
};

export const agentsFamily: RuleFamily = {
  checks: [protectedRegistry, writeScope, agentContract],
};
