import { openGate, type Policy, type Verdict } from 'prewrite';
import { onTestFinished } from 'vitest';
import { tempProject } from '../support/project.js';

export type Files = Record<string, string>;

/** A gate on a real folder, both of which last as long as the test. */
export async function gateOn(files: Files, { policy = {} as Policy, git = false } = {}) {
  const project = tempProject(files, { git });
  const gate = await openGate({ root: project.root, policy });
  onTestFinished(() => gate.close());
  return { project, gate };
}

export const write = (target: string, content: string) => ({
  operation: 'write_file' as const,
  target,
  content,
});

/** The part of a verdict that the type check decides. */
export function typePart(verdict: Verdict): Verdict {
  const isOurs = ({ gate }: { gate: string }) => gate === 'TYPE_CHECK_FAILED' || gate === 'GATE_ERROR';
  return {
    ...verdict,
    violations: verdict.violations.filter(isOurs),
    warnings: verdict.warnings.filter(isOurs),
    skipped: verdict.skipped.filter(({ rule }) => rule === 'type-check'),
  };
}
