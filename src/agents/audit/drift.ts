import type { Field } from '../../data/frontmatter.js';
import type { Word } from '../../data/located-yaml.js';
import { bareHeading, type Block } from '../../data/markdown.js';
import type { MessageFinding } from '../../verdict/finding.js';
import type { Message } from '../../verdict/message.js';
import { type Definition, namesIn } from '../definitions.js';
import { AUDIT_MESSAGES } from './messages.js';

export type DriftName =
  | 'registry-malformed'
  | 'definition-malformed'
  | 'unregistered-agent'
  | 'blocked-tool'
  | 'tool-not-granted'
  | 'call-not-allowed'
  | 'unbounded-scope'
  | 'unmapped-scope'
  | 'missing-evidence'
  | 'undeclared-grant'
  | 'ungoverned-task';

/** A place where the agents' files and the registry disagree. */
export interface Drift extends MessageFinding {
  readonly name: DriftName;
}

export interface Location {
  readonly path: string;
  readonly line: number;
}

export function drift(name: DriftName, { path, line }: Location, message: Message): Drift {
  return { name, path, line, message };
}

/** The names under a key, each with its place; none if the key is absent or malformed. */
export function declared({ path, fields }: Definition, key: string): (Word & Location)[] {
  const field = fields.get(key);
  return (field ? (namesIn(field) ?? []) : []).map((word) => ({ ...word, path }));
}

/** What is wrong with a definition's frontmatter, and with those of its keys that must hold names. */
export function* malformations(
  { path, fields, fault }: Definition,
  lists: readonly string[],
): Generator<Drift> {
  if (fault)
    yield drift(
      'definition-malformed',
      { path, line: fault.line },
      AUDIT_MESSAGES.malformedFrontmatter({ fault: fault.text }),
    );
  for (const key of lists) {
    const field: Field | undefined = fields.get(key.toLowerCase());
    if (field && !namesIn(field)) {
      yield drift(
        'definition-malformed',
        { path, line: field.line },
        AUDIT_MESSAGES.unreadableField({ key, fault: field.fault }),
      );
    }
  }
}

export function missingSections(blocks: readonly Block[], required: readonly string[]): string[] {
  const headings = blocks.filter((block) => block.level > 0).map((block) => bareHeading(block).toLowerCase());
  return required.filter((title) => !headings.some((heading) => heading.startsWith(title.toLowerCase())));
}
