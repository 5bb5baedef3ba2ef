import { excerpt } from '../../../support/text.js';
import type { Tree } from '../../../files/tree.js';
import type { Position } from '../../../verdict/violation.js';
import { printPath } from '../../../data/data-path.js';
import { positionIn } from '../../../data/read.js';
import type { ContractFinding } from '../finding.js';
import type { JsonSchema } from '../schema/json-schema.js';
import { readSchema } from '../schema/references.js';
import { SpecFiles } from '../spec-files.js';
import type { Problem } from '../spec.js';
import { compareSchemas } from './compare.js';
import { schemaIdentityOf } from './identity.js';

export const RESTORE =
  'Restore the constraint and change the data to fit. Only a person can approve a looser spec.';

/** The edit of a spec: its name, and the changed file that stands for it in a verdict. */
export interface SpecEdit {
  readonly spec: string;
  readonly path: string;
  readonly changed: ReadonlySet<string>;
  readonly after: Tree;
}

export function looseningsOf(edit: SpecEdit, old: JsonSchema, fresh: JsonSchema): ContractFinding[] {
  const { loosenings, undecided } = compareSchemas(old, fresh);
  const { spec, path } = edit;
  // An approval holds for this very schema, and not for one that goes further.
  const version = schemaIdentityOf(fresh.root);
  const reports = loosenings.map(({ instance, problem, standardOnly }): ContractFinding => {
    const reader = standardOnly ? 'A standard validator now admits' : 'The schema now admits';
    return {
      rule: 'loosened-spec',
      ...placeOf(edit, problem),
      error: `${reader} ${excerpt(JSON.stringify(instance), 240)}, which it refused: ${problem.error}`,
      hint: RESTORE,
      form: `${version} ${printPath(problem.path)} ${problem.form}`,
      dataPath: printPath(problem.path),
      spec,
      instance,
    };
  });
  if (undecided === undefined || reports.length > 0) return reports;
  return [
    {
      rule: 'undecided-spec',
      path,
      error: `It cannot be decided whether this change loosens ${spec}: ${undecided}.`,
      hint: 'Keep the old constraint and add the new one beside it under `allOf`, or ask a person to review and approve the change.',
      form: version,
      spec,
    },
  ];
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
