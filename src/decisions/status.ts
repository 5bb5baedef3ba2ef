import type { Field } from '../data/frontmatter.js';
import { type Block, sectionOf } from '../data/markdown.js';

export interface Status {
  /** In lower case, such as `accepted`, `proposed` or `superseded`; empty if the record gives none. */
  readonly state: string;
  /** The lines that say so. */
  readonly line: number;
  readonly lastLine: number;
  /** Where it is written: in the frontmatter, under a Status heading, or after `Status:` in the text. */
  readonly form: 'frontmatter' | 'section' | 'label';
  /** The number of the record that supersedes this one. */
  readonly successor?: number;
}

const LABEL = /^[\s*_]*status[*_]*\s*:(.*)$/i;
const SUPERSEDED = /^(?:accepted\W.{0,40}?)?super[sc]ee?ded\b/i;

type Claim = Omit<Status, 'state' | 'successor'> & { readonly text: string };

function linesOf(blocks: readonly Block[], form: Claim['form']): Claim[] {
  return blocks
    .filter((block) => block.kind === 'prose')
    .flatMap(({ text, line }) =>
      text
        .split('\n')
        .map((part, index) => ({ text: part, line: line + index, lastLine: line + index, form })),
    );
}

function claimOf({ words, line, lastLine }: Field): Claim {
  return { text: words[0]?.text ?? '', line, lastLine, form: 'frontmatter' };
}

/** MADR 2 and many hand-made records say `Status: accepted` above their first section. */
function labelsIn(blocks: readonly Block[]): Claim[] {
  const end = blocks.findIndex((block, index) => index > 0 && block.kind === 'heading');
  return linesOf(blocks.slice(0, end === -1 ? undefined : end + 1).map(asProse), 'label').flatMap((claim) => {
    const text = LABEL.exec(claim.text)?.[1];
    return text?.trim() ? [{ ...claim, text }] : [];
  });
}

function asProse(block: Block): Block {
  return block.kind === 'heading' ? { ...block, kind: 'prose' } : block;
}

function bare(text: string): string {
  return text.replace(/~~.*?~~/g, '').replace(/^[^\p{L}]+|[*_`]/gu, '');
}

/** The first status that a record gives, unless another line says that it was superseded. */
export function statusOf(field: Field | undefined, blocks: readonly Block[]): Status {
  const claims: Claim[] = [
    ...(field ? [claimOf(field)] : []),
    ...labelsIn(blocks),
    ...linesOf(sectionOf(blocks, /^status$/i)?.blocks ?? [], 'section'),
  ]
    .map((claim) => ({ ...claim, text: bare(claim.text) }))
    .filter(({ text }) => text !== '');

  const superseded = claims.find(({ text }) => SUPERSEDED.test(text));
  const { text, ...place } = superseded ??
    claims[0] ?? { text: '', line: 1, lastLine: 1, form: 'frontmatter' };
  if (superseded) return { ...place, state: 'superseded', successor: numberIn(text.replace(SUPERSEDED, '')) };
  // A template's `accepted | rejected` is a choice that nobody has made yet.
  const state = /^accepted\b(?!\s*[|/])/i.test(text) ? 'accepted' : text.toLowerCase().trim();
  return { ...place, state };
}

function numberIn(reference: string): number | undefined {
  const digits =
    /\]\((?:[^()]*\/)?\D{0,4}(\d+)/.exec(reference)?.[1] ?? /\bby\b\D*(\d+)/i.exec(reference)?.[1];
  return digits === undefined ? undefined : Number(digits);
}
