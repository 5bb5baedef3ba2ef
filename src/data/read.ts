import { gateCache } from '../support/cache.js';
import { firstIndexWhere } from '../support/collections.js';
import { once, remember } from '../support/memo.js';
import type { Position } from '../verdict/violation.js';
import { parseTable } from './csv.js';
import { DataFault, type DataNode, type Duplicate, memberAt, type Parser, type Span } from './data-node.js';
import type { DataPath } from './data-path.js';
import { parseEdn } from './edn.js';
import { isCommentedJson, parseJson } from './json.js';
import { parseToml } from './toml.js';
import { parseYaml } from './yaml.js';

const PARSERS = {
  json: (text, duplicates) => parseJson(text, duplicates, false),
  jsonc: (text, duplicates) => parseJson(text, duplicates, true),
  yaml: parseYaml,
  toml: parseToml,
  edn: parseEdn,
  csv: (text, duplicates) => parseTable(text, duplicates, ','),
  tsv: (text, duplicates) => parseTable(text, duplicates, '\t'),
} satisfies Record<string, Parser>;

export type Format = keyof typeof PARSERS;

export const MAX_DATA_CHARACTERS = 8_000_000;
const MAX_DEPTH = 200;
const TOO_DEEP = `it nests deeper than ${MAX_DEPTH} levels`;

/** What a text holds. */
export interface DataFile {
  readonly format: Format;
  readonly text: string;
  /** None if there is a fault. A table is one document, the list of its rows. */
  readonly documents: readonly DataNode[];
  readonly fault?: DataFault;
  readonly duplicates: readonly Duplicate[];
  positionOf(span: Span): Position;
}

export function isDataPath(path: string): boolean {
  return /\.(jsonc?|ya?ml|toml|edn|[ct]sv)$/i.test(path);
}

export function isTable(format: Format): boolean {
  return format === 'csv' || format === 'tsv';
}

/** The format that a file's name implies. Its `original` text shows whether its reader takes comments. */
export function formatOf(path: string, original?: string | null): Format | undefined {
  if (!isDataPath(path)) return undefined;
  const extension = path.slice(path.lastIndexOf('.') + 1).toLowerCase();
  if (extension !== 'json') return extension === 'yml' ? 'yaml' : (extension as Format);
  const text = original ?? '';
  if (isCommentedJson(path, text)) return 'jsonc';
  const isLenient = !path.endsWith('package.json') && readData(text, 'json').fault !== undefined;
  return isLenient && readData(text, 'jsonc').documents.length > 0 ? 'jsonc' : 'json';
}

const files = gateCache<DataFile>(({ text }) => 20 * text.length);

/** Parses a plain text: no byte-order mark, LF line endings. It never throws, and callers share the result. */
export function readData(text: string, format: Format): DataFile {
  return remember(files(), `${format} ${text}`, () => {
    const duplicates: Duplicate[] = [];
    const file = { format, text, duplicates, positionOf: positionsIn(text) };
    try {
      return { ...file, documents: parseWithinLimits(text, format, duplicates) };
    } catch (error) {
      if (error instanceof DataFault) return { ...file, documents: [], fault: error };
      if (!(error instanceof RangeError)) throw error;
      return { ...file, documents: [], fault: new DataFault(TOO_DEEP, 0, 'limit') };
    }
  });
}

function parseWithinLimits(text: string, format: Format, duplicates: Duplicate[]): DataNode[] {
  if (text.length > MAX_DATA_CHARACTERS) {
    throw new DataFault(`it is over the limit of ${MAX_DATA_CHARACTERS} characters`, 0, 'limit');
  }
  if (text.includes('\0')) {
    throw new DataFault('it holds NUL characters, as UTF-16 text does. Save it as UTF-8', 0);
  }
  const documents = PARSERS[format](text, duplicates);
  if (documents.some(({ value }) => isTooDeep(value, 0))) throw new DataFault(TOO_DEEP, 0, 'limit');
  return documents;
}

function isTooDeep(value: unknown, depth: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth >= MAX_DEPTH || Object.values(value).some((member) => isTooDeep(member, depth + 1));
}

/** Where a path leads in a document: to a scalar itself, and to the key of anything larger. */
export function positionIn(file: DataFile, root: DataNode, path: DataPath, atKey: boolean = false): Position {
  const { node, keySpan } = memberAt(root, path);
  const isBrief = !node.members || isTable(file.format);
  const span: Span = isBrief ? node.span : [node.span[0], node.span[0] + 1];
  return file.positionOf(atKey || !isBrief ? (keySpan ?? span) : span);
}

export function positionsIn(text: string): (span: Span) => Position {
  const lineStarts = once(() => [0, ...Array.from(text.matchAll(/[\n\r]/g), ({ index }) => index + 1)]);
  const at = (offset: number): [line: number, column: number] => {
    const starts = lineStarts();
    const line = firstIndexWhere(starts.length, (index) => (starts[index] ?? 0) > offset);
    return [line, offset - (starts[line - 1] ?? 0) + 1];
  };
  return ([start, end]) => {
    const [[line, column], [endLine, endColumn]] = [at(start), at(end)];
    return { line, column, endLine, endColumn };
  };
}
