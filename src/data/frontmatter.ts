import { readYaml, type Word } from './located-yaml.js';
import { yaml } from './yaml.js';

/** One top-level key of a Markdown file's YAML frontmatter. */
export interface Field {
  readonly line: number;
  readonly lastLine: number;
  /** All that follows the colon, as typed. */
  readonly raw: string;
  /** The value if it is a scalar, or its items if it is a list of scalars. */
  readonly words: readonly Word[];
  readonly isList: boolean;
  /** Why the value is neither. */
  readonly fault?: string;
}

export interface Frontmatter {
  /** By key, in lower case. */
  readonly fields: ReadonlyMap<string, Field>;
  /** The text with the frontmatter's lines blanked, so that line numbers hold. */
  readonly body: string;
  /** The line that closes it; 0 if there is none. */
  readonly lastLine: number;
  /** What is wrong with the block as a whole. */
  readonly fault?: Word;
}

const KEY = /^(["']?)([\p{L}_][\p{L}\d_ .-]*)\1\s*:(?=\s|$)/u;
/** YAML takes an unquoted `**` or `!src` for an alias or a tag. */
const BARE_GLOB = /^([ \t]*- +|[^\s:]+: +)([*!](?:(?! #).)*(?<!\s))/gm;
const FILLED = /^\s*[^\s#]/;
const CONTINUATION = /^([\s\]}]|-(\s|$))/;

/**
 * Reads each key by itself. People type `description: Use when: …`, which is not YAML and which their tools
 * accept, so a value that nobody asks for must not spoil the others. Takes plain text.
 */
export function readFrontmatter(text: string): Frontmatter {
  const lines = text.split(/[\n\r]/);
  const opening = lines.findIndex((line) => line.trim() !== '');
  if (lines[opening]?.trimEnd() !== '---') return { fields: new Map(), body: text, lastLine: 0 };
  const closing = lines.findIndex((line, index) => index > opening && /^(---|\.\.\.)\s*$/.test(line));
  if (closing === -1) {
    const fault = { text: "The frontmatter has no closing '---'.", line: opening + 1 };
    return { fields: new Map(), body: text, lastLine: 0, fault };
  }
  const body = '\n'.repeat(closing + 1) + lines.slice(closing + 1).join('\n');
  return { ...fieldsOf(lines.slice(0, closing), opening + 1), body, lastLine: closing + 1 };
}

function fieldsOf(lines: readonly string[], first: number): Pick<Frontmatter, 'fields' | 'fault'> {
  const filled = [...lines.keys()].filter((index) => index >= first && FILLED.test(lines[index] ?? ''));
  const starts = filled.filter((index, position) => position === 0 || !CONTINUATION.test(lines[index] ?? ''));
  const fields = new Map<string, Field>();
  let fault: Word | undefined;
  for (const [position, start] of starts.entries()) {
    const [head, , key] = KEY.exec(lines[start] ?? '') ?? [];
    if (head === undefined || key === undefined) {
      fault ??= { text: "This frontmatter line is not 'key: value'.", line: start + 1 };
    } else if (fields.has(key.toLowerCase())) {
      fault ??= { text: `The frontmatter has '${key}' twice.`, line: start + 1 };
    } else {
      fields.set(key.toLowerCase(), fieldOf(lines.slice(start, starts[position + 1]), head, start + 1));
    }
  }
  return { fields, fault };
}

function fieldOf(lines: readonly string[], head: string, line: number): Field {
  const source = lines.join('\n');
  const located = {
    line,
    lastLine: line + lines.findLastIndex((text) => FILLED.test(text)),
    raw: source.slice(head.length).trim(),
  };
  const document = readYaml(
    source.replace(BARE_GLOB, (_all, lead: string, glob: string) => lead + JSON.stringify(glob)),
    line,
  );
  const value = document.entries(document.root)?.[0]?.value;
  const words = document.fault ? undefined : document.words(value);
  const fault = words ? undefined : (document.fault?.text ?? 'It is neither text nor a list of texts.');
  return { ...located, words: words ?? [], isList: yaml().isSeq(value), fault };
}

/** Splits `a, b` at the commas that are outside brackets, as in `Read, Agent(a, b)` and `*.{ts,js}, docs`. */
export function splitAtCommas({ text, line }: Word): Word[] {
  const parts = text.match(/(?:\([^()]*\)|\{[^{}]*\}|[^,])+/g) ?? [];
  return parts.map((part) => ({ text: part.trim(), line })).filter((part) => part.text !== '');
}

/** A field that holds a list, or one text with commas. */
export function listIn(field: Field): readonly Word[] {
  return field.isList ? field.words : field.words.flatMap(splitAtCommas);
}
