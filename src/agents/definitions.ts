import { posix } from 'node:path';
import { type Field, type Frontmatter, listIn, readFrontmatter, splitAtCommas } from '../data/frontmatter.js';
import type { Word } from '../data/located-yaml.js';
import { pathsUnder } from '../files/folder.js';
import { directoryOf } from '../files/paths.js';
import type { Tree } from '../files/tree.js';
import { perObject } from '../support/memo.js';
import { plainText } from '../support/text.js';
import { namesOf, parseToolEntry } from './host-tools.js';

export const DEFINITIONS_FOLDER = '.agent-ops/agents';
export const CLAUDE_FOLDER = '.claude/agents';

/** The Markdown file that describes an agent. */
export interface Definition extends Frontmatter {
  readonly path: string;
  /** The name that it gives itself or, failing that, the file's. */
  readonly name: Word;
}

export function isPage(path: string): boolean {
  return path.endsWith('.md') && posix.basename(path).toLowerCase() !== 'readme.md';
}

function definitionAt(tree: Tree, path: string, nameKey: string): Definition {
  const frontmatter = readFrontmatter(plainText(tree.read(path) ?? ''));
  const name = frontmatter.fields.get(nameKey)?.words[0] ?? { text: posix.basename(path, '.md'), line: 1 };
  return { ...frontmatter, path, name };
}

export const definitionsIn: (tree: Tree) => readonly Definition[] = perObject((tree: Tree) =>
  pathsUnder(tree, DEFINITIONS_FOLDER)
    .filter((path) => isPage(path) && directoryOf(path) === DEFINITIONS_FOLDER)
    .map((path) => definitionAt(tree, path, 'agent_id')),
);

/** Claude Code also looks in subfolders, and passes over a page with no frontmatter. */
export function claudeAgentsIn(tree: Tree): Definition[] {
  return pathsUnder(tree, CLAUDE_FOLDER)
    .filter(isPage)
    .map((path) => definitionAt(tree, path, 'name'))
    .filter(({ fields, fault }) => fields.size > 0 || fault);
}

/** The names in a field; undefined if it is malformed. `[*]` is not YAML, and the format's own reader takes it. */
export function namesIn(field: Field): readonly Word[] | undefined {
  if (!field.fault) return listIn(field);
  const text = /^\[(.*)\]$/.exec(field.raw)?.[1];
  if (text === undefined) return undefined;
  return splitAtCommas({ text, line: field.line }).map((word) => ({
    ...word,
    text: word.text.replace(/^["']|["']$/g, ''),
  }));
}

export interface Location {
  readonly path: string;
  readonly line: number;
}

/** A name in a definition, and where it is written. */
export type Declared = Word & Location;

/** The names under a key, each with its place; none if the key is absent or malformed. */
export function declared({ path, fields }: Definition, key: string): Declared[] {
  const field = fields.get(key);
  return (field ? (namesIn(field) ?? []) : []).map((word) => ({ ...word, path }));
}

/** A Claude Code subagent's `tools`, less its `disallowedTools`. */
export function claudeTools(definition: Definition): Declared[] {
  const withheld = new Set(declared(definition, 'disallowedtools').map(({ text }) => text));
  return declared(definition, 'tools').filter(({ text }) => !withheld.has(text));
}

/** The agents that it names in `Agent(a, b)`. */
export function claudeCallees(definition: Definition): Declared[] {
  return claudeTools(definition).flatMap((entry) => {
    const { tool, argument = '' } = parseToolEntry(entry.text);
    const callees = namesOf(tool).includes('Agent') ? splitAtCommas({ ...entry, text: argument }) : [];
    return callees.map((callee) => ({ ...entry, ...callee }));
  });
}

/** Claude Code gives every tool to a subagent that lists none. `tools: []` gives none. */
export function inheritsEveryTool(definition: Definition): boolean {
  const field = definition.fields.get('tools');
  if (!field || (!field.fault && !field.isList && field.words.length === 0)) return !definition.fault;
  return claudeTools(definition).some(({ text }) => text === '*');
}
