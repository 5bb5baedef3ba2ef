import { printPath } from '../../data/data-path.js';
import { positionIn } from '../../data/read.js';
import { digest } from '../../support/text.js';
import type { Message } from '../../verdict/message.js';
import type { Position } from '../../verdict/violation.js';
import type { RuleContext } from '../context.js';
import type { SpecEdit, SpecVersions } from './load.js';
import { compareSchemas } from './loosening/compare.js';
import { schemaIdentityOf } from './loosening/identity.js';
import { MESSAGES } from './messages.js';
import type { JsonSchema } from './schema/json-schema.js';
import { readSchema } from './schema/references.js';
import { SpecFiles } from './spec-files.js';
import {
  CannotJudge,
  type ContractFinding,
  DanglingSpec,
  describeFault,
  type Loaded,
  type Problem,
  type Spec,
  SpecFault,
} from './spec.js';

/** Tells one version of a spec from any other that demands something else. */
export function versionOf(spec: Spec | undefined, { files }: Loaded): string {
  return spec?.schema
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
  const message = MESSAGES.invalidSpec({ fault: describeFault(fault) });
  const forms = { form: versionOf(undefined, fresh), legacyForm: (error: string) => error };
  const unfinished = fault instanceof DanglingSpec;
  return [{ rule: 'invalid-spec', ...place, message, ...forms, unfinished, spec }];
}

function looseningsOf(edit: SpecEdit, old: JsonSchema, fresh: JsonSchema): ContractFinding[] {
  const { loosenings, undecided } = compareSchemas(old, fresh);
  const { spec, path } = edit;
  // An approval holds for this very schema, and not for one that goes further.
  const version = schemaIdentityOf(fresh.root);
  const findings = loosenings.map(({ instance, problem, standardOnly }): ContractFinding => ({
    rule: 'loosened-spec',
    ...placeOf(edit, problem),
    message: MESSAGES.loosenedSchema({
      standardOnly,
      instance: JSON.stringify(instance),
      problem: problem.messageAt(problem.path),
    }),
    form: `${version} ${printPath(problem.path)} ${problem.fault ?? problem.form}`,
    legacyForm: () => `${version} ${printPath(problem.path)} ${problem.form}`,
    dataPath: printPath(problem.path),
    spec,
    instance,
  }));
  if (undecided === undefined || findings.length > 0) return findings;
  const message = MESSAGES.undecidedSchema({ spec, undecided });
  return [{ rule: 'undecided-spec', path, message, form: version, spec }];
}

/** Where the lost constraint stood, as near as the new text has it. */
function placeOf(
  { path, changed, after }: SpecEdit,
  { origin }: Problem,
): { path: string } & Partial<Position> {
  const text = origin && changed.has(origin.path) ? new SpecFiles(after).read(origin.path) : undefined;
  if (!origin || text === undefined) return { path };
  const file = readSchema(origin.path, text);
  const [root] = file.documents;
  return { path: origin.path, ...(root && positionIn(file, root, origin.pointer, true)) };
}

/** Gives what a review finds until it has to stop, and then why. */
export function untilStopped(path: string, review: Iterable<ContractFinding>): ContractFinding[] {
  const findings: ContractFinding[] = [];
  try {
    for (const report of review) findings.push(report);
  } catch (error) {
    findings.push({ rule: 'contract-error', path, message: causeOf(error) });
  }
  return findings;
}

function causeOf(error: unknown): Message {
  if (error instanceof CannotJudge) return MESSAGES.cannotJudge({ error: error.message, hint: error.hint });
  if (error instanceof SpecFault) return MESSAGES.unusableSpec({ fault: describeFault(error) });
  if (error instanceof RangeError) return MESSAGES.specTooDeep();
  throw error;
}
