import { digest } from '../../support/text.js';
import type { RuleContext } from '../context.js';
import { looseningsOf, RESTORE } from './loosening/findings.js';
import { schemaIdentityOf } from './loosening/identity.js';
import type { ContractFinding } from './finding.js';
import { CannotJudge, DanglingSpec, type Loaded, type Spec, SpecFault } from './spec.js';
import type { SpecVersions } from './versions.js';

/** A spec as its tool, if it has one, finds it. */
export function verified(loaded: Loaded): Loaded {
  try {
    loaded.spec?.verify?.();
    return loaded;
  } catch (error) {
    if (!(error instanceof SpecFault)) throw error;
    return { files: loaded.files, fault: error };
  }
}

export function describeFault({ path, message }: SpecFault): string {
  return `The spec ${path} cannot be used: ${message.replace(/\.$/, '')}.`;
}

/** Tells one version of a spec from any other that demands something else. */
export function versionOf(spec: Spec, { files }: Loaded): string {
  return spec.schema
    ? schemaIdentityOf(spec.schema.root)
    : digest(...[...files.values()].map((text) => text ?? null));
}

/** What is wrong with the edit of a spec in itself: the spec is gone, broken or, as a JSON Schema, looser. */
export function reviewEdit(context: RuleContext, { old, fresh, edit }: SpecVersions): ContractFinding[] {
  if (!edit) return [];
  const { spec } = edit;
  const { fault } = fresh;
  if (!fault) {
    return old.spec?.schema && fresh.spec?.schema
      ? looseningsOf(edit, old.spec.schema, fresh.spec.schema)
      : [];
  }
  if (old.fault?.message === fault.message) return [];
  const deleted = [...edit.changed].find((path) => !context.after.tree.isFile(path));
  if (deleted !== undefined && old.spec) {
    const error = `The file is deleted, and the spec ${spec} cannot refuse anything without it.`;
    return [{ rule: 'loosened-spec', path: deleted, error, hint: RESTORE, spec }];
  }
  const place = edit.changed.has(fault.path) ? { path: fault.path, ...fault.position } : { path: edit.path };
  return [
    {
      rule: 'invalid-spec',
      ...place,
      error: describeFault(fault),
      hint: 'Correct the spec.',
      unfinished: fault instanceof DanglingSpec,
      spec,
    },
  ];
}

/** Gives what a review finds until it has to stop, and then why. */
export function untilStopped(path: string, review: Iterable<ContractFinding>): ContractFinding[] {
  const reports: ContractFinding[] = [];
  try {
    for (const report of review) reports.push(report);
  } catch (error) {
    const { message, hint } = causeOf(error);
    reports.push({ rule: 'contract-error', path, error: message, hint });
  }
  return reports;
}

function causeOf(error: unknown): { message: string; hint: string } {
  if (error instanceof CannotJudge) return error;
  if (error instanceof SpecFault) return { message: describeFault(error), hint: 'Correct the spec first.' };
  if (error instanceof RangeError)
    return { message: 'The spec nests too deeply to be applied.', hint: 'Flatten its chain of references.' };
  throw error;
}
