import type { DataPath } from '../../../data/data-path.js';
import type { Input, ToolProblem } from './exchange.js';

/** Conflicts hide unknown keys, and both hide missing ones. */
const MOST_ROUNDS = 3;

function isWithin(path: DataPath, outer: DataPath): boolean {
  return outer.every((step, index) => String(step) === String(path[index]));
}

/** The data as CUE source, line for line, with each refused key left out and each refused value left open. */
function without({ text, paths = [] }: Input, problems: readonly ToolProblem[]): string {
  const refused = new Map(problems.map((problem) => [JSON.stringify(problem.path.map(String)), problem]));
  const lines = text.split('\n');
  let skipped: DataPath | undefined;
  for (const [index, path] of paths.entries()) {
    if (skipped && isWithin(path, skipped)) {
      lines[index] = '';
      continue;
    }
    const problem = refused.get(JSON.stringify(path.map(String)));
    skipped = problem && path;
    if (!problem) continue;
    const key = path.at(-1);
    const label = typeof key === 'string' ? `${JSON.stringify(key)}: ` : '';
    lines[index] = problem.form.startsWith('field not allowed') ? '' : `${label}_,`;
  }
  return lines.join('\n');
}

/**
 * `cue` reports missing and unknown keys only where it finds no other error, so an old error would hide a new one.
 * This sets aside what is known to be wrong, and asks again.
 */
export function maskedProblems(
  data: Input,
  found: readonly ToolProblem[],
  vet: (source: string) => ToolProblem[],
): ToolProblem[] {
  const known = [...found];
  let source = data.text;
  for (let round = 0; round < MOST_ROUNDS && known.every(({ path }) => path.length > 0); round++) {
    const next = without(data, known);
    if (next === source) break;
    source = next;
    const more = vet(source).filter(
      ({ path, atKey }) => atKey && !known.some((old) => isWithin(path, old.path)),
    );
    known.push(...more);
  }
  return known.slice(found.length);
}
