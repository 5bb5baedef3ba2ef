import {
  EXPLANATION,
  FOR_BREVITY,
  KEPT,
  KEPT_ELSEWHERE,
  otherWordsIn,
  PART,
  PRESENT,
  REMOVAL,
  RUN_TIME,
  SOURCE,
  WHICH,
} from './vocabulary.js';

/**
 * How surely a comment says that it stands for text that is left out. A `sure` one has no other reading. A `likely` one
 * might describe the code beside it. A `possible` one has only a hint of it.
 */
export const CERTAINTIES = ['sure', 'likely', 'possible'] as const;

export type Certainty = (typeof CERTAINTIES)[number];

export const PROSE = /\.(mdx?|markdown|txt|rst|adoc)$/i;

const ELLIPSIS = /\.{3}|[…⋮⋯]|\. \. \./;
const OPENS_WITH_ELLIPSIS = /^\W{0,2}(\.{3}|…|\. \. \.)/;
const ENDS_WITH_ELLIPSIS = /(\.{3}|…)\W{0,2}$/;
const COMMENTED_OUT_CODE = /[{}]|;$|\w ?= ?\S|^\.{3}[\w.]+(\(.*\))?,?$|^\.{3}[([]\S*$|:\/\//;
const MOST_WORDS = 24;
/** In real history, a comment with more to say than this described the code beside it. */
const MOST_OTHER_WORDS = 5;

/** Whether a comment speaks of source text, and not of what a program does. */
export function speaksOfSource(text: string): boolean {
  return ELLIPSIS.test(text) || SOURCE.test(text) || (WHICH.test(text) && PART.test(text));
}

function certaintyWithEllipsis(text: string): Certainty | undefined {
  const opens = OPENS_WITH_ELLIPSIS.test(text);
  if (!/\p{L}/u.test(text)) return 'likely';
  if (KEPT.test(text) || (WHICH.test(text) && (opens || PART.test(text)) && otherWordsIn(text) <= 3))
    return 'sure';
  if (opens && (ENDS_WITH_ELLIPSIS.test(text) || PRESENT.test(text) || PART.test(text))) return 'likely';
  return opens && !/^\W*(and|or)\b/i.test(text) ? 'likely' : undefined;
}

/** A comment that says something is there, or as it was. */
function certaintyOfClaim(text: string, others: number): Certainty | undefined {
  const isKept = KEPT.test(text);
  if (others === 0) return WHICH.test(text) && PART.test(text) ? 'sure' : 'likely';
  // "Keep this function pure" is advice.
  if (!isKept && /^\W*keep\b/i.test(text) && !WHICH.test(text)) return undefined;
  if (speaksOfSource(text)) return isKept || others <= 3 ? 'likely' : undefined;
  if (RUN_TIME.test(text)) return isKept ? 'possible' : undefined;
  if (isKept) return others <= (PART.test(text) ? 4 : 3) ? 'likely' : 'possible';
  return others === 1 && (WHICH.test(text) || PART.test(text)) ? 'likely' : undefined;
}

function certaintyOfWords(text: string): Certainty | undefined {
  const others = otherWordsIn(text);
  if (others > MOST_OTHER_WORDS) return undefined;
  if (KEPT.test(text) || PRESENT.test(text)) return certaintyOfClaim(text, others);
  const lastWord = /\w+(?=\W*$)/.exec(text)?.[0] ?? '';
  const isNounPhrase = PART.test(lastWord) && others <= (SOURCE.test(lastWord) ? 3 : 1);
  return WHICH.test(text) && isNounPhrase ? 'likely' : undefined;
}

/** It goes by the kinds of words and not by phrases, so that a new wording is still understood. */
function certaintyOfAside(comment: string): Certainty | undefined {
  const unaccented = comment.replace(/[À-ÿ]/g, (letter) => letter.normalize('NFD').charAt(0));
  const text = unaccented.replace(/`[^`]*`/g, 'name').trim();
  if (COMMENTED_OUT_CODE.test(text) || text.split(/\s+/).length > MOST_WORDS) return undefined;
  if (FOR_BREVITY.test(text)) return 'sure';
  if (KEPT_ELSEWHERE.test(text)) return ELLIPSIS.test(text) ? 'sure' : 'likely';
  if (REMOVAL.test(text)) return undefined;
  if (EXPLANATION.test(text))
    return SOURCE.test(text) && KEPT.test(text) && otherWordsIn(text) <= MOST_OTHER_WORDS
      ? 'likely'
      : undefined;
  return (ELLIPSIS.test(text) ? certaintyWithEllipsis(text) : undefined) ?? certaintyOfWords(text);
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
