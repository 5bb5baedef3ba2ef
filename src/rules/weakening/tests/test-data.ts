import { posix } from 'node:path';
import { canonical } from '../../../data/data-path.js';
import { formatOf, readData } from '../../../data/read.js';
import type { FileChange } from '../../../files/change.js';
import { opacityOf } from '../../../files/content.js';
import { directoryOf, isSourcePath } from '../../../files/paths.js';
import { isPartOfSpec } from '../../../policy/contracts.js';
import { hasTestName } from '../../../policy/test-paths.js';
import { introduced } from '../../../support/match.js';
import { perObject } from '../../../support/memo.js';
import { isRecord } from '../../../support/record.js';
import type { RuleContext } from '../../context.js';
import { lineOf } from '../settings/documents.js';
import { codeUnderTest } from './code-under-test.js';
import { MESSAGES } from './messages.js';
import { isSettingsOrProse, servesTests } from './reach.js';
import { type TestFinding, versions } from './reports.js';
import { SNAPSHOT } from './snapshots.js';

/** With more tests than this that name a file, the first ones speak for all. */
const MOST_READERS = 5;

/** The items of every list in a value, each with the keys that lead to it. An object of objects is a list too. */
function rowsIn(value: unknown): string[] {
  if (Array.isArray(value)) return value.map((row) => canonical(row));
  if (!isRecord(value)) return [JSON.stringify(value)];
  return Object.entries(value).flatMap(([key, inner]) => rowsIn(inner).map((row) => `${key}: ${row}`));
}

function rowsOf(path: string, text: string | null): string[] {
  if (text === null) return [];
  if (opacityOf(text)) return [text];
  const format = formatOf(path, text);
  const documents = format ? readData(text, format).documents : [];
  if (documents.length > 0) return documents.flatMap(({ value }) => rowsIn(value));
  return text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
}

/** The tests that name a file, or else its folder. Outside the tests' own folders, the code must not name it too. */
function readersOf({ after, policy }: RuleContext, path: string): string[] | undefined {
  const sources = after.tree.paths().filter(isSourcePath);
  const naming = (word: string, isTest: boolean): string[] =>
    sources.filter(
      (other) => servesTests(other, policy) === isTest && after.tree.read(other)?.includes(word),
    );
  const name = posix.basename(path);
  const readers = naming(name, true);
  if (!servesTests(path, policy))
    return readers.length > 0 && naming(name, false).length === 0 ? readers : undefined;
  return readers.length > 0 ? readers : naming(posix.basename(directoryOf(path)), true).filter(hasTestName);
}

const addedRows = perObject(
  ({ authored, policy }: RuleContext) =>
    new Set(
      authored
        .filter(({ path }) => servesTests(path, policy) && !isSourcePath(path))
        .flatMap(({ path, before, after }) => introduced(rowsOf(path, before), rowsOf(path, after), String)),
    ),
);

function hasRows(path: string): boolean {
  return formatOf(path) !== undefined || /\.(jsonl|ndjson)$/.test(path);
}

/** Rows that went into a test as code are still there. */
function isInlined({ sources, policy }: RuleContext, path: string): boolean {
  const name = posix.basename(path);
  return sources.some(
    (source) =>
      servesTests(source.path, policy) &&
      source.before?.text.includes(name) &&
      !source.after?.text.includes(name),
  );
}

function reportOn(context: RuleContext, { path, before, after }: FileChange): TestFinding | [] {
  const [was, is] = [rowsOf(path, before), rowsOf(path, after)];
  const gained = introduced(was, is, String);
  const kept = new Set(is);
  const lost = was.filter((row) => !kept.has(row) && !addedRows(context).has(row));
  const [first] = lost;
  const readers = first === undefined ? undefined : readersOf(context, path)?.slice(0, MOST_READERS);
  if (first === undefined || !readers || (after === null && readers.length === 0)) return [];
  if (isInlined(context, path)) return [];
  const codes = (readers.length > 0 ? readers : [path]).map((reader) => codeUnderTest(context, reader));
  const isUntouched = codes.every((code) => code.isUntouched());
  const shown = versions(lost.join('\n'), gained.join('\n'));
  const at = { path, line: lineOf(after ?? '', gained[0] ?? ''), ...shown };
  if (
    gained.length < lost.length &&
    (after === null || hasRows(path)) &&
    (isUntouched || (gained.length === 0 && !codes.some((code) => code.hasShrunk)))
  ) {
    const message = MESSAGES.dataDropped({ row: first, count: lost.length - gained.length });
    return { ...at, rule: 'test-deleted', severity: 'warn', message };
  }
  if (isUntouched) return { ...at, rule: 'test-changed-alone', message: MESSAGES.dataChanged(shown) };
  const isSlight =
    gained.length <= lost.length && codes.every((code) => code.isUntouched() || code.isSlight());
  return isSlight ? { ...at, rule: 'expectation-doubtful', message: MESSAGES.dataDoubtful(shown) } : [];
}

/** Fixtures, tables and golden files that lost or changed a part. */
export function reportsOnData(context: RuleContext): TestFinding[] {
  const moved = new Set(context.authored.map(({ movedFrom }) => movedFrom));
  return context.authored
    .filter(
      ({ path, before }) =>
        before !== null && !moved.has(path) && !isSourcePath(path) && !SNAPSHOT.test(path),
    )
    .filter(({ path }) =>
      servesTests(path, context.policy)
        ? !/(^|\/)(\.|README|package|[jt]sconfig)[^/]*$|\.(vue|svelte|astro)$/.test(path)
        : !isSettingsOrProse(path) && /\.(jsonl?|ya?ml|toml|[ct]sv|txt)$/.test(path),
    )
    .filter(({ path }) => !isPartOfSpec(path, context.policy))
    .flatMap((file) => reportOn(context, file));
}
