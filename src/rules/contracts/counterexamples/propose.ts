import { canonical, type DataPath, printPath } from '../../../data/data-path.js';
import { yaml } from '../../../data/yaml.js';
import { joinPath } from '../../../files/paths.js';
import type { Tree } from '../../../files/tree.js';
import type { Contract } from '../../../policy/contracts.js';
import { codebaseOf } from '../../../project/codebase.js';
import { ArgumentError } from '../../../support/errors.js';
import { loadSpec } from '../load.js';
import { isFound } from '../loosening/goal.js';
import { OutOfBudget, Solver } from '../loosening/solver.js';
import { not } from '../loosening/terms.js';
import { BOUNDS, termOf } from '../loosening/translate.js';
import { JsonSchema } from '../schema/json-schema.js';
import { reachable, type SchemaNode } from '../schema/node.js';
import { describeFault } from '../spec.js';
import { counterexamplesIn } from './counterexample.js';

export type FolderContract = Contract & { readonly mustRefuse: string };

interface Proposal {
  /** The texts to write, at paths that are free. */
  readonly files: ReadonlyMap<string, string>;
  /** The bounds that a counterexample in the folder is already just past. */
  readonly covered: number;
  /** The bounds for which no instance was found. */
  readonly missed: readonly string[];
}

type Bound = keyof typeof BOUNDS;

interface PastBound {
  readonly keyword: Bound;
  /** Where the bound is written. */
  readonly place: string;
  /** Absent if no instance was found that fails this bound and nothing else. */
  readonly example?: { readonly value: unknown; readonly path: DataPath };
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

/** For each bound of a schema, an instance just past it that the schema would admit without it. */
function pastEachBound(schema: JsonSchema): PastBound[] {
  return reachable([schema.root]).flatMap((node) =>
    (Object.keys(BOUNDS) as Bound[])
      .filter(
        (keyword) =>
          node.own[keyword] !== undefined && !(node.own[keyword] === 0 && /^min(?!imum)/.test(keyword)),
      )
      .map((keyword) => ({
        keyword,
        place: `${node.file} at ${printPath([...node.pointer, keyword])}`,
        example: exampleFor(schema, new JsonSchema(without(schema.root, node, keyword), schema.closed)),
      })),
  );
}

function exampleFor(schema: JsonSchema, relaxed: JsonSchema): PastBound['example'] {
  const search = (): PastBound['example'] => {
    const outcome = new Solver().solve([termOf(relaxed.root), not(termOf(schema.root))]);
    if (!isFound(outcome) || relaxed.problems(outcome.value).length > 0) return undefined;
    const [problem] = schema.problems(outcome.value);
    return problem && { value: outcome.value, path: problem.path };
  };
  try {
    return schema.guarded(search, relaxed);
  } catch (error) {
    if (error instanceof OutOfBudget) return undefined;
    throw error;
  }
}

/** A copy of a graph in which one node lacks one keyword. */
function without(root: SchemaNode, target: SchemaNode, keyword: Bound): SchemaNode {
  const copies = new Map(
    reachable([root]).map((node): [SchemaNode, SchemaNode] => {
      const own = node === target ? { ...node.own, [keyword]: undefined } : node.own;
      return [node, { ...node, own, children: new Map() }];
    }),
  );
  const copyOf = (node: SchemaNode): SchemaNode => copies.get(node) ?? node;
  for (const [node, copy] of copies) {
    for (const [name, members] of node.children) {
      copy.children.set(name, new Map([...members].map(([key, child]) => [key, copyOf(child)])));
    }
  }
  return copyOf(root);
}
