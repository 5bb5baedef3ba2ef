const HEADER = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;
const BLANK = /^\r?$/;
const BODY_LINE = /^([-+ \\]|\r?$)/;
/** What `git format-patch` prints after the last hunk. */
const SIGNATURE = /^-- ?$/;

/** Counts that are each too high by one take these for a removed and an added line. */
const NEXT_FILE = /^--- (a\/|\/dev\/null).*\n\+\+\+ (b\/|\/dev\/null).*\n@@/;

interface Counts {
  readonly old: number;
  readonly new: number;
}

export interface Recount {
  readonly text: string;
  /** The hunks whose header was rewritten, by their place among all hunks. */
  readonly guessed: ReadonlySet<number>;
  /** The last hunk stops at a changed line, short of its count. */
  readonly mayBeCutOff: boolean;
}

function countsOf(body: readonly string[]): Counts {
  return {
    old: body.filter((line) => !/^[+\\]/.test(line)).length,
    new: body.filter((line) => !/^[-\\]/.test(line)).length,
  };
}

function continuesHunk(lines: readonly string[], index: number): boolean {
  const line = lines[index];
  const namesFile = line?.startsWith('--- ') && lines[index + 1]?.startsWith('+++ ');
  return line !== undefined && BODY_LINE.test(line) && !namesFile;
}

/** Where a hunk ends by its own counts, if they are right. */
function declaredEnd(lines: readonly string[], start: number, declared: Counts): number | undefined {
  let { old: oldLeft, new: newLeft } = declared;
  let end = start;
  for (; oldLeft > 0 || newLeft > 0 || lines[end]?.startsWith('\\'); end++) {
    const line = lines[end];
    if (line === undefined || !BODY_LINE.test(line) || (line === '' && end === lines.length - 1))
      return undefined;
    if (NEXT_FILE.test(lines.slice(end, end + 3).join('\n'))) return undefined;
    const counts = countsOf([line]);
    oldLeft -= counts.old;
    newLeft -= counts.new;
  }
  const next = lines[end] ?? '';
  const goesOn = continuesHunk(lines, end) && !BLANK.test(next) && !SIGNATURE.test(next);
  return oldLeft === 0 && newLeft === 0 && !goesOn ? end : undefined;
}

function apparentEnd(lines: readonly string[], start: number): number {
  let end = start;
  while (continuesHunk(lines, end)) end++;
  while (BLANK.test(lines[end - 1] ?? '')) end--;
  return end;
}

/** Gives each hunk whose counts are wrong or missing the counts of its lines. Models write such diffs. */
export function recount(text: string): Recount {
  const lines = text.split('\n');
  const guessed = new Set<number>();
  let mayBeCutOff = false;
  for (let index = 0, hunk = 0; index < lines.length; index++) {
    const header = lines[index] ?? '';
    if (!/^@@(\s|$)/.test(header)) continue;
    const [numbers, oldStart = '0', oldCount = '1', newStart = '0', newCount = '1'] =
      HEADER.exec(header) ?? [];
    const declared = { old: Number(oldCount), new: Number(newCount) };
    let end = numbers === undefined ? undefined : declaredEnd(lines, index + 1, declared);
    mayBeCutOff = false;
    if (end === undefined) {
      end = apparentEnd(lines, index + 1);
      const counts = countsOf(lines.slice(index + 1, end));
      lines[index] = `@@ -${oldStart},${counts.old} +${newStart},${counts.new} @@`;
      guessed.add(hunk);
      const isShort = numbers !== undefined && (counts.old < declared.old || counts.new < declared.new);
      mayBeCutOff = isShort && /^[-+]/.test(lines[end - 1] ?? '');
    }
    hunk++;
    index = end - 1;
  }
  return { text: lines.join('\n'), guessed, mayBeCutOff };
}
