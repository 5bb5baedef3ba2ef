import { auditAgents } from '../../agents/audit/index.js';
import { starterFiles } from '../../agents/starter.js';
import { registryIn } from '../../agents/subagents.js';
import { ArgumentError } from '../../support/errors.js';
import { printable } from '../../support/terminal.js';
import { overlayTree } from '../../files/overlay.js';
import { currentProject, reportAudit, writeFiles } from './audit.js';
import type { AuditCommandOptions } from './commands/audit-options.js';

export async function checkAgents(options: AuditCommandOptions): Promise<void> {
  const project = await currentProject();
  if (!registryIn(project.tree)) {
    throw new ArgumentError('There is no agent registry in .agent-ops. `prewrite agents init` writes one.');
  }
  const drift = auditAgents(project.tree, { ...project.policy.agents, strict: options.strict });
  await reportAudit(project, 'POLICY_DENIED', drift, options);
}

export async function initAgents(): Promise<void> {
  const { tree, policy } = await currentProject();
  const files = starterFiles(tree);
  writeFiles(tree, files);
  if (files.size === 0) process.stdout.write('The registry is there already. Nothing was written.\n');
  for (const { path, line, error, hint, severity } of auditAgents(overlayTree(tree, files), policy.agents)) {
    if (severity !== 'warn')
      process.stderr.write(printable(`Left to do: ${path}:${line} ${error} ${hint}\n`));
  }
}
