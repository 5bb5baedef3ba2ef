import { z } from 'zod';
import type { Word } from '../data/located-yaml.js';
import { bareHeading, type Block } from '../data/markdown.js';
import { yamlValue } from '../data/yaml.js';
import { globs } from '../policy/glob-schema.js';
import { policySchema } from '../policy/schema.js';
import { messageOf } from '../support/errors.js';
import { validate } from '../support/validate.js';

/** A sentence with one of RFC 2119's key words. */
export interface Statement extends Word {
  /** MUST and SHALL reject; SHOULD warns. */
  readonly severity: 'reject' | 'warn';
  readonly checks: StatementCheck[];
}

interface CheckFault extends Word {
  /** `reach` if the check may hold beyond the record's scope. */
  readonly hides: 'check' | 'reach';
}

const OWN_FILES = /\b(files|protect|api)\b["']?\s*:/;
const KEY_WORD = /(?<![\p{L}\d])(MUST|SHALL|REQUIRED|SHOULD|RECOMMENDED)(?![\p{L}\d])/gu;
/** Code, comments and a key word in quotes, as in "The key words "MUST" and …", state nothing. */
const MENTION = /`+[^`]*`+|<!--[^]*?-->|["“'][A-Z ]+["”']/g;
const SENTENCE_END = /(?<!\b(?:e\.g|i\.e|vs|cf))[.!?][*_)"”]*\s+(?=[^\s\p{Ll}])/gu;
/** What an option would demand is not what was decided. */
const OPTIONS = /^((considered )?(options|alternatives)( considered)?|pros and cons.*)$/i;

const { api, complexity, imports, layers, patterns, protect } = policySchema.shape;

/** The keys of the policy that forbid something. A check with nothing in it would pass for an enforced statement. */
const checkSchema = z
  .strictObject({
    /** Where it holds, in place of the record's scope. */
    files: globs.min(1).optional(),
    imports: imports.unwrap().pick({ forbidden: true }).optional(),
    layers,
    complexity: complexity.unwrap().required({ max: true }).optional(),
    api: api.unwrap().pick({ entryPoints: true }).optional(),
    patterns: patterns.unwrap().pick({ restricted: true, forbidden: true }).optional(),
    protect,
  })
  .refine(({ files: _files, ...keys }) => hasContent(keys), {
    error: 'it forbids nothing',
    when: ({ issues }) => issues.length === 0,
  });

/** The piece of policy that enforces a statement. */
export type StatementCheck = z.output<typeof checkSchema>;

export function isCheckBlock({ kind, info }: Block): boolean {
  return kind === 'fence' && /(^|\s)prewrite(\s|$)/i.test(info);
}

function statementsOf(block: Block): Statement[] {
  const masked = block.text.replace(MENTION, (mention) => '#'.repeat(mention.length));
  const ends = [...masked.matchAll(SENTENCE_END)].map((end) => end.index + end[0].length);
  const statements: Statement[] = [];
  let [start, line] = [0, block.line];
  for (const end of [...ends, masked.length]) {
    const sentence = block.text.slice(start, end);
    const keyWords = masked.slice(start, end).match(KEY_WORD) ?? [];
    const severity = keyWords.every((word) => word === 'SHOULD' || word === 'RECOMMENDED')
      ? 'warn'
      : 'reject';
    if (keyWords.length > 0)
      statements.push({ text: sentence.replace(/\s+/g, ' ').trim(), line, severity, checks: [] });
    [start, line] = [end, line + sentence.split('\n').length - 1];
  }
  return statements;
}

/** A record's statements. A check belongs to the nearest statement above it, under the same heading. */
export function readStatements(blocks: readonly Block[]): { statements: Statement[]; faults: CheckFault[] } {
  const statements: Statement[] = [];
  const faults: CheckFault[] = [];
  const amongOptions = new Set<Statement>();
  let optionsLevel = 0;
  let nearest: Statement | undefined;

  for (const block of blocks) {
    if (block.kind === 'heading') {
      nearest = undefined;
      if (optionsLevel === 0 || block.level <= optionsLevel)
        optionsLevel = OPTIONS.test(bareHeading(block)) ? block.level : 0;
    }
    if (isCheckBlock(block)) {
      const check = nearest
        ? readCheck(block)
        : 'The check follows no statement. Put it below a sentence with MUST, SHALL or SHOULD in capitals.';
      if (typeof check === 'string')
        faults.push({ text: check, line: block.line, hides: OWN_FILES.test(block.text) ? 'reach' : 'check' });
      else nearest?.checks.push(check);
    } else if (block.kind !== 'fence') {
      for (nearest of statementsOf(block)) {
        statements.push(nearest);
        if (optionsLevel > 0) amongOptions.add(nearest);
      }
    }
  }
  return {
    statements: statements.filter((found) => found.checks.length > 0 || !amongOptions.has(found)),
    faults,
  };
}

function hasContent(value: unknown): boolean {
  return typeof value === 'object' && value !== null
    ? Object.values(value).some(hasContent)
    : value !== undefined;
}

/** The check in a fenced block, or what is wrong with it. */
function readCheck({ text }: Block): StatementCheck | string {
  try {
    const value = yamlValue(text, false);
    return validate(checkSchema, value ?? {}, (mistakes) => new Error(mistakes));
  } catch (error) {
    return `The check is invalid: ${messageOf(error)}.`;
  }
}
