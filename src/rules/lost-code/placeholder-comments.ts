/**
 * How surely a comment says that it stands for text that is left out. A `sure` one has no other reading. A `likely` one
 * might describe the code beside it. A `possible` one has only a hint of it.
 */
export const CERTAINTIES = ['sure', 'likely', 'possible'] as const;

export type Certainty = (typeof CERTAINTIES)[number];

export const PROSE = /\.(mdx?|markdown|txt|rst|adoc)$/i;

const words = (list: string): RegExp =>
  new RegExp(
    `\\b(?:${list
      .trim()
      .split(/\s*,\s*/)
      .join('|')})\\b`,
    'i',
  );

/** Picks out a part of what was there. */
const WHICH =
  words(`existing, rest, remaining, remainder, others?, previous, original, prior, old, earlier, current,
  same, everything, all else, unchanged, resto, reste, restlichen?, existente`);
/** Names a part of a file, and not something that a program handles. */
const PART =
  words(`code, codigo, file, implementations?, impl, logic, body, methods?, functions?, class(?:es)?,
  components?, handlers?, routes?, endpoints?, imports?, exports?, tests?, cases, specs, contents?, sections?, document,
  lines, styles?, css, jsx, html, markup, template, config(?:uration)?, settings, options, props, properties, fields,
  members, types, interfaces?, definitions?, declarations?, helpers?, hooks, steps, jobs, services, rules, entries,
  models?, tables, columns, scripts?, dependencies, module, stuff, setup, validation, everything, rest, remainder`);
/** Says that it is as it was. */
const KEPT =
  words(`unchanged, unmodified, untouched, unaltered, unaffected, intact, as[- ]is, identical, verbatim,
  (?:stays?|remains?|is|are|kept|exactly) the same, same as (?:before|above|previous\\w*|earlier|original|in the original),
  (?:as|like) (?:before|previously|earlier), as (?:it|they) (?:was|were|is|are), as in the (?:original|previous \\w+),
  no (?:\\w+ )?(?:changes?|modifications?|edits?), not (?:been )?(?:changed|modified|touched),
  (?:did|does|do|has|have)n.?t changed?, nothing (?:\\w+ )?change[sd], sin cambios, inchanges?, unverandert`);
/** Says that it is there, or should be thought of as there. */
const PRESENT =
  words(`here, keep\\w*, kept, retain\\w*, preserve[ds]?, remains?, stays?, continues?, continued, follows?,
  omitted, elided, truncated, snip\\w*, skipped, hidden, collapsed, abbreviated, not shown, left (?:out|alone), etc, and so on, same`);
const THE_OLD_CODE = words(
  '(?:rest|remainder) of, (?:existing|original|previous|remaining) (?:code|implementation)',
);
const FOR_BREVITY =
  /\b(for (the sake of )?(brevity|conciseness|length)|to save (space|tokens)|(omitted|elided|truncated|not shown) (for|due to) (clarity|readability|space|length))\b/i;
/** Chinese, Japanese, Korean and Russian, in which `\b` finds no word. */
const KEPT_ELSEWHERE =
  /保持不[变變]|(其[余他餘]|[现原]有).{0,6}代[码碼]|省略|既存のコード|変更なし|기존 코드|생략|без изменений|остальной код/i;
const FILLER =
  words(`the, of, a, an, all, and, or, your, my, this, these, that, its?, is, are, be, to, in, for, from, go(?:es)?,
  will, should, would, below, above, else, more, still, exactly, just, left, leave, as, insert, paste, add, needed, version, \\d+`);
/** Tells of a removal, or gives a reason, as a comment on real code does. */
const EXPLANATION =
  words(`removed, deleted, dropped, moved, no longer, deprecated, instead, handled, now, because, since,
  so(?! on), if, when, unless, until, while, but, then, otherwise, only, must, never, TODO, FIXME`);

