import type { DataNode } from '../../data/data-node.js';
import { canonical, type DataPath, membersOf, parsePath, select, valueAt } from '../../data/data-path.js';
import { type DataFile, isTable, positionIn } from '../../data/read.js';
import { remember } from '../../support/memo.js';
import { PROBLEMS } from './problem-messages.js';
import { CannotJudge, type PlacedProblem } from './spec.js';

interface Occurrence {
  readonly root: DataNode;
  readonly path: DataPath;
  readonly value: unknown;
}

/** The values of a field that an earlier item, row or document already has. */
export function repeatsIn(file: DataFile, field: string): PlacedProblem[] {
  return groupsOf(file, field).flatMap((group) => {
    const firsts = new Map<string, Occurrence>();
    return group.flatMap((occurrence) => {
      const { root, path, value } = occurrence;
      if (value === undefined || value === null || (value === '' && isTable(file.format))) return [];
      const first = remember(firsts, canonical(value), () => occurrence);
      if (first === occurrence) return [];
      return {
        path,
        position: positionIn(file, root, path),
        messageAt: (at) =>
          PROBLEMS.repeated({ path: at, value, firstLine: positionIn(file, first.root, first.path).line }),
        form: `repeats ${canonical(value)}`,
      };
    });
  });
}

/** A path is unique over the whole file. A bare name is so in each list, and over the documents. */
function groupsOf({ documents }: DataFile, field: string): Occurrence[][] {
  if (!/^\$[.[]|\*/.test(field)) {
    const inDocuments = documents.map((root) => ({
      root,
      path: [field],
      value: valueAt(root.value, [field]),
    }));
    return [inDocuments, ...documents.flatMap((root) => [...inLists(root, root.value, [], field)])];
  }
  const pattern = parsePath(field.startsWith('$') ? field : `$.${field}`);
  if (!pattern) {
    throw new CannotJudge(
      `The contract's \`unique\` entry '${field}' is not a path.`,
      'Write it like `$.routes[*].path`.',
    );
  }
  return [documents.flatMap((root) => select(root.value, pattern).map((found) => ({ root, ...found })))];
}

function* inLists(root: DataNode, value: unknown, path: DataPath, field: string): Iterable<Occurrence[]> {
  if (Array.isArray(value)) {
    yield value.map((item, index) => ({
      root,
      path: [...path, index, field],
      value: valueAt(item, [field]),
    }));
  }
  for (const [step, member] of membersOf(value)) {
    if (typeof member === 'object') yield* inLists(root, member, [...path, step], field);
  }
}
