import type { DataNode } from '../../../data/data-node.js';
import { type DataPath, membersOf } from '../../../data/data-path.js';
import { isTable } from '../../../data/read.js';
import { gateCache } from '../../../support/cache.js';
import { remember } from '../../../support/memo.js';
import { digest } from '../../../support/text.js';
import { problemsIn, type TableShape } from '../instances.js';
import { withoutLink } from '../schema/json-schema.js';
import { CannotJudge, type Instance, type PlacedProblem, type Problem } from '../spec.js';

/** What a tool is given to judge. */
export interface Input {
  readonly text: string;
  /** For a data file, which is passed as JSON with one value on each line: the path of each line. */
  readonly paths?: readonly DataPath[];
}

/** A tool's problem. Its position is in the input. */
export type ToolProblem = Problem & Partial<Pick<PlacedProblem, 'position'>>;

/** A tool does not say what type a column has, so a cell is what it looks like. */
const UNTYPED: TableShape = { wantsList: false, typesOf: () => ['number', 'boolean'] };

/** Each takes a run of the tool. */
const MOST_DOCUMENTS = 1000;

const runs = gateCache<object>(() => 10_000);

/** A gate judges the whole of its work at each step, and so asks a tool the same thing again and again. */
export function rememberRun<Result extends object>(question: readonly unknown[], run: () => Result): Result {
  return remember(runs(), digest(JSON.stringify(question)), run) as Result;
}

/** Passes a file to a tool. A data file is parsed here first, as the tools' own parsers let mistakes through. */
export function throughTool(
  { text, data }: Instance,
  run: (input: Input) => readonly ToolProblem[],
): PlacedProblem[] {
  if (!data) return run({ text }).map((problem) => ({ position: {}, ...problem }));
  const count = isTable(data.format) ? (data.documents[0]?.members?.size ?? 0) : data.documents.length;
  if (count > MOST_DOCUMENTS)
    throw new CannotJudge(
      `An aontu or CUE spec takes at most ${MOST_DOCUMENTS} rows or documents in one file.`,
      'Split the file, or hold it to a JSON Schema.',
    );
  return problemsIn(data, (value, node) => run(serialise(withoutLink(value), node, data.text)), UNTYPED);
}

export function serialise(root: unknown, rootNode: DataNode, source: string): Input {
  const lines: string[] = [];
  const paths: DataPath[] = [];
  const write = (value: unknown, node: DataNode | undefined, path: DataPath, comma: string): void => {
    const key = path.at(-1);
    const label = typeof key === 'string' ? `${JSON.stringify(key)}: ` : '';
    paths.push(path);
    if (typeof value !== 'object' || value === null) {
      // The tools tell 1.0 from 1, and keep every digit.
      const written = typeof value === 'number' && node ? source.slice(...node.span) : '';
      lines.push(
        label + (/^-?(0|[1-9]\d*)(\.\d+)?$/.test(written) ? written : JSON.stringify(value)) + comma,
      );
      return;
    }
    lines.push(label + (Array.isArray(value) ? '[' : '{'));
    const members = membersOf(value);
    for (const [index, [step, member]] of members.entries()) {
      write(member, node?.members?.get(step)?.node, [...path, step], index < members.length - 1 ? ',' : '');
    }
    paths.push(path);
    lines.push((Array.isArray(value) ? ']' : '}') + comma);
  };
  write(root, rootNode, [], '');
  return { text: lines.join('\n'), paths };
}

/** The path that a tool prints, in which an index is a run of digits. */
export function withIndexes(steps: readonly string[]): DataPath {
  return steps.map((step) => (/^\d+$/.test(step) ? Number(step) : step));
}
