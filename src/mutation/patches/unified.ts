import type * as Diff from 'diff';
import { firstIndexWhere } from '../../support/collections.js';
import { BYTE_ORDER_MARK, markOf, plainText } from '../../support/text.js';
import type { Draft } from '../draft.js';
import { nearestPassages } from '../near.js';
import { Refusal } from '../refusal.js';
import { lineEndingAt } from '../splice.js';
import { DIFF_MESSAGES } from './messages.js';
import { loadDiff, namesOf, parseUnifiedDiff, unnumberedHunks } from './unified-parse.js';

export function applyUnifiedDiff(draft: Draft, patch: string): void {
  for (const file of parseUnifiedDiff(patch)) {
    const [oldName, newName] = namesOf(file);
    const from = oldName === undefined ? undefined : draft.locate(oldName);
    const to = newName === undefined ? undefined : draft.locate(newName);
    assertTextChange(file);
    if (from !== undefined && to !== undefined) update(draft, file, from, to);
    else if (to !== undefined) draft.create(to, applyHunks('', file));
    else if (from !== undefined) remove(draft, file, from);
    else throw new Refusal('invalid-patch', DIFF_MESSAGES.noFileNames());
  }
}

function update(draft: Draft, file: Diff.StructuredPatch, from: string, to: string): void {
  if (file.isCopy) return draft.copy(from, to, applyHunks(draft.read(from), file));
  if (file.isRename) draft.move(from, to);
  // Outside git, two names are two versions of one file, as in `diff -u cart.ts.orig cart.ts`.
  const path = draft.has(to) || !draft.has(from) ? to : from;
  const startsEmpty =
    file.hunks.length === 1 && file.hunks[0]?.oldLines === 0 && file.hunks[0].oldStart === 1;
  draft.write(path, applyHunks(startsEmpty && !draft.has(path) ? '' : draft.read(path), file));
}

function remove(draft: Draft, file: Diff.StructuredPatch, path: string): void {
  if (file.hunks.length > 0 && plainText(applyHunks(draft.read(path), file)) !== '') {
    throw new Refusal('edit-mismatch', DIFF_MESSAGES.deletesMore());
  }
  draft.remove(path);
}

function assertTextChange(file: Diff.StructuredPatch): void {
  const { oldMode, newMode } = file;
  if ([oldMode, newMode].some((mode) => mode?.startsWith('100') === false))
    throw new Refusal('invalid-patch', DIFF_MESSAGES.notText({ what: 'changes a link or submodule' }));
  if (newMode !== undefined && newMode !== (oldMode ?? '100644'))
    throw new Refusal('invalid-patch', DIFF_MESSAGES.notText({ what: `sets the file mode ${newMode}` }));
  if (file.hunks.length === 0 && !(file.isCreate || file.isDelete || file.isRename || file.isCopy)) {
    throw new Refusal('invalid-patch', DIFF_MESSAGES.noHunk());
  }
}

function applyHunks(saved: string, file: Diff.StructuredPatch): string {
  const spellsMark = file.hunks.some(({ lines }) => lines.some((line) => line[1] === BYTE_ORDER_MARK));
  const mark = spellsMark ? '' : markOf(saved);
  const text = saved.slice(mark.length);
  assertOnePlaceEach(text, file);
  const exact = loadDiff().applyPatch(text, file);
  const patched = exact === false ? applyIgnoringEndings(text, file) : exact;
  if (patched === false) throw mismatch(text, file);
  return mark + patched;
}

function oldLinesOf({ lines }: Diff.StructuredPatchHunk): string[] {
  return lines.filter((line) => !/^[+\\]/.test(line)).map((line) => bare(line.slice(1)));
}

function assertOnePlaceEach(text: string, { hunks }: Diff.StructuredPatch): void {
  if (text === '' || !hunks.some((hunk) => unnumberedHunks.has(hunk))) return;
  const whole = `\n${plainText(text)}\n`;
  const index = hunks.findIndex((hunk) => {
    const passage = ['', ...oldLinesOf(hunk), ''].join('\n');
    return unnumberedHunks.has(hunk) && whole.indexOf(passage) !== whole.lastIndexOf(passage);
  });
  if (index < 0) return;
  throw new Refusal('edit-mismatch', DIFF_MESSAGES.ambiguousHunk({ index }));
}

function applyIgnoringEndings(text: string, file: Diff.StructuredPatch): string | false {
  const carriageReturn = lineEndingAt(text, 0).slice(0, -1);
  const hunks = file.hunks.map((hunk) => ({
    ...hunk,
    lines: hunk.lines.map((line, index) =>
      line.startsWith('+') && !hunk.lines[index + 1]?.startsWith('\\') ? bare(line) + carriageReturn : line,
    ),
  }));
  return loadDiff().applyPatch(
    text,
    { ...file, hunks },
    {
      autoConvertLineEndings: false,
      compareLine: (_number, line, _sign, wanted) => bare(line) === bare(wanted),
    },
  );
}

function bare(line: string): string {
  return line.endsWith('\r') ? line.slice(0, -1) : line;
}

function mismatch(text: string, file: Diff.StructuredPatch): Refusal {
  const applies = (hunks: Diff.StructuredPatchHunk[]): boolean =>
    applyIgnoringEndings(text, { ...file, hunks }) !== false;
  const index = firstIndexWhere(file.hunks.length, (last) => !applies(file.hunks.slice(0, last + 1)));
  const hunk = file.hunks[index];
  if (!hunk || applies([hunk])) return new Refusal('invalid-patch', DIFF_MESSAGES.overlappingHunk({ index }));
  const { line, description } = nearestPassages(plainText(text).split('\n'), oldLinesOf(hunk));
  return new Refusal('edit-mismatch', DIFF_MESSAGES.hunkMismatch({ index, description }), { line });
}
