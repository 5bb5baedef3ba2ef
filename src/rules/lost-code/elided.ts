import type { FileChange } from '../../files/change.js';
import { distinctBy, firstIndexWhere, groupBy } from '../../support/collections.js';
import { match } from '../../support/match.js';
import { once } from '../../support/memo.js';
import { plainText } from '../../support/text.js';
import type { MessageFinding } from '../../verdict/finding.js';
import type { RuleContext } from '../context.js';
import { editedText } from '../edited-lines.js';
import type { Rule } from '../rule.js';
import { MESSAGES } from './messages.js';
import { CERTAINTIES, type Certainty, certaintyOf, PROSE, speaksOfSource } from './placeholder-comments.js';

interface Line {
  readonly number: number;
  /** Trimmed. */
  readonly text: string;
}

/** What stands on each side between two lines that the change leaves alone. */
interface Gap {
  readonly before: readonly Line[];
  readonly after: readonly Line[];
}

/** Files that record other text, and have its ellipses. */
const RECORDING = /\.(snap|patch|diff|log)$/i;
const COMMENT = /^(\/\/|\{?\/\*|\*|#(\s|$)|<!--|-- )/;

/** In lines. */
const LONGEST_SENTENCE = 4;

const wordsIn = (text: string): string[] => text.match(/[\p{L}\d_]+/gu) ?? [];

function linesIn(text: string | null | undefined): Line[] {
  return (text ?? '')
    .split('\n')
    .map((line, index) => ({ number: index + 1, text: line.trim() }))
    .filter((line) => line.text !== '');
}

/** Finds the gap around a new line. Its ends are the nearest lines that each side has exactly once. */
function gapFinder(before: readonly Line[], after: readonly Line[]): (line: Line) => Gap {
  const [olds, news] = [before, after].map((lines) => groupBy(lines.keys(), (index) => lines[index]?.text));
  const anchors = after.flatMap(({ number, text }, next) => {
    const [old, twin] = olds?.get(text) ?? [];
    const isUnique = old !== undefined && twin === undefined && news?.get(text)?.length === 1;
    return isUnique && wordsIn(text).length > 0 ? [{ number, old, next }] : [];
  });
  const anchored = new Set(anchors.map(({ old }) => old));
  return ({ number }) => {
    const index = firstIndexWhere(anchors.length, (at) => (anchors[at]?.number ?? 0) >= number);
    const [above, below] = [anchors[index - 1], anchors[index]];
    const start = (above?.old ?? -1) + 1;
    let end = start;
    while (end < before.length && !anchored.has(end)) end++;
    return { before: before.slice(start, end), after: after.slice((above?.next ?? -1) + 1, below?.next) };
  };
}

/** The lines that the change adds anywhere. What it takes out of one place and puts there has only moved. */
function addedLines({ change }: RuleContext): Set<string> {
  const added = change.files.flatMap(({ before, after, movedFrom }) =>
    movedFrom === undefined ? match(linesIn(before), linesIn(after), ({ text }) => text).gained : [],
  );
  return new Set(added.map(({ text }) => text));
}

/** The lines of a gap that are gone, and not merely edited, reflowed or moved; and how many are new. */
function balanceOf(gap: Gap, path: string, moved: ReadonlySet<string>): { lost: Line[]; gained: number } {
  const isContent = ({ text }: Line): boolean =>
    wordsIn(text).length > 0 && (PROSE.test(path) || !COMMENT.test(text)) && !certaintyOf(text, path);
  const { lost, gained } = match(
    gap.before.filter(isContent),
    gap.after.filter(isContent),
    ({ text }) => text,
  );
  const newWords = new Set(gained.flatMap(({ text }) => wordsIn(text)));
  const isEdited = (words: readonly string[]): boolean =>
    words.filter((word) => newWords.has(word)).length > words.length / 2;
  return {
    lost: lost.filter(({ text }) => !moved.has(text) && !isEdited(wordsIn(text))),
    gained: gained.length,
  };
}

/** A line of a comment, with the lines before and after it that are part of the same sentence. */
function sentenceAt(lines: readonly Line[], index: number): string {
  const runsOn = (at: number): boolean => {
    const [first, second] = [lines[at], lines[at + 1]];
    return (
      Math.abs(at - index) < LONGEST_SENTENCE &&
      first !== undefined &&
      second?.number === first.number + 1 &&
      /^(\/\/|\/?\*+|#) .*[\w,]$/.test(first.text) &&
      /^(\/\/|\*|#) [a-z]/.test(second.text)
    );
  };
  let [start, end] = [index, index];
  while (runsOn(start - 1)) start--;
  while (runsOn(end)) end++;
  const [first, ...others] = lines.slice(start, end + 1).map(({ text }) => text);
  return [first, ...others.map((text) => text.replace(/^\S+ /, ''))].join(' ');
}

/** The less sure the words are, the more plainly the comment has to stand in place of what is gone. */
function severityOf(
  comment: string,
  certainty: Certainty,
  lost: number,
  gained: number,
): 'reject' | 'warn' | undefined {
  if (lost === 0) return undefined;
  if (certainty === 'sure' || (certainty === 'likely' && gained === 0)) return 'reject';
  if (lost <= 2 * gained + 1) return undefined;
  if (certainty === 'possible') return gained === 0 ? 'warn' : undefined;
  return speaksOfSource(comment) ? 'reject' : 'warn';
}

/** Examples in documents leave things out on purpose. */
function fencedLines(lines: readonly Line[]): Set<Line> {
  let isOpen = false;
  return new Set(lines.filter(({ text }) => (isOpen = isOpen !== /^(```|~~~)/.test(text))));
}

function mayHavePlaceholder(file: FileChange): boolean {
  if (RECORDING.test(file.path)) return false;
  return editedText(file)
    .split('\n')
    .some((line) => certaintyOf(line.trim(), file.path));
}

/** The gaps of a file that hold a new placeholder, each with the surest of them. */
function* placeholdersIn(
  path: string,
  before: readonly Line[],
  after: readonly Line[],
): Generator<{ gap: Gap; line: Line; certainty: Certainty; isFenced: boolean }> {
  const fenced = PROSE.test(path) ? fencedLines(after) : new Set<Line>();
  const candidates = new Map<Line, Certainty>();
  for (const [index, line] of after.entries()) {
    const certainty = certaintyOf(line.text, path);
    const inContext =
      certainty && !fenced.has(line) ? certaintyOf(sentenceAt(after, index), path) : undefined;
    if (certainty === 'sure') candidates.set(line, certainty);
    else if (inContext) candidates.set(line, inContext);
  }
  const gapAround = gapFinder(before, after);
  let judgedUpTo = 0;
  for (const candidate of candidates.keys()) {
    if (candidate.number <= judgedUpTo) continue;
    const gap = gapAround(candidate);
    judgedUpTo = gap.after.at(-1)?.number ?? 0;
    const { gained } = match(gap.before, gap.after, ({ text }) => text);
    const [surest] = CERTAINTIES.flatMap((certainty) =>
      gained.filter((line) => candidates.get(line) === certainty).map((line) => ({ line, certainty })),
    );
    if (surest) yield { gap, ...surest, isFenced: fenced.has(surest.line) };
  }
}

function* elisionsIn(
  path: string,
  before: readonly Line[],
  after: readonly Line[],
  moved: () => ReadonlySet<string>,
): Generator<MessageFinding> {
  const shrinkage = once(() => {
    const whole = balanceOf({ before, after }, path, moved());
    return whole.lost.length > whole.gained ? whole : { lost: [], gained: 0 };
  });
  for (const { gap, line, certainty, isFenced } of placeholdersIn(path, before, after)) {
    const near = balanceOf(gap, path, moved());
    // One comment may stand for what is missing on both sides of the part that was written out.
    const isElsewhere = near.lost.length === 0 && certainty === 'sure' && !isFenced;
    const { lost, gained } = isElsewhere ? shrinkage() : near;
    const severity = severityOf(line.text, certainty, lost.length, gained);
    if (!severity) continue;
    yield {
      path,
      line: line.number,
      message: MESSAGES.elided({ comment: line.text, count: lost.length, first: lost[0]?.text ?? '' }),
      form: [line, ...lost].map(({ text }) => text).join('\n'),
      severity: isFenced ? 'warn' : severity,
    };
  }
}

/** A file's text at the base and before the latest step. What an earlier step wrote can be lost too. */
function earlierTexts({ before, previous }: RuleContext, { path, movedFrom }: FileChange): string[] {
  const texts = [before.text(movedFrom ?? path), plainText(previous?.read(path) ?? '')];
  return [...new Set(texts.flatMap((text) => text || []))];
}

export const codeElided: Rule = {
  name: 'code-elided',
  gate: 'CODE_LOST',
  *check(context) {
    const moved = once(() => addedLines(context));
    for (const file of context.authored) {
      const texts = earlierTexts(context, file);
      if (texts.length === 0 || !mayHavePlaceholder(file)) continue;
      const found = texts.flatMap((text) => [
        ...elisionsIn(file.path, linesIn(text), linesIn(file.after), moved),
      ]);
      const rejectingFirst = found.toSorted(
        (a, b) => Number(a.severity === 'warn') - Number(b.severity === 'warn'),
      );
      yield* distinctBy(rejectingFirst, ({ line }) => line);
    }
  },
};
