import { posix } from 'node:path';
import type { Tree } from '../files/tree.js';
import { compareText } from '../support/order.js';
import { lineNumberAt, plainText } from '../support/text.js';
import type { DecisionRecord } from './record.js';

const OPENING = '<!-- prewrite:index v1. `prewrite adr index` rewrites what is between these marks. -->';
const CLOSING = '<!-- /prewrite:index -->';
const TABLES = /<!-- prewrite:index\b[^]*?<!-- \/prewrite:index -->/;
const RETIRED = /^(superseded|deprecated|rejected|withdrawn|obsolete)\b/;

/** The page that lists a folder's records. What people wrote around the tables is kept. */
export interface IndexPage {
  readonly path: string;
  /** As it is on disk, if it is. */
  readonly text: string | undefined;
  /** As it should be. */
  readonly fresh: string;
  /** `foreign` is a page without the tables, such as one kept by hand. */
  readonly state: 'current' | 'stale' | 'foreign' | 'absent';
  /** Where the tables begin. */
  readonly line: number;
}

export function isLive(record: DecisionRecord): boolean {
  return !RETIRED.test(record.status.state);
}

function cell(text: string): string {
  return text.replace(/[\\`*_[\]<>|&~]/g, '\\$&');
}

export function linkTarget(folder: string, path: string): string {
  return encodeURI(posix.relative(folder, path)).replace(
    /[()#?]/g,
    (mark) => `%${mark.charCodeAt(0).toString(16)}`,
  );
}

function table(heading: string, columns: readonly string[], rows: readonly (readonly string[])[]): string {
  const lines = [columns, columns.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`);
  return `## ${heading}\n\n${lines.join('\n')}`;
}

function tablesOf(folder: string, unsorted: readonly DecisionRecord[]): string {
  const records = unsorted.toSorted(
    (a, b) => (a.number ?? 0) - (b.number ?? 0) || compareText(a.path, b.path),
  );
  const byNumber = new Map(records.map((record) => [record.number, record]));
  const link = (record: DecisionRecord): string => `[${cell(record.id)}](${linkTarget(folder, record.path)})`;
  const statusOf = ({ status }: DecisionRecord): string => {
    const successor = status.successor === undefined ? undefined : byNumber.get(status.successor);
    return successor ? `superseded by ${link(successor)}` : cell(status.state);
  };
  const rowOf = (record: DecisionRecord): string[] => [link(record), cell(record.title), statusOf(record)];
  const scopeOf = ({ scope }: DecisionRecord): string =>
    scope
      .map(({ text }) =>
        /^[^`<\s]+$/.test(text) ? `\`${text.replaceAll('|', '\\|')}\`` : cell(text.replace(/\s+/g, ' ')),
      )
      .join(', ');
  return [
    OPENING,
    table(
      'Live decisions',
      ['Record', 'Title', 'Status', 'Scope'],
      records.filter(isLive).map((record) => [...rowOf(record), scopeOf(record)]),
    ),
    table(
      'Superseded decisions',
      ['Record', 'Title', 'Status'],
      records.filter((record) => !isLive(record)).map(rowOf),
    ),
    CLOSING,
  ].join('\n\n');
}

/** A formatter pads the cells of a table, and drops escapes that are not needed. */
function unformatted(text: string): string {
  return text.replace(/[\s\\]+|-{3,}/g, '');
}

export function indexPageOf(tree: Tree, folder: string, records: readonly DecisionRecord[]): IndexPage {
  const present = ['README.md', 'readme.md', 'index.md']
    .map((name) => `${folder}/${name}`)
    .filter((path) => tree.isFile(path));
  const path =
    present.find((page) => TABLES.test(tree.read(page) ?? '')) ?? present[0] ?? `${folder}/README.md`;
  const text = tree.read(path);
  const tables = tablesOf(folder, records);
  if (text === undefined)
    return { path, text, fresh: `# Decision records\n\n${tables}\n`, state: 'absent', line: 1 };

  const inItsEndings = (added: string): string =>
    text.includes('\r\n') ? added.replaceAll('\n', '\r\n') : added;
  const old = TABLES.exec(text);
  if (!old)
    return { path, text, fresh: text.trimEnd() + inItsEndings(`\n\n${tables}\n`), state: 'foreign', line: 1 };
  const line = lineNumberAt(text, old.index);
  if (unformatted(plainText(old[0])) === unformatted(tables))
    return { path, text, fresh: text, state: 'current', line };
  return { path, text, fresh: text.replace(TABLES, () => inItsEndings(tables)), state: 'stale', line };
}
