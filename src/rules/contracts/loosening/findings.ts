import { printPath } from '../../../data/data-path.js';
import { positionIn } from '../../../data/read.js';
import type { Tree } from '../../../files/tree.js';
import type { Position } from '../../../verdict/violation.js';
import type { ContractFinding } from '../finding.js';
import { MESSAGES } from '../messages.js';
import type { JsonSchema } from '../schema/json-schema.js';
import { readSchema } from '../schema/references.js';
import { SpecFiles } from '../spec-files.js';
import type { Problem } from '../spec.js';
import { compareSchemas } from './compare.js';
import { schemaIdentityOf } from './identity.js';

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
    return {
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
    };
  });
  if (undecided === undefined || reports.length > 0) return reports;
  return [
    {
      rule: 'undecided-spec',
      path,
      message: MESSAGES.undecidedSchema({ spec, undecided }),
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
