import { currentProject } from '../../engine/project-state.js';
import { auditRegistry, startRegistry } from '../../engine/upkeep/agents.js';
import { printUpkeep, reportAudit } from './audit.js';
import type { AuditCommandOptions } from './commands/audit-options.js';

export function checkAgents(options: AuditCommandOptions): Promise<void> {
  return reportAudit(auditRegistry, options);
}

export async function initAgents(): Promise<void> {
  const upkeep = startRegistry(await currentProject());
  if (upkeep.written.length === 0)
    process.stdout.write('The registry is there already. Nothing was written.\n');
  printUpkeep(upkeep);
}
