import type * as Csv from 'csv-parse/sync';
import { lazyLibrary } from '../support/lazy.js';
import { DataFault, type DataNode, type Duplicate, listNode, objectNode, type Span } from './data-node.js';

const csv = lazyLibrary<typeof Csv>('csv-parse/sync');

/** The line with which a spreadsheet announces its delimiter. */
const ANNOUNCEMENT = /^sep=(.)$/m;

interface Row {
  readonly cells: readonly string[];
  readonly span: Span;
}

/** One document: the list of rows, each an object of texts keyed by the header. Blank rows are left out. */
export function parseTable(text: string, duplicates: Duplicate[], usual: string): DataNode[] {
  const [header, ...rows] = rowsOf(text, usual);
  if (!header) throw new DataFault('it has no header row', 0);
  const columns = header.cells.slice(0, header.cells.findLastIndex((cell) => cell !== '') + 1);
  const seen = new Set<string>();
  for (const key of columns) {
    if (key !== '' && seen.has(key)) duplicates.push({ key, span: header.span, firstSpan: header.span });
    seen.add(key);
  }
  const records = rows.map(({ cells, span }) => {
    const unnamed = cells.findLastIndex((cell, index) => cell !== '' && !columns[index]);
    if (cells.length < columns.length || unnamed >= 0) {
      const count = Math.max(unnamed + 1, Math.min(cells.length, columns.length));
      const named = columns.filter(Boolean);
      const message = `the row has ${count} cells, and the header names ${named.length}: ${named.join(', ')}`;
      throw new DataFault(message, span[0]);
    }
    const entries = columns.map((key, index) => ({
      key,
      keySpan: header.span,
      node: { value: cells[index], span },
    }));
    return objectNode(
      entries.filter(({ key }) => key !== ''),
      span,
    );
  });
  return [listNode(records, header.span)];
}

/** Spreadsheets in many languages save "CSV" with semicolons, and the header shows which it is. */
function delimiterOf(text: string, usual: string): string {
  const header = /^.*[^\s,;].*$/m.exec(text)?.[0].replace(/"[^"]*"/g, '') ?? '';
  return [usual, ';', '\t', ','].find((delimiter) => header.includes(delimiter)) ?? usual;
}

function rowsOf(saved: string, usual: string): Row[] {
  const announced = ANNOUNCEMENT.exec(saved.trimStart().slice(0, 6))?.[1];
  const text = announced ? saved.replace(ANNOUNCEMENT, '     ') : saved;
  const delimiter = announced ?? delimiterOf(text, usual);
  const rows: Row[] = [];
  let offset = 0;
  const onRecord = (record: string[], { raw = '' }: { raw?: string }): null => {
    if (record.some((cell) => cell !== '')) {
      rows.push({ cells: record, span: [offset, offset + raw.trimEnd().length] });
    }
    offset += raw.length;
    return null;
  };
  try {
    csv().parse(text, {
      delimiter,
      record_delimiter: ['\n', '\r'],
      raw: true,
      trim: true,
      relax_column_count: true,
      // A TSV file has no quoting of its own, so a quote inside a cell is a character like any other.
      relax_quotes: delimiter === '\t',
      on_record: (row, info) => onRecord((row as unknown as { record: string[] }).record, info),
    });
  } catch (error) {
    if (!(error instanceof csv().CsvError)) throw error;
    throw new DataFault(error.message.replace(/:.*/s, '').toLowerCase(), offset);
  }
  return rows;
}
