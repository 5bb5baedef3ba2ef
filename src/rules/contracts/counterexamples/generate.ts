import { type DataPath, printPath } from '../../../data/data-path.js';
import { isFound } from '../loosening/goal.js';
import { OutOfBudget, Solver } from '../loosening/solver.js';
import { not } from '../loosening/terms.js';
import { BOUNDS, termOf } from '../loosening/translate.js';
import { JsonSchema } from '../schema/json-schema.js';
import { reachable, type SchemaNode } from '../schema/node.js';

type Bound = keyof typeof BOUNDS;

export interface PastBound {
  readonly keyword: Bound;
  /** Where the bound is written. */
  readonly place: string;
  /** Absent if no instance was found that fails this bound and nothing else. */
  readonly example?: { readonly value: unknown; readonly path: DataPath };
}

/** For each bound of a schema, an instance just past it that the schema would admit without it. */
export function pastEachBound(schema: JsonSchema): PastBound[] {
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
