import type { DataNode } from '../../data/data-node.js';
import { type DataPath, valueAt } from '../../data/data-path.js';
import { type DataFile, isTable, positionIn } from '../../data/read.js';
import { remember } from '../../support/memo.js';
import { PROBLEMS } from './problem-messages.js';
import type { PlacedProblem, Problem } from './spec.js';

/** What a spec says about a table, whose cells are all text. */
export interface TableShape {
  /** Whether it describes the list of rows, and not one row. */
  readonly wantsList: boolean;
  /** The JSON types of a column; none if they are not known. */
  typesOf(column: string): readonly string[];
}

const NUMBER = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;
const EMPTY: DataNode = { value: null, span: [0, 0] };

type Judge = (value: unknown, node: DataNode) => readonly Problem[];

/** Judges each document of a file, or each row of a table, and finds the problems in the text. */
export function problemsIn(file: DataFile, judge: Judge, shape: TableShape): PlacedProblem[] {
  return (file.documents.length > 0 ? file.documents : [EMPTY]).flatMap((root) => {
    const problems = isTable(file.format) ? tableProblems(root, judge, shape) : judge(root.value, root);
    // An empty cell is the fault of its row, while the key of a cell is in the header.
    const isEmptyCell = ({ path }: Problem): boolean =>
      isTable(file.format) && valueAt(root.value, path) === '';
    // So is a column that the table lacks, which is then one mistake.
    const isMissingColumn = ({ path }: Problem): boolean =>
      isTable(file.format) && path.length === 2 && valueAt(root.value, path) === undefined;
    return problems.map((problem) => ({
      ...problem,
      ...(root === EMPTY && {
        messageAt: (path: DataPath) => PROBLEMS.inEmptyFile({ problem: problem.messageAt(path) }),
      }),
      position: positionIn(
        file,
        root,
        isMissingColumn(problem) ? [] : problem.path,
        problem.atKey && !isEmptyCell(problem),
      ),
    }));
  });
}

function tableProblems(root: DataNode, judge: Judge, shape: TableShape): readonly Problem[] {
  const types = new Map<string, readonly string[]>();
  const typesOf = (column: string): readonly string[] => remember(types, column, () => shape.typesOf(column));
  const rows = (root.value as Record<string, string>[]).map((row) =>
    Object.fromEntries(
      Object.entries(row)
        .map(([column, text]) => [column, cellValue(text, typesOf(column))])
        .filter(([, value]) => value !== undefined),
    ),
  );
  if (shape.wantsList) return judge(rows, EMPTY);
  return rows.flatMap((row, index) => {
    const inRow = (path: DataPath): DataPath => [index, ...path];
    return judge(row, EMPTY).map((problem) => ({
      ...problem,
      // A whole row is the document that the spec describes.
      ...(problem.path.length === 0 && { messageAt: () => problem.messageAt([]) }),
      path: inRow(problem.path),
      also: [problem.path, ...(problem.also ?? []).flatMap((path) => [path, inRow(path)])],
    }));
  });
}

/** A cell as the type that its column has. An empty one is null where that is allowed, and otherwise absent. */
function cellValue(text: string, types: readonly string[]): unknown {
  const admits = (...names: string[]): boolean => types.some((type) => names.includes(type));
  if (text === '') return admits('null') ? null : undefined;
  if (admits('number', 'integer') && NUMBER.test(text)) return Number(text);
  if (admits('boolean') && /^(true|false)$/i.test(text)) return text.toLowerCase() === 'true';
  return text;
}
