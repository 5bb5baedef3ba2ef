import { canonical, printPath } from '../../../data/data-path.js';
import { yaml } from '../../../data/yaml.js';
import { joinPath } from '../../../files/paths.js';
import type { Tree } from '../../../files/tree.js';
import type { Contract } from '../../../policy/contracts.js';
import { codebaseOf } from '../../../project/codebase.js';
import { ArgumentError } from '../../../support/errors.js';
import { loadSpec } from '../load.js';
import { describeFault } from '../spec-review.js';
import { counterexamplesIn } from './counterexample.js';
import { pastEachBound } from './generate.js';

export type FolderContract = Contract & { readonly mustRefuse: string };

export interface Proposal {
  /** The texts to write, at paths that are free. */
  readonly files: ReadonlyMap<string, string>;
  /** The bounds that a counterexample in the folder is already just past. */
  readonly covered: number;
  /** The bounds for which no instance was found. */
  readonly missed: readonly string[];
}

/** The counterexamples that a contract's folder lacks, one just past each bound of its schema. */
export function proposeCounterexamples(tree: Tree, contract: FolderContract): Proposal {
  const codebase = codebaseOf(tree);
  const { spec, fault } = loadSpec(codebase, contract.schema, contract);
  if (fault) throw new ArgumentError(describeFault(fault));
  if (!spec?.schema)
    throw new ArgumentError(
      `Only the bounds of a JSON Schema can be read, and ${contract.schema} is not one.`,
    );

  const known = new Set(
    counterexamplesIn(codebase, contract).map(
      (example) => 'instance' in example && canonical(example.instance.data?.documents[0]?.value),
    ),
  );
  const bounds = pastEachBound(spec.schema);
  const files = new Map<string, string>();
  let covered = 0;
  for (const { keyword, example } of bounds) {
    if (!example) continue;
    if (known.has(canonical(example.value))) {
      covered++;
      continue;
    }
    const stem = [...example.path, keyword]
      .join('-')
      .replace(/[^\w-]/g, '_')
      .slice(-100);
    const pathAt = (count: number): string =>
      joinPath(contract.mustRefuse, `${stem}${count > 1 ? `-${count}` : ''}.yaml`);
    let count = 1;
    while (files.has(pathAt(count)) || tree.isFile(pathAt(count))) count++;
    const text = yaml().stringify(example.value, { aliasDuplicateObjects: false });
    files.set(pathAt(count), `# refuse: ${printPath(example.path)}\n${text}`);
  }
  return { files, covered, missed: bounds.filter(({ example }) => !example).map(({ place }) => place) };
}
