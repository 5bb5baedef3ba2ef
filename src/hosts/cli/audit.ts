import { currentProject, type ProjectState, type Upkeep } from '../../engine/project-state.js';
import { printable } from '../../support/terminal.js';
import type { Verdict } from '../../verdict/verdict.js';
import type { AuditCommandOptions } from './commands/audit-options.js';
import { report } from './report.js';

/** What a command that keeps the project's own files in order has done. */
export function printUpkeep({ written, notes }: Upkeep): void {
  for (const path of written) process.stdout.write(`${printable(path)}\n`);
  for (const note of notes) process.stderr.write(`${printable(note)}\n`);
}

export async function reportAudit(
  audit: (project: ProjectState, strict?: boolean) => Verdict,
  options: AuditCommandOptions,
): Promise<void> {
  const project = await currentProject();
  await report(audit(project, options.strict), { ...options, pathPrefix: project.pathPrefix }, (path) =>
    project.tree.read(path),
  );
}
