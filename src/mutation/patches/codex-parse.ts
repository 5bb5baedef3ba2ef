import { excerpt } from '../../support/text.js';
import { Refusal } from '../refusal.js';
import { BEGIN, CODEX_MESSAGES, END } from './messages.js';

interface ChunkLine {
  readonly sign: ' ' | '-' | '+';
  readonly text: string;
}

export interface Chunk {
  /** A line that comes somewhere before the chunk. */
  readonly anchor?: string;
  readonly lines: ChunkLine[];
  atEndOfFile: boolean;
}

/** What a Codex patch does to one file. Paths are as written. */
export type CodexSection =
  | { readonly action: 'Add'; readonly path: string; content: string }
  | { readonly action: 'Delete'; readonly path: string }
  | { readonly action: 'Update'; readonly path: string; moveTo?: string; readonly chunks: Chunk[] };

type Update = Extract<CodexSection, { action: 'Update' }>;

const MOVE = '*** Move to: ';
const HEREDOC = /^<<(EOF|'EOF'|"EOF")$/;
const HEADER = /^\*\*\* (Add|Delete|Update) File: (.+)$/s;

export function isCodexPatch(patch: string): boolean {
  return /^(<<.*\r?\n\s*)?\*\*\* (Begin Patch|(Add|Delete|Update) File: )/.test(patch.trimStart());
}

/** Reads a patch as Codex's `apply_patch` does. Throws a `Refusal`. */
export function parseCodexPatch(patch: string): CodexSection[] {
  const all = patch.trim().split(/\r?\n/);
  const lines = HEREDOC.test(all[0] ?? '') && all.at(-1)?.endsWith('EOF') ? all.slice(1, -1) : all;
  if (lines[0]?.trim() !== BEGIN) throw new Refusal('invalid-patch', CODEX_MESSAGES.noBegin());
  if (lines.at(-1)?.trim() !== END) throw new Refusal('invalid-patch', CODEX_MESSAGES.noEnd());

  const sections: CodexSection[] = [];
  for (const [index, line] of lines.slice(1, -1).entries()) {
    if (!readLine(sections, line)) {
      throw new Refusal(
        'invalid-patch',
        CODEX_MESSAGES.misplacedLine({ index, line: JSON.stringify(excerpt(line)) }),
      );
    }
  }
  if (sections.length === 0) throw new Refusal('invalid-patch', CODEX_MESSAGES.noFile());
  const empty = sections.find(
    (section) => section.action === 'Update' && !section.chunks.at(-1)?.lines.length,
  );
  if (empty) throw new Refusal('invalid-patch', CODEX_MESSAGES.noChunk({ path: empty.path }));
  return sections;
}

function readLine(sections: CodexSection[], line: string): boolean {
  const section = sections.at(-1);
  // In an update, a leading space makes even a header a line of context.
  const [, action, path] = HEADER.exec(section?.action === 'Update' ? line.trimEnd() : line.trim()) ?? [];
  if (path !== undefined) {
    if (action === 'Add') sections.push({ action, path, content: '' });
    else if (action === 'Update') sections.push({ action, path, chunks: [] });
    else sections.push({ action: 'Delete', path });
    return true;
  }
  if (!section) return line.trim().startsWith('*** Environment ID:');
  if (section.action === 'Update') return readUpdateLine(section, line);
  if (section.action === 'Delete' || !line.startsWith('+')) return false;
  section.content += `${line.slice(1)}\n`;
  return true;
}

function readUpdateLine(update: Update, line: string): boolean {
  const marker = line.trimEnd();
  const chunk = update.chunks.at(-1);
  if (marker === '@@' || marker.startsWith('@@ ')) {
    update.chunks.push({ anchor: marker.slice(3) || undefined, lines: [], atEndOfFile: false });
    return chunk?.lines.length !== 0;
  }
  if (chunk?.atEndOfFile) return marker === '';
  if (!chunk && update.moveTo === undefined && marker.startsWith(MOVE)) {
    update.moveTo = marker.slice(MOVE.length);
    return true;
  }
  if (marker === '*** End of File') {
    if (chunk) chunk.atEndOfFile = true;
    return chunk?.lines.length !== 0;
  }
  const sign = line[0] ?? ' ';
  if (sign !== ' ' && sign !== '-' && sign !== '+') return false;
  if (!chunk) update.chunks.push({ lines: [], atEndOfFile: false });
  update.chunks.at(-1)?.lines.push({ sign, text: line.slice(1) });
  return true;
}