const ELLIPSIS = /\.{3}|…|\. \. \./;
const OPENS_WITH_ELLIPSIS = /^\W{0,2}(\.{3}|…|\. \. \.)/;
const ENDS_WITH_ELLIPSIS = /(\.{3}|…)\W{0,2}$/;
const COMMENTED_OUT_CODE = /[;={}`]|^\.{3}[\w.]+(\(.*\))?,?$|^\.{3}[([]|:\/\//;

const VOCABULARY = new RegExp(
  [KEPT, WHICH, PART, PRESENT, FILLER].map(({ source }) => source).join('|'),
  'gi',
);
const MOST_WORDS = 16;

/** The words that say something other than "the rest is as it was". */
function otherWordsIn(text: string): number {
  return text.replace(VOCABULARY, ' ').match(/\p{L}{2,}/gu)?.length ?? 0;
}

function certaintyWithEllipsis(text: string): Certainty | undefined {
  const opens = OPENS_WITH_ELLIPSIS.test(text);
  if (!/\p{L}/u.test(text)) return 'likely';
  if (WHICH.test(text) && (opens || PART.test(text)) && otherWordsIn(text) <= 3) return 'sure';
  if (opens && (ENDS_WITH_ELLIPSIS.test(text) || PRESENT.test(text) || PART.test(text))) return 'likely';
  return opens && !/^\W*(and|or)\b/i.test(text) ? 'likely' : undefined;
}

function certaintyOfWords(text: string): Certainty | undefined {
  const [which, part, kept, present] = [WHICH, PART, KEPT, PRESENT].map((kind) => kind.test(text));
  const others = otherWordsIn(text);
  const namesOldPart = which && part;
  if (others === 0 && namesOldPart && (kept || present)) return 'sure';
  if (kept) return others <= (part ? 4 : 2) || THE_OLD_CODE.test(text) ? 'likely' : 'possible';
  if (present) return others <= (namesOldPart ? 3 : Number(which || part)) ? 'likely' : undefined;
  const isNounPhrase = others <= 1 && PART.test(/\w+\W*$/.exec(text)?.[0] ?? '');
  return which && isNounPhrase ? 'likely' : undefined;
}

/** It goes by the kinds of words and not by phrases, so that a new wording is still understood. */
function certaintyOfAside(comment: string): Certainty | undefined {
  const text = comment
    .normalize('NFD')
    .replace(/[\u0300-\u0305\u0307-\u036f]/g, '')
    .normalize('NFC')
    .trim();
  if (COMMENTED_OUT_CODE.test(text) || text.split(/\s+/).length > MOST_WORDS) return undefined;
  if (FOR_BREVITY.test(text)) return 'sure';
  if (KEPT_ELSEWHERE.test(text)) return ELLIPSIS.test(text) ? 'sure' : 'likely';
  if (EXPLANATION.test(text)) return THE_OLD_CODE.test(text) && KEPT.test(text) ? 'likely' : undefined;
  if (ELLIPSIS.test(text))
    return KEPT.test(text) ? 'sure' : (certaintyWithEllipsis(text) ?? certaintyOfWords(text));
  return certaintyOfWords(text);
}

const WHOLE_LINE =
  /^(?:\{?\/\*+|\/\/+|<!--|<%#|\{\{!-*|\{#|#+|--|;+|%+|\*+|REM\b|"""|'''|"(?:\/\/|_+comment|\$comment)"\s*:\s*"?)(.*?)(?:\*+\/\}?|-->|%>|-*\}\}|#\}|"""|'''|\*+|",?)?$/;
/** A comment where a body or a list would be. */
const AFTER_CODE =
  /^[^'"`]*?(?:(?:[{[(,>]|\bpass|\.{3})\s*(?:\/\*+(.*?)\*\/|<!--(.*?)-->)|(?:[{[(:]|\bpass|\.{3})\s*(?:\/\/|# )(.*)$|\s(?:\/\/|#)\s*((?:\.{3}|…).*)$)/;
const BRACKETED = /^[-*_>"\s]*[[(<](.*)[\])>][*_",]*$/;
const LONGEST_LINE = 200;

/** What a trimmed line says as an aside, in any language's comment syntax or in brackets. In prose, a line may be one. */
function asideIn(line: string, isProse: boolean): string | undefined {
  if (line.length > LONGEST_LINE) return undefined;
  if (isProse && /^#+ /.test(line) && !ELLIPSIS.test(line) && !KEPT.test(line)) return undefined;
  if (/^(- |")?(\.{3}|…)(\s|"|$)/.test(line)) return line.replace(/^- |"/g, '');
  const bracketed = BRACKETED.exec(line)?.[1];
  if (bracketed !== undefined && /^[^'"<>=,()[\]]* [^'"<>=()[\]]*$|^\.{3}$/.test(bracketed)) return bracketed;
  const isListItem = isProse && line.startsWith('* ');
  const comment = isListItem ? undefined : (WHOLE_LINE.exec(line) ?? AFTER_CODE.exec(line));
  if (comment) return comment.slice(1).find((part) => part !== undefined);
  return isProse && WHICH.test(line) && PART.test(line) && (KEPT.test(line) || FOR_BREVITY.test(line))
    ? line
    : undefined;
}

/** How surely a trimmed line of a file is a placeholder; undefined if it is none. */
export function certaintyOf(line: string, path: string): Certainty | undefined {
  const aside = asideIn(line, PROSE.test(path));
  return aside === undefined ? undefined : certaintyOfAside(aside);
}
