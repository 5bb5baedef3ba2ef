import { currentProject } from '../../engine/project-state.js';
import {
  type AcceptOptions,
  auditDecisions,
  markAccepted,
  type NewOptions,
  proposeRecord,
  refreshIndex,
} from '../../engine/upkeep/decisions.js';
import { printUpkeep, reportAudit } from './audit.js';
import type { AuditCommandOptions } from './commands/audit-options.js';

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
