import { digest } from '../../support/text.js';
import type { Message } from '../../verdict/message.js';
import type { RuleContext } from '../context.js';
import type { ContractFinding } from './finding.js';
import { looseningsOf } from './loosening/findings.js';
import { schemaIdentityOf } from './loosening/identity.js';
import { MESSAGES } from './messages.js';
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
    return [{ rule: 'loosened-spec', path: deleted, message: MESSAGES.deletedSpec({ spec }), spec }];
  }
  const place = edit.changed.has(fault.path) ? { path: fault.path, ...fault.position } : { path: edit.path };
  return [
    {
      rule: 'invalid-spec',
      ...place,
      message: MESSAGES.invalidSpec({ fault: describeFault(fault) }),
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
    reports.push({ rule: 'contract-error', path, message: causeOf(error) });
  }
  return reports;
}

function causeOf(error: unknown): Message {
  if (error instanceof CannotJudge) return MESSAGES.cannotJudge({ error: error.message, hint: error.hint });
  if (error instanceof SpecFault) return MESSAGES.unusableSpec({ fault: describeFault(error) });
  if (error instanceof RangeError) return MESSAGES.specTooDeep();
  throw error;
}
