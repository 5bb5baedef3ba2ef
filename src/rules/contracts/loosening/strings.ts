import type * as Refa from 'refa';
import { automatonOf, intersection, refa, UNICODE } from '../schema/automata.js';
import { type Goal, isFound, type Solution, type Search } from './goal.js';

const LONGEST = 100_000;

export function makeString(goal: Goal, search: Search): Solution {
  const { least, most } = goal.sizes();
  if (least > most) return 'none';
  const excluded = goal.excluded().filter((value) => typeof value === 'string');
  const length = goal.fromAbove ? most : Math.min(most, Math.max(least, 1));
  const plain = length > LONGEST ? [] : ['a', `a${excluded.length}`].map((word) => word.padEnd(length, 'a'));
  // An automaton takes no time over a text that would keep a backtracking pattern busy for ever.
  const isSafe = length <= 20 || goal.wanted('pattern').length + goal.unwanted('pattern').length === 0;
  const guess = isSafe ? goal.firstOf(most === 0 ? [''] : plain, 'unknown') : 'unknown';
  if (isFound(guess)) return guess;

  const word = wordOf(goal, excluded, search);
  if (word === 'none') return word;
  const samples = goal.samples().filter((sample) => typeof sample === 'string');
  const padded =
    length > LONGEST
      ? []
      : samples.flatMap((sample) => [sample.padStart(length, 'a'), sample.padEnd(length, 'a')]);
  return goal.firstOf([...(isFound(word) ? [word.value] : []), ...samples, ...padded], 'unknown');
}

/** Searches a language that holds every string that meets the goal, and may hold more. */
function wordOf(goal: Goal, excluded: readonly string[], search: Search): Solution {
  const { DFA, TooManyNodesError, Words } = refa();
  try {
    const wanted = goal.wanted('pattern').map(({ source }) => automatonOf(source, true));
    const unwanted = [
      ...goal.unwanted('pattern').map(({ source }) => automatonOf(source, false)),
      DFA.fromWords(excluded.map(Words.fromStringToUnicode), UNICODE),
    ];
    for (const automaton of unwanted) automaton.complement();
    const language = intersection([...wanted, ...unwanted]);
    language.removeUnreachable();
    const { least, most } = goal.sizes();
    const nearest = goal.fromAbove && most <= LONGEST ? wordIn(language, most, most, search) : 'none';
    return isFound(nearest) ? nearest : wordIn(language, least, most, search);
  } catch (error) {
    if (error instanceof TooManyNodesError) return 'unknown';
    throw error;
  }
}

interface Trail {
  readonly before?: Trail;
  readonly characters?: Refa.CharSet;
}

/** The shortest word of a length in the range. */
function wordIn(language: Refa.DFA, least: number, most: number, search: Search): Solution {
  if (language.isEmpty) return 'none';
  const { getOut } = language.transitionIterator();
  // A longer word would pass some state twice after the first `least` characters, and could be cut.
  const longest = Math.min(most, least + language.countNodes());
  let layer = new Map<Refa.DFA.ReadonlyNode, Trail>([[language.initial, {}]]);
  for (let length = 0; length <= longest && layer.size > 0; length++) {
    if (length > LONGEST) return 'unknown';
    search.spend(layer.size);
    const next = new Map<Refa.DFA.ReadonlyNode, Trail>();
    for (const [state, trail] of layer) {
      if (length >= least && language.finals.has(state as Refa.DFA.Node)) return { value: spell(trail) };
      for (const [target, characters] of getOut(state)) {
        if (!next.has(target)) next.set(target, { before: trail, characters });
      }
    }
    layer = next;
  }
  return 'none';
}

function spell(last: Trail): string {
  const characters: number[] = [];
  for (let trail: Trail | undefined = last; trail?.characters; trail = trail.before) {
    characters.push(
      trail.characters.has(97) ? 97 : (refa().Words.pickMostReadableCharacter(trail.characters) ?? 97),
    );
  }
  return refa().Words.fromUnicodeToString(characters.reverse());
}
