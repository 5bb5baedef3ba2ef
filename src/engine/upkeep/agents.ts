import { auditAgents } from '../../agents/audit/index.js';
import { starterFiles } from '../../agents/starter.js';
import { registryIn } from '../../agents/subagents.js';
import { withEdits } from '../../files/overlay.js';
import { ArgumentError } from '../../support/errors.js';
import type { Verdict } from '../../verdict/verdict.js';
import { auditVerdict, type ProjectState, type Upkeep, writeFiles } from '../project-state.js';

export function auditRegistry({ tree, policy }: ProjectState, strict?: boolean): Verdict {
  if (!registryIn(tree))
    throw new ArgumentError('There is no agent registry in .agent-ops. `prewrite agents init` writes one.');
  return auditVerdict('POLICY_DENIED', auditAgents(tree, { ...policy.agents, strict }));
}

export function startRegistry({ tree, policy }: ProjectState): Upkeep {
  const files = starterFiles(tree);
  const written = writeFiles(tree, files);
  const { violations } = auditVerdict('POLICY_DENIED', auditAgents(withEdits(tree, files), policy.agents));
  return {
    written,
    notes: violations.map(({ path, line, error, hint }) => `Left to do: ${path}:${line} ${error} ${hint}`),
  };
}
