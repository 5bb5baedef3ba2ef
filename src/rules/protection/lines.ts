import type { FileChange } from '../../files/change.js';
import { attributeOf } from '../../policy/attributes.js';
import { introduced } from '../../support/match.js';
import type { RuleContext } from '../context.js';
import type { Rule } from '../rule.js';
import { MESSAGES, WHITESPACE_FAULTS, type WhitespaceFault } from './messages.js';

interface FaultyLine<Fault> {
  readonly line: number;
  readonly text: string;
  readonly fault: Fault;
}

type Search<Fault> = (lines: readonly string[], path: string) => FaultyLine<Fault>[];

const MARKDOWN = /\.(md|mdx|markdown)$/i;
/** Formats in which a blank at the end of a line is data. */
const EXACT_FORMATS = /\.(tsv|tab|csv|patch|diff|snap|golden)$/i;
/** Spares a clean file the look at each line. */
const SUSPECT_BLANKS = /[ \t](\n|$)| \t|\n\n$/;

/** What `search` finds in a file's new text and not in its old one, which may be under another name. */
function newFaultyLines<Fault extends string>(
  { before }: RuleContext,
  file: FileChange,
  search: Search<Fault>,
): FaultyLine<Fault>[] {
  const linesIn = (text: string | null | undefined): FaultyLine<Fault>[] =>
    !text || text.includes('\0') ? [] : search(text.replace(/\n$/, '').split('\n'), file.path);
  const found = linesIn(file.after);
  if (found.length === 0) return [];
  const old = linesIn(file.movedFrom === undefined ? file.before : before.text(file.movedFrom));
  return introduced(old, found, ({ fault, text }) => `${fault} ${text}`);
}

/** One line a conflict. A row of `=` alone underlines a heading, and a row of `>` alone quotes in prose. */
const conflicts: Search<'conflict'> = (lines, path) => {
  const found: FaultyLine<'conflict'>[] = [];
  let isOpen = false;
  for (const [index, text] of lines.entries()) {
    const opens = /^<{7}( |$)/.test(text);
    const closes = /^>{7}( |$)/.test(text);
    if (opens || (closes && !isOpen && (!MARKDOWN.test(path) || /^\S+ \S+$/.test(text))))
      found.push({ line: index + 1, text, fault: 'conflict' });
    if (opens || closes) isOpen = opens;
  }
  return found;
};

function whitespaceFault(text: string, path: string): WhitespaceFault | undefined {
  const isHardBreak = MARKDOWN.test(path) && text.endsWith('  ') && text.trim() !== '';
  if (/[ \t]$/.test(text) && !isHardBreak) return 'trailing';
  return /^[ \t]*/.exec(text)?.[0].includes(' \t') ? 'space-before-tab' : undefined;
}

const whitespaceErrors: Search<WhitespaceFault> = (lines, path) => {
  const found = lines.flatMap((text, index) => {
    const fault = whitespaceFault(text, path);
    return fault ? [{ line: index + 1, text, fault }] : [];
  });
  return lines.length > 1 && lines.at(-1) === ''
    ? [...found, { line: lines.length, text: '', fault: 'blank-at-end' }]
    : found;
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
      for (const { line, text } of newFaultyLines(context, file, conflicts)) {
        yield { path: file.path, line, message: MESSAGES.conflictMarker({ text }) };
      }
    }
  },
};

export const whitespace: Rule = {
  name: 'whitespace',
  gate: 'SYNTAX_INVALID',
  severity: 'warn',
  onDiskOnly: true,
  *check(context) {
    for (const file of context.authored) {
      if (EXACT_FORMATS.test(file.path) || !SUSPECT_BLANKS.test(file.after ?? '')) continue;
      const [first, ...others] = newFaultyLines(context, file, whitespaceErrors);
      // A project that sets the attribute has its own view of these files.
      const setting = first && attributeOf(context.change.before, file.path, 'whitespace');
      if (!first || setting === false || (typeof setting === 'string' && setting.includes('-'))) continue;
      const all = [first, ...others];
      yield {
        path: file.path,
        line: first.line,
        message: MESSAGES.whitespace({ fault: first.fault, otherLines: others.map(({ line }) => line) }),
        form: all.map(({ fault, text }) => `${fault} ${text}`).join('\n'),
        legacyForm: () => all.map(({ fault, text }) => `${WHITESPACE_FAULTS[fault]} ${text}`).join('\n'),
      };
    }
  },
};
