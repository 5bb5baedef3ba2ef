import type MarkdownIt from 'markdown-it';
import { lazyLibrary } from '../support/lazy.js';
import { once } from '../support/memo.js';

/** A heading, a fenced block, or a run of prose: a paragraph, also inside a list or quote, or a table cell. */
export interface Block {
  readonly kind: 'heading' | 'fence' | 'prose';
  /** The source, without list markers, quote marks or fences. */
  readonly text: string;
  readonly line: number;
  readonly lastLine: number;
  /** A heading's level; 0 for the rest. */
  readonly level: number;
  /** The words after a fence. */
  readonly info: string;
}

export interface Section {
  readonly heading: Block;
  /** Up to the next heading of the same or a higher level. */
  readonly blocks: readonly Block[];
}

const markdownIt = lazyLibrary<typeof MarkdownIt>('markdown-it');
const parser = once(() => new (markdownIt())({ html: true }).disable(['inline', 'text_join']));

/** The blocks of a page in order, less comments and other HTML. */
export function blocksOf(text: string): Block[] {
  const blocks: Block[] = [];
  let opener = { level: 0, line: 1, lastLine: 1 };
  for (const { type, tag, map, content, info } of parser().parse(text, {})) {
    if (map && type !== 'inline') {
      opener = {
        level: type === 'heading_open' ? Number(tag.slice(1)) : 0,
        line: map[0] + 1,
        lastLine: map[1],
      };
    }
    if (type === 'fence') blocks.push({ ...opener, kind: 'fence', text: content, info: info.trim() });
    if (type === 'inline')
      blocks.push({ ...opener, kind: opener.level ? 'heading' : 'prose', text: content, info: '' });
  }
  return blocks;
}

/** The first section whose heading matches, emphasis, numbering and a closing colon aside. */
export function sectionOf(blocks: readonly Block[], title: RegExp): Section | undefined {
  const start = blocks.findIndex((block) => block.kind === 'heading' && title.test(bareHeading(block)));
  const heading = blocks[start];
  if (!heading) return undefined;
  const end = blocks.findIndex(
    (block, index) => index > start && block.level > 0 && block.level <= heading.level,
  );
  return { heading, blocks: blocks.slice(start + 1, end === -1 ? undefined : end) };
}

export function bareHeading({ text }: Block): string {
  return text.replace(/[*_]|^[^\p{L}]+|:$/gu, '').trim();
}
