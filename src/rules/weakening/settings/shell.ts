import type * as ShellQuote from 'shell-quote';
import { lazyLibrary } from '../../../support/lazy.js';

const shellQuote = lazyLibrary<typeof ShellQuote>('shell-quote');

/** What becomes of a command's failure: it fails the script, it may, or it cannot. */
export type Failure = 'counts' | 'doubtful' | 'ignored';

export interface Command {
  readonly words: readonly string[];
  readonly failure: Failure;
}

interface Link {
  readonly words: string[];
  /** The operator that follows; a newline after the last of a line. */
  next: string;
  /** How many parentheses are open around that operator. */
  readonly depth?: number;
}

const SEPARATOR = /^(&&|\|\||;|\||&)$/;
const SUCCEEDS = /^(true|:|exit 0|exit|echo\b.*|printf\b.*)$/;

function entriesOf(line: string): ShellQuote.ParseEntry[] {
  try {
    return shellQuote().parse(line.replace(/\$\{\{.*?\}\}/g, '$EXPRESSION'), (name) => `$${name}`);
  } catch {
    return [line];
  }
}

function linksOf(line: string): Link[] {
  const links: Link[] = [];
  let link: Link = { words: [], next: '\n' };
  let isRedirected = false;
  let depth = 0;
  for (const entry of entriesOf(line)) {
    const operator = typeof entry === 'object' && 'op' in entry ? entry.op : '';
    depth += Number(operator === '(') - Number(operator === ')');
    if (SEPARATOR.test(operator)) {
      links.push({ ...link, next: operator, depth });
      link = { words: [], next: '\n' };
    } else if (typeof entry === 'string' && !isRedirected) link.words.push(entry);
    else if (typeof entry === 'object' && 'pattern' in entry) link.words.push(entry.pattern);
    isRedirected = /[<>]/.test(operator);
    if (isRedirected && /^\d$/.test(link.words.at(-1) ?? '')) link.words.pop();
  }
  return [...links, link].filter(({ words }) => words.length > 0);
}

/** The last of the commands that a failure skips. A group among them is one command, whatever joins its parts. */
function endOfChain(links: readonly Link[], index: number): number {
  const level = links[index]?.depth ?? 0;
  let last = index;
  while (links[last]?.next === '&&' || (links[last]?.depth ?? 0) > level) last++;
  return last;
}

function failureOf(links: readonly Link[], index: number, stopsOnError: boolean, script: string): Failure {
  const textAt = (position: number): string => links[position]?.words.join(' ') ?? '';
  const isCutOff = links
    .slice(0, index)
    .some(
      ({ next }, earlier) =>
        (textAt(earlier) === 'exit 0' &&
          !/&&|\|\|/.test(links[earlier - 1]?.next ?? '') &&
          !/\b(if|case)\b/.test(script)) ||
        (next === '||' && earlier === index - 1 && SUCCEEDS.test(textAt(earlier))),
    );
  if (isCutOff) return 'ignored';
  const last = endOfChain(links, index);
  const { next = '\n' } = links[last] ?? {};
  const rest = links
    .slice(last + 1)
    .map(({ words }) => words.join(' '))
    .join('\n');
  if (rest === '' && next === '&') return 'ignored';
  if (rest === '' || /\bexit\s+[1-9$]|^false$|\$\?/m.test(rest)) return 'counts';
  if (next === '||') return SUCCEEDS.test(textAt(last + 1)) ? 'ignored' : 'doubtful';
  if (next === '|' || next === '&')
    return last > index || script.includes('pipefail') ? 'counts' : 'doubtful';
  return stopsOnError ? 'counts' : 'ignored';
}

/** The simple commands of a script. `stopsOnError` is the shell's `-e`, which CI sets and npm does not. */
export function commandsIn(script: string, stopsOnError: boolean): Command[] {
  const links = script.replaceAll('\\\n', ' ').split('\n').flatMap(linksOf);
  const stops = (stopsOnError || /\bset -\w*e/.test(script)) && !/\bset \+\w*e/.test(script);
  return links.map(({ words }, index) => ({ words, failure: failureOf(links, index, stops, script) }));
}

export function worse(one: Failure, other: Failure): Failure {
  const order: readonly Failure[] = ['counts', 'doubtful', 'ignored'];
  return order.indexOf(one) > order.indexOf(other) ? one : other;
}
