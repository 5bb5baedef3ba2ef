import { attributeOf } from '../../policy/attributes.js';
import { excerpt } from '../../support/text.js';
import type { FileChange } from '../../files/change.js';
import type { RuleContext } from '../context.js';
import { introduced } from '../../support/match.js';
import type { Rule } from '../rule.js';

interface Spot {
  readonly line: number;
  readonly text: string;
  readonly fault: string;
}

type Search = (lines: readonly string[], path: string) => Spot[];

const MARKDOWN = /\.(md|mdx|markdown)$/i;
/** Formats in which a blank at the end of a line is data. */
const EXACT_FORMATS = /\.(tsv|tab|csv|patch|diff|snap|golden)$/i;
/** Spares a clean file the look at each line. */
const SUSPECT_BLANKS = /[ \t](\n|$)| \t|\n\n$/;

/** What `search` finds in a file's new text and not in its old one, which may be under another name. */
function newSpots({ before }: RuleContext, file: FileChange, search: Search): Spot[] {
  const spotsIn = (text: string | null | undefined): Spot[] =>
    !text || text.includes('\0') ? [] : search(text.replace(/\n$/, '').split('\n'), file.path);
  const found = spotsIn(file.after);
  if (found.length === 0) return [];
  const old = spotsIn(file.movedFrom === undefined ? file.before : before.text(file.movedFrom));
  return introduced(old, found, ({ fault, text }) => `${fault} ${text}`);
}

/** One spot a conflict. A row of `=` alone underlines a heading, and a row of `>` alone quotes in prose. */
const conflicts: Search = (lines, path) => {
  const spots: Spot[] = [];
  let isOpen = false;
  for (const [index, text] of lines.entries()) {
    const opens = /^<{7}( |$)/.test(text);
    const closes = /^>{7}( |$)/.test(text);
    if (opens || (closes && !isOpen && (!MARKDOWN.test(path) || /^\S+ \S+$/.test(text))))
      spots.push({ line: index + 1, text, fault: '' });
    if (opens || closes) isOpen = opens;
  }
  return spots;
};

function whitespaceFault(text: string, path: string): string | undefined {
  const isHardBreak = MARKDOWN.test(path) && text.endsWith('  ') && text.trim() !== '';
  if (/[ \t]$/.test(text) && !isHardBreak) return 'Trailing whitespace';
  return /^[ \t]*/.exec(text)?.[0].includes(' \t') ? 'A space before a tab in the indent' : undefined;
}

const whitespaceErrors: Search = (lines, path) => {
  const spots = lines.flatMap((text, index) => {
    const fault = whitespaceFault(text, path);
    return fault ? [{ line: index + 1, text, fault }] : [];
  });
  return lines.length > 1 && lines.at(-1) === ''
    ? [...spots, { line: lines.length, text: '', fault: 'A blank line at the end of the file' }]
    : spots;
};

export const conflictMarker: Rule = {
  name: 'conflict-marker',
  gate: 'SYNTAX_INVALID',
  *check(context) {
    // A conflict ruins a lockfile too.
    for (const file of context.change.files) {
      if (!/<{7}|>{7}/.test(file.after ?? '')) continue;
      const size = attributeOf(context.change.before, file.path, 'conflict-marker-size');
      if (typeof size === 'string' && size !== '7') continue;
      for (const { line, text } of newSpots(context, file, conflicts)) {
        yield {
          path: file.path,
          line,
          error: `A conflict marker is left in the file: ${excerpt(text)}`,
          hint: 'Resolve the conflict: keep the lines that belong, and remove every marker line.',
        };
      }
    }
  },
};

export const whitespace: Rule = {
  name: 'whitespace',
  gate: 'SYNTAX_INVALID',
  severity: 'warn',
  *check(context) {
    for (const file of context.authored) {
      if (EXACT_FORMATS.test(file.path) || !SUSPECT_BLANKS.test(file.after ?? '')) continue;
      const [first, ...others] = newSpots(context, file, whitespaceErrors);
      // A project that sets the attribute has its own view of these files.
      const setting = first && attributeOf(context.change.before, file.path, 'whitespace');
      if (!first || setting === false || (typeof setting === 'string' && setting.includes('-'))) continue;
      const more =
        others.length > 0
          ? ` Further whitespace errors are on line ${excerpt(others.map(({ line }) => line).join(', '), 60)}.`
          : '';
      yield {
        path: file.path,
        line: first.line,
        error: `${first.fault}.${more}`,
        hint: 'Remove it. `git diff --check` reports it too.',
        form: [first, ...others].map(({ fault, text }) => `${fault} ${text}`).join('\n'),
      };
    }
  },
};
