import { currentProject, type ProjectState } from '../../engine/project-state.js';
import { auditRegistry, startRegistry } from '../../engine/upkeep/agents.js';
import {
  type AcceptOptions,
  auditDecisions,
  markAccepted,
  type NewOptions,
  proposeRecord,
  refreshIndex,
} from '../../engine/upkeep/decisions.js';
import type { Verdict } from '../../verdict/verdict.js';
import type { AuditCommandOptions } from './commands/options.js';
import { printUpkeep, report } from './report.js';

export function checkAgents(options: AuditCommandOptions): Promise<void> {
  return reportAudit(auditRegistry, options);
}

export async function initAgents(): Promise<void> {
  const upkeep = startRegistry(await currentProject());
  if (upkeep.written.length === 0)
    process.stdout.write('The registry is there already. Nothing was written.\n');
  printUpkeep(upkeep);
}

export async function newRecord(title: string, options: NewOptions): Promise<void> {
  printUpkeep(proposeRecord(await currentProject(), title, options));
}

export async function acceptRecord(reference: string, options: AcceptOptions): Promise<void> {
  printUpkeep(markAccepted(await currentProject(), reference, options));
}

export async function rewriteIndex(): Promise<void> {
  printUpkeep(refreshIndex(await currentProject()));
}

export function checkRecords(options: AuditCommandOptions): Promise<void> {
  return reportAudit(auditDecisions, options);
}

async function reportAudit(
  audit: (project: ProjectState, strict?: boolean) => Verdict,
  options: AuditCommandOptions,
): Promise<void> {
  const project = await currentProject();
  await report(audit(project, options.strict), { ...options, pathPrefix: project.pathPrefix }, (path) =>
    project.tree.read(path),
  );
}
