import { pathsUnder } from '../files/folder.js';
import { directoryOf } from '../files/paths.js';
import type { Tree } from '../files/tree.js';
import { ArgumentError } from '../support/errors.js';
import { markOf } from '../support/text.js';
import { linkTarget } from './index-page.js';
import { type DecisionRecord, digitsOf, readRecord, recordNameOf } from './record.js';

interface NewRecord {
  readonly title: string;
  readonly date: string;
  readonly scope: readonly string[];
  readonly supersedes: readonly DecisionRecord[];
}

const SLUG_LENGTH = 50;

function slugOf(title: string): string {
  const words = title
    .toLowerCase()
    .replace(/['’]/g, '')
    .match(/[\p{L}\p{M}\d]{1,50}/gu) ?? ['decision'];
  const slug = words.join('-');
  const short = slug.length > SLUG_LENGTH ? slug.slice(0, slug.lastIndexOf('-', SLUG_LENGTH)) : slug;
  // A file of this name would be taken for the folder's template.
  return /^(adr-)?template(-bare|-minimal)*$/.test(short) ? `${short}-decision` : short;
}

function nextId(tree: Tree, folder: string): string {
  const taken = pathsUnder(tree, folder).flatMap((path) =>
    /\.(md|mdx|markdown)$/i.test(path) ? (digitsOf(path) ?? []) : [],
  );
  const last = taken.reduce(
    (highest, digits) => (Number(digits) >= Number(highest) ? digits : highest),
    '0000',
  );
  return String(Number(last) + 1).padStart(last.startsWith('0') ? last.length : 4, '0');
}

function linkTo(record: DecisionRecord, from: string): string {
  return `[${recordNameOf(record)}](${linkTarget(directoryOf(from), record.path)})`;
}

/** A new record, as a proposal. */
export function draftRecord(
  tree: Tree,
  folder: string,
  { title, date, scope, supersedes }: NewRecord,
): DecisionRecord {
  const heading = title.replace(/[\s\p{Cc}]+/gu, ' ').trim();
  if (heading === '') throw new ArgumentError('A record needs a title.');
  const path = `${folder}/${nextId(tree, folder)}-${slugOf(heading)}.md`;
  const lineage = supersedes.map((old) => `Supersedes ${linkTo(old, path)}.\n\n`).join('');
  const text = `---
status: proposed
date: ${date}
scope: [${scope.map((glob) => JSON.stringify(glob)).join(', ')}]
---

# ${heading}

${lineage}## Context

<!-- The problem, and what limits the choice. List the files that the decision governs under scope, above. -->

## Decision

<!-- What was decided. A sentence with MUST, MUST NOT or SHOULD can carry a check, in a block below it:

\`\`\`yaml prewrite
imports: { forbidden: [some-package] }
\`\`\`
-->

## Options

<!-- What else was considered, and why it lost. -->

## Consequences

<!-- What becomes easier, and what harder. -->
`;
  return readRecord(path, text);
}

function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** A record's text as saved, with another status in the place and form of the old one. */
export function withStatus(saved: string, record: DecisionRecord, successor?: DecisionRecord): string {
  const { form, line, lastLine, state } = record.status;
  const ending = saved.includes('\r\n') ? '\r\n' : '\n';
  const mark = markOf(saved);
  const lines = saved.slice(mark.length).split(/(?<=\n|\r(?!\n))/);
  const field = `status: ${successor ? `superseded by ${recordNameOf(successor)}` : 'accepted'}${ending}`;

  if (state === '') {
    const own = lines.slice(0, record.frontmatterLines).findIndex((text) => /^status\s*:/i.test(text));
    if (record.frontmatterLines === 0) lines.unshift(`---${ending}${field}---${ending}${ending}`);
    else if (own === -1) lines.splice(record.frontmatterLines - 1, 0, field);
    else lines[own] = field;
  } else if (form === 'frontmatter') {
    lines.splice(line - 1, lastLine - line + 1, field);
  } else {
    const words = successor ? `superseded by ${linkTo(successor, record.path)}` : 'accepted';
    const parts = form === 'label' ? /^(.*?:[\s*_]*)(.*)/ : /^([\s>]*(?:[-*+] )?)(.*)/;
    lines[line - 1] = (lines[line - 1] ?? '').replace(parts, (_line, lead: string, old: string) => {
      const remark = /\S\s+\S/.test(old) ? ` (was: ${old.trim()})` : '';
      return `${lead}${form === 'section' ? capitalised(words) : words}${remark}`;
    });
  }
  return mark + lines.join('');
}
