import type * as Refa from 'refa';
import { lazyLibrary } from '../../../support/lazy.js';
import { once } from '../../../support/memo.js';

export const refa = lazyLibrary<typeof Refa>('refa');
export const UNICODE = { maxCharacter: 0x10ffff };

/** Past this, refa throws a `TooManyNodesError`. */
const MOST_STATES = 5000;

type Sequence = Refa.NoParent<Refa.Concatenation>;

/**
 * The strings that hold a match. What an automaton cannot express, such as a word boundary or a back reference, makes
 * it take more than the pattern does if it is `generous`, and otherwise less, so that a proof stays one.
 */
export function automatonOf(source: string, generous: boolean): Refa.DFA {
  const alternatives = expressionOf(source);
  if (alternatives) return holdingMatch(alternatives, generous, false);
  return generous ? refa().DFA.all(UNICODE) : refa().DFA.empty(UNICODE);
}

/** Matches in one pass over the text. It gives undefined where the pattern has a part that no automaton can express. */
export function linearMatcher(source: string): (text: string) => boolean | undefined {
  try {
    const [strict, generous] = [automatonOf(source, false), automatonOf(source, true)];
    return (text) => {
      const word = refa().Words.fromStringToUnicode(text);
      return strict.test(word) || (generous.test(word) ? undefined : false);
    };
  } catch {
    // It has too many states.
    return () => undefined;
  }
}

export function intersection(automata: readonly Refa.DFA[]): Refa.DFA {
  const { DFA } = refa();
  return automata.reduce((left, right) =>
    DFA.fromIntersection(left, right, new DFA.LimitedNodeFactory(MOST_STATES)),
  );
}

/** A lookahead right after `^` is a second pattern that the whole string must match, or must not. */
function holdingMatch(alternatives: readonly Sequence[], generous: boolean, atStart: boolean): Refa.DFA {
  const { DFA, NFA } = refa();
  const [start, look, ...rest] = alternatives.length === 1 ? (alternatives[0]?.elements ?? []) : [];
  if (
    start &&
    isEdge(start, 'behind') &&
    look?.type === 'Assertion' &&
    look.kind === 'ahead' &&
    !isEdge(look, 'ahead')
  ) {
    const condition = holdingMatch(look.alternatives, generous !== look.negate, true);
    if (look.negate) condition.complement();
    return intersection([
      condition,
      holdingMatch([{ type: 'Concatenation', elements: [start, ...rest] }], generous, true),
    ]);
  }
  const expression = alternatives.flatMap((sequence) => unanchored(sequence, atStart));
  const options = { assertions: generous ? 'ignore' : 'disable', unknowns: 'throw' } as const;
  const automaton = NFA.fromRegex(expression, UNICODE, options, new NFA.LimitedNodeFactory(MOST_STATES));
  return DFA.fromFA(automaton, new DFA.LimitedNodeFactory(MOST_STATES));
}

function parse(source: string): Sequence[] {
  const parser = refa().JS.Parser.fromLiteral({ source, flags: 'u' });
  return parser.parse({ assertions: 'parse', backreferences: 'throw', simplify: false }).expression
    .alternatives;
}

const anything = once(() => parse('[^]*')[0]?.elements ?? []);

function expressionOf(source: string): Sequence[] | undefined {
  // Without Unicode mode a pattern reads code units, which agree with characters only if it takes just ASCII.
  const unicode =
    compilePattern(source).flags === 'u' ? source : source.replace(/\\([-_:@#%&=!<>,;'"`~ ])|\\[^]/g, asHex);
  if (unicode !== source && /\[\^|\\[DSWpPu]|(?<!\\)\.|\P{ASCII}/u.test(source)) return undefined;
  try {
    return parse(unicode);
  } catch {
    return undefined;
  }
}

function asHex(escape: string, character: string | undefined): string {
  return character === undefined ? escape : `\\x${character.charCodeAt(0).toString(16)}`;
}

function unanchored({ elements }: Sequence, atStart: boolean): Sequence[] {
  const [first] = elements;
  if (elements.length === 1 && first?.type === 'Alternation') {
    return first.alternatives.flatMap((alternative) => unanchored(alternative, atStart));
  }
  const [start, end] = [isEdge(first, 'behind'), isEdge(elements.at(-1), 'ahead')];
  const inner = elements.slice(start ? 1 : 0, end ? -1 : undefined);
  return [
    {
      type: 'Concatenation',
      elements: [...(start || atStart ? [] : anything()), ...inner, ...(end ? [] : anything())],
    },
  ];
}

/** `^` and `$` are parsed as "no character is behind" and "no character is ahead". */
function isEdge(element: Sequence['elements'][number] | undefined, kind: 'behind' | 'ahead'): boolean {
  if (element?.type !== 'Assertion' || element.kind !== kind || !element.negate) return false;
  const [only, ...others] = element.alternatives.flatMap(({ elements }) => elements);
  return others.length === 0 && only?.type === 'CharacterClass' && only.characters.isAll;
}

/** Many schemas hold an escape such as `\-` that Unicode mode refuses. Throws if neither mode takes the source. */
export function compilePattern(source: string): RegExp {
  try {
    return new RegExp(source, 'u');
  } catch {
    return new RegExp(source);
  }
}
