import { checkedPath } from '../../files/checked-path.js';
import { withEdits } from '../../files/overlay.js';
import type { Tree } from '../../files/tree.js';
import { policyIn } from '../../policy/load.js';
import { type FolderContract, needsTool, proposeCounterexamples } from '../../rules/index.js';
import { ArgumentError } from '../../support/errors.js';
import { withCheckout } from '../checkout.js';

export interface CounterexampleOptions {
  readonly out?: string;
  readonly dryRun?: boolean;
  readonly root?: string;
}

function contractsFor(tree: Tree, schema: string | undefined, out: string | undefined): FolderContract[] {
  const { contracts = [] } = policyIn(tree);
  if (schema === undefined) {
    if (out !== undefined) throw new ArgumentError('--out needs the schema that the folder is for.');
    const chosen = contracts.flatMap(({ mustRefuse, ...contract }) =>
      mustRefuse === undefined || needsTool(contract.schema)
        ? []
        : [{ ...contract, mustRefuse: checkedPath(mustRefuse) }],
    );
    if (chosen.length > 0) return chosen;
    throw new ArgumentError(
      'No contract has a JSON Schema and a mustRefuse folder. Name a schema, and pass --out.',
    );
  }
  const contract = contracts.find((candidate) => candidate.schema === checkedPath(schema));
  const folder = out ?? contract?.mustRefuse;
  if (folder === undefined)
    throw new ArgumentError(`No contract gives ${schema} a mustRefuse folder. Pass --out.`);
  return [{ files: [], ...contract, schema: checkedPath(schema), mustRefuse: checkedPath(folder) }];
}

/** Writes the counterexamples that are missing, and gives a line on each and on each schema. */
export function addCounterexamples(
  schema: string | undefined,
  options: CounterexampleOptions,
): Promise<string[]> {
  return withCheckout(options.root, async (checkout) => {
    const from = await checkout.snapshot();
    const edits = new Map<string, string>();
    const lines: string[] = [];
    for (const contract of contractsFor(from, schema, options.out)) {
      const { files, covered, missed } = proposeCounterexamples(withEdits(from, new Map(edits)), contract);
      for (const [path, text] of files) edits.set(path, text);
      lines.push(
        ...[...files.keys()].map((path) => `${options.dryRun ? 'would write' : 'wrote'} ${path}`),
        ...missed.map((place) => `found no instance that fails only ${place}`),
        `${contract.schema}: ${files.size} new, ${covered} already there, ${missed.length} without an instance`,
      );
    }
    if (!options.dryRun && edits.size > 0) {
      await checkout.exclusively((write) => Promise.resolve(write({ from, edits, moves: new Map() })));
    }
    return lines;
  });
}
