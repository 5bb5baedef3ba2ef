/** Any of a list of words or phrases, which are separated by commas. */
function words(list: string): RegExp {
  return new RegExp(`\\b(?:${list.replace(/,\s+/g, '|')})\\b`, 'i');
}

/** Picks out a part of what was there. */
export const WHICH =
  words(`existing, rest, remaining, remainder, others?, previous(?:ly)?, originally, original, prior, old,
  earlier, current, same, everything, all else, unchanged, resto, reste, restliche\\w*, existente`);
/** Can only mean source text. */
export const SOURCE =
  words(`code, codigo, implementations?, impl, logic, body, lines, markup, jsx, boilerplate,
  (?:the|this) (?:file|function|method|class|component|module|document), the rest, (?:rest|remainder) of, everything else`);
/** Names a part of a file. Some of these are also things that a program handles. */
export const PART =
  words(`code, codigo, file, implementations?, impl, logic, body, methods?, functions?, class(?:es)?,
  components?, handlers?, routes?, endpoints?, imports?, exports?, tests?, cases, specs, contents?, sections?, document,
  lines, styles?, css, jsx, html, markup, template, config(?:uration)?, settings, options, props, properties, fields,
  members, types, interfaces?, definitions?, declarations?, helpers?, hooks, steps, jobs, services, rules, entries, parts?,
  blocks?, statements, models?, tables, columns, scripts?, dependencies, module, stuff, setup, validation, processing,
  handling, checks, functionality, flow, calls, everything, rest, remainder`);
/** Can only mean something at run time. */
export const RUN_TIME = words(
  'results?, states?, values?, behaviou?rs?, inputs?, outputs?, data, order, keys?, rows, users?',
);
/** Says that it is as it was. */
export const KEPT =
  words(`unchanged, unmodified, untouched, unaltered, unaffected, intact, as[- ]is, identical, verbatim, ditto,
  (?:stays?|remains?|is|are|kept|exactly) the same, same as (?:before|above|previous\\w*|earlier|(?:in )?(?:the )?original),
  (?:as|like|from) (?:before|previously|earlier), as above, as (?:it|they) (?:was|were|is|are), (?:as in|like) the (?:original|previous \\w+),
  (?:was|were) (?:here|there) (?:before|earlier), (?:leave|left) (?:\\w+ ){0,3}alone, (?:no|without) (?:\\w+ )?(?:changes?|modifications?|edits?),
  not (?:been )?(?:changed|modified|touched), (?:did|does|do|has|have)(?:n.?t| not) (?:need to )?changed?, nothing (?:\\w+ ){0,4}change[sd],
  (?:omitted|elided)(?=:), sin cambios, inchanges?, unverandert, bleibt gleich`);
/** Says that it is there, or should be thought of as there. */
export const PRESENT =
  words(`here, keep\\w*, kept, retain\\w*, preserve[ds]?, remains?, stays?, continues?, continued, follows?,
  still (?:applies|apply|there), omit\\w*, elided, truncated, snip\\w*, skipped, hidden, collapsed, abbreviated, abridged,
  not (?:shown|included|repeat\\w+), left out, etc, and so on, same`);
export const FOR_BREVITY =
  /\b(for (the sake of )?(brevity|conciseness|length)|to save (space|tokens)|(omitted|elided|truncated|not shown) (for|due to) (clarity|readability|space|length))\b/i;
/** Chinese, Japanese, Korean and Russian, in which `\b` finds no word. */
export const KEPT_ELSEWHERE =
  /保持不[变變]|(其[余他餘]|[现原]有).{0,6}代[码碼]|省略|既存のコード|変更なし|기존 코드|생략|без изменений|остальной код/i;
export const REMOVAL = words('removed, deleted, dropped, moved, no longer, deprecated, instead, handled');
/** Gives a reason or a condition, as a comment on real code does. */
export const EXPLANATION =
  words(`now, because, since, so(?! on), if, when, unless, until, while, but, then, otherwise, only, must,
  never, TODO, FIXME`);

const FILLER =
  words(`the, of, a, an, all, and, or, your, my, this, these, that, its?, is, are, be, to, in, for, from, go(?:es)?,
  will, should, would, below, above, else, more, still, exactly, just, left, leave, as, insert, paste, add, needed, version,
  see, full, note, with, place, der, \\d+`);
const VOCABULARY = new RegExp(
  [KEPT, WHICH, PART, PRESENT, FILLER].map(({ source }) => source).join('|'),
  'gi',
);

/** How many words say something other than "the rest is as it was". */
export function otherWordsIn(text: string): number {
  return text.replace(VOCABULARY, ' ').match(/\p{L}{2,}/gu)?.length ?? 0;
}
