import { posix } from 'node:path';
import { type Field, listIn, readFrontmatter } from '../data/frontmatter.js';
import type { Word } from '../data/located-yaml.js';
import { type Block, blocksOf, sectionOf } from '../data/markdown.js';
import { gateCache } from '../support/cache.js';
import { matchesGlobs, matchesScope, scopeGlobs } from '../support/globs.js';
import { perObject, remember } from '../support/memo.js';
import { plainText } from '../support/text.js';
import { isCheckBlock, readStatements, type Statement, type StatementCheck } from './statements.js';
import { type Status, statusOf } from './status.js';

/** A MADR or adr-tools record. */
export interface DecisionRecord {
  readonly path: string;
  /** The digits of its file name, such as `0001`; with none, the name. */
  readonly id: string;
  readonly number: number | undefined;
  readonly title: string;
  readonly text: string;
  readonly frontmatterLines: number;
  readonly status: Status;
  /** The globs that it governs. */
  readonly scope: readonly Word[];
  /** The prose of its Decision section. */
  readonly decision: string;
  readonly statements: readonly Statement[];
  /** All its text but the frontmatter and the checks. */
  readonly prose: string;
  readonly faults: readonly Fault[];
}

interface Fault extends Word {
  /** What the fault leaves unknown. */
  readonly hides: 'frontmatter' | 'status' | 'scope' | 'check' | 'reach';
}

const NUMBERED = /^(?:adr[-_ ]?)?(\d+)(?:[-_ .]|$)/i;

const records = gateCache<DecisionRecord>((_record, key) => 5 * key.length);

export function digitsOf(path: string): string | undefined {
  return NUMBERED.exec(posix.basename(path))?.[1];
}

export function readRecord(path: string, text: string): DecisionRecord {
  return remember(records(), `${path}\0${text}`, () => parse(path, plainText(text)));
}

function parse(path: string, text: string): DecisionRecord {
  const { fields, body, lastLine, fault } = readFrontmatter(text);
  const blocks = blocksOf(body);
  const { statements, faults } = readStatements(blocks);
  const [status, scope] = [fields.get('status'), fields.get('scope')];
  const digits = digitsOf(path);
  const name = posix.basename(path).replace(/\.\w+$/, '');
  const heading =
    blocks.find((block) => block.level === 1)?.text ?? fields.get('title')?.words[0]?.text ?? name;
  return {
    path,
    id: digits ?? name,
    number: digits === undefined ? undefined : Number(digits),
    title: heading.replace(/^(ADR[- ]?\d+\s*[.:–—-]?|\d+\s*[.:–—-])\s+/i, '').replace(/\s+/g, ' '),
    text,
    frontmatterLines: lastLine,
    status: statusOf(status, blocks),
    scope: scope ? listIn(scope) : [],
    decision: decisionIn(blocks),
    statements,
    prose: JSON.stringify(blocks.filter((block) => !isCheckBlock(block)).map((block) => block.text)),
    faults: [
      ...(fault ? [{ ...fault, hides: 'frontmatter' as const }] : []),
      ...faultIn(status, 'status', 'one word, such as accepted'),
      ...faultIn(scope, 'scope', 'a list of globs in quotes, such as ["src/billing/**"]'),
      ...faults,
    ],
  };
}

function faultIn(field: Field | undefined, key: 'status' | 'scope', form: string): Fault[] {
  if (!field || (!field.fault && !/^(\d+|true|false)$/.test(field.raw))) return [];
  return [{ text: `'${key}' must be ${form}. ${field.fault ?? ''}`.trim(), line: field.line, hides: key }];
}

/** MADR keeps Consequences inside Decision Outcome, so the decision ends at a subheading once it has begun. */
function decisionIn(blocks: readonly Block[]): string {
  const section = sectionOf(blocks, /^(the )?decisions?( outcome)?$/i)?.blocks ?? blocks;
  const start = section.findIndex((block) => block.kind === 'prose');
  const end = section.findIndex(
    (block, index) => index > start && block.kind === 'heading' && section !== blocks,
  );
  return section
    .slice(0, end === -1 ? undefined : end)
    .filter((block) => block.kind === 'prose')
    .map((block) => block.text.replace(/\s+/g, ' '))
    .join('\n');
}

export function isAccepted(record: DecisionRecord): boolean {
  return record.status.state === 'accepted';
}

export function hides(record: DecisionRecord, part: 'status' | 'scope' | 'reach'): boolean {
  return record.faults.some((fault) => fault.hides === part || fault.hides === 'frontmatter');
}

/** Accepted, or so broken that nobody can tell. */
export function mayBeAccepted(record: DecisionRecord): boolean {
  return isAccepted(record) || (record.status.state === '' && hides(record, 'status'));
}

/** Only a record with a scope or a check bears on other files. */
export function isEnforceable({ scope, statements }: DecisionRecord): boolean {
  return scope.length > 0 || statements.some(({ checks }) => checks.length > 0);
}

const globsOf = perObject(({ scope }: DecisionRecord) => scopeGlobs(scope.map(({ text }) => text)));

export function governs(record: DecisionRecord, path: string): boolean {
  return matchesGlobs(path, globsOf(record));
}

/** How messages name a record. */
export function recordNameOf(record: DecisionRecord): string {
  return record.number === undefined ? record.id : `ADR-${record.id}`;
}

/** Whether one of a record's checks applies to a file. */
export function inScope(path: string, record: DecisionRecord, { files }: StatementCheck): boolean {
  return files ? matchesScope(path, files) : record.scope.length === 0 || governs(record, path);
}
