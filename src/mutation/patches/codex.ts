import { once } from '../../support/memo.js';
import { markOf } from '../../support/text.js';
import type { Draft } from '../draft.js';
import { nearestPassages } from '../near.js';
import { Refusal } from '../refusal.js';
import { lineEndingAt } from '../splice.js';
import { type Chunk, parseCodexPatch } from './codex-parse.js';
import { CODEX_MESSAGES } from './messages.js';

/** Ever looser ways to compare lines. Each is tried on the whole file before the next. */
const COMPARISONS: readonly ((line: string) => string)[] = [
  (line) => line,
  (line) => line.trimEnd(),
  (line) => line.trim(),
  (line) =>
    line
      .trim()
      .replace(/[\u2010-\u2015\u2212]/g, '-')
      .replace(/[\u2018-\u201B]/g, "'")
      .replace(/[\u201C-\u201F]/g, '"')
      .replace(/[\u00A0\u2002-\u200A\u202F\u205F\u3000]/g, ' '),
];

/** As in Codex, adding or moving a file replaces whatever is at the new path. */
export function applyCodexPatch(draft: Draft, patch: string): void {
  for (const section of parseCodexPatch(patch)) {
    const path = draft.locate(section.path);
    if (section.action === 'Add') draft.write(path, section.content);
    else if (section.action === 'Delete') draft.remove(path);
    else {
      draft.write(path, applyCodexChunks(draft.read(path), section.chunks));
      const to = draft.locate(section.moveTo ?? section.path);
      if (to === path) continue;
      if (draft.has(to)) draft.remove(to);
      draft.move(path, to);
    }
  }
}

/** The text that Codex makes of one file. Throws a `Refusal`. */
export function applyCodexChunks(saved: string, chunks: readonly Chunk[]): string {
  const mark = markOf(saved);
  const ending = lineEndingAt(saved, 0);
  const savedLines = saved.slice(mark.length).match(/[^\n]*\n|[^\n]+/g) ?? [];
  const lines = savedLines.map((line) => line.replace(/\r?\n$/, ''));
  const seek = seekerIn(lines);
  const removed = new Set<number>();
  const added = Array.from({ length: lines.length + 1 }, () => '');

  let cursor = 0;
  for (const [index, chunk] of chunks.entries()) {
    const fail = (wanted: readonly string[]): never => {
      const elsewhere = seek(wanted, 0);
      if (elsewhere !== undefined) {
        const message = CODEX_MESSAGES.chunkElsewhere({ index, elsewhere });
        throw new Refusal('edit-mismatch', message, { line: elsewhere + 1 });
      }
      const { line, description } = nearestPassages(lines, wanted);
      throw new Refusal('edit-mismatch', CODEX_MESSAGES.chunkMismatch({ index, description }), { line });
    };
    if (chunk.anchor !== undefined) cursor = (seek([chunk.anchor], cursor) ?? fail([chunk.anchor])) + 1;
    const appends = chunk.lines.every(({ sign }) => sign === '+');
    const find = (steps: Chunk['lines']): number | undefined => {
      const wanted = oldSideOf(steps);
      return seek(wanted, chunk.atEndOfFile && wanted.length > 0 ? lines.length - wanted.length : cursor);
    };
    const steps = appends || find(chunk.lines) !== undefined ? chunk.lines : withoutFinalBlank(chunk.lines);
    let at = appends ? lines.length : (find(steps) ?? fail(oldSideOf(chunk.lines)));
    for (const { sign, text } of steps) {
      if (sign === '+') added[at] += text + ending;
      else if (sign === '-') removed.add(at++);
      else at++;
    }
    if (!appends) cursor = at;
  }

  const kept = savedLines.map((line) => (line.endsWith('\n') ? line : line + ending));
  const body = added.map((text, index) => text + (removed.has(index) ? '' : (kept[index] ?? ''))).join('');
  return markOf(body) ? body : mark + body;
}

function oldSideOf(steps: Chunk['lines']): string[] {
  return steps.filter(({ sign }) => sign !== '+').map(({ text }) => text);
}

/** A last empty line may stand for the file's final newline. It goes from the old side, and then from the new. */
function withoutFinalBlank(steps: Chunk['lines']): Chunk['lines'] {
  const lastOld = steps.findLastIndex(({ sign }) => sign !== '+');
  const lastNew = steps.findLastIndex(({ sign }) => sign !== '-');
  if (steps[lastOld]?.text !== '') return steps;
  return steps.flatMap(({ sign, text }, index): Chunk['lines'] => {
    const isOld = sign !== '+' && index !== lastOld;
    const isNew = sign !== '-' && (index !== lastNew || text !== '');
    if (isOld) return [{ sign: isNew ? ' ' : '-', text }];
    return isNew ? [{ sign: '+', text }] : [];
  });
}

/** Finds the first place at or after a line where a passage is. */
function seekerIn(lines: readonly string[]): (wanted: readonly string[], from: number) => number | undefined {
  const passes = COMPARISONS.map((simplify) => ({
    simplify,
    simplified: once(() => {
      const file = lines.map(simplify);
      return { file, known: new Set(file) };
    }),
  }));
  return (wanted, from) => {
    if (from < 0) return undefined;
    for (const { simplify, simplified } of passes) {
      const { file, known } = simplified();
      const passage = wanted.map((line) => simplify(line.slice(markOf(line).length)));
      if (!passage.every((line) => known.has(line))) continue;
      for (let start = from; start + passage.length <= file.length; start++) {
        if (passage.every((line, offset) => line === file[start + offset])) return start;
      }
    }
    return undefined;
  };
}
