import { distance } from 'fastest-levenshtein';
import { groupBy } from '../support/collections.js';
import { compareText } from '../support/order.js';
import { excerpt } from '../support/text.js';

const NAMES_LISTED = 5;
const PLACES_LISTED = 3;
const LEAST_LIKENESS = 0.6;
/** Bounds the cost of comparing two lines, which grows with the product of their lengths. */
const COMPARED_LENGTH = 200;
/** A line that occurs more often than this, such as `}`, does not tell where a passage is. */
const MOST_OCCURRENCES = 50;

/** From 0 for nothing in common to 1 for the same text. */
function likeness(left: string, right: string): number {
  const [a, b] = [left.slice(0, COMPARED_LENGTH), right.slice(0, COMPARED_LENGTH)];
  return 1 - distance(a, b) / Math.max(a.length, b.length, 1);
}

/** The names that a mistaken one most likely meant, best first. `separator` divides a name into parts. */
export function nearestNames(wanted: string, names: Iterable<string>, separator: string): string[] {
  const lastPart = (name: string): string => name.slice(name.lastIndexOf(separator) + 1).toLowerCase();
  const tail = lastPart(wanted);
  return [...new Set(names)]
    .flatMap((name) => {
      const other = lastPart(name);
      const contains =
        Math.min(tail.length, other.length) > 2 && (other.includes(tail) || tail.includes(other));
      const score = Math.max(likeness(tail, other), contains ? LEAST_LIKENESS : 0);
      return score >= LEAST_LIKENESS ? [{ name, score: score + likeness(wanted, name) }] : [];
    })
    .sort((a, b) => b.score - a.score || compareText(a.name, b.name))
    .slice(0, NAMES_LISTED)
    .map(({ name }) => name);
}

/** Where a passage that is not in a file most likely is, as a line and a sentence that starts with a space. */
export function nearestPassages(
  lines: readonly string[],
  wanted: readonly string[],
): { line: number; description: string } {
  const places = likelyStarts(lines.map(squeezed), wanted.map(squeezed)).map((start) => {
    const differs = (line: string, index: number): boolean =>
      !fits(lines[start + index], line, index, wanted);
    const offset = Math.max(0, wanted.findIndex(differs));
    const index = Math.min(Math.max(0, start + offset), lines.length - 1);
    const text = `line ${index + 1} has ${quoted(lines[index])}`;
    return {
      line: index + 1,
      text: wanted.length > 1 ? `${text} in place of ${quoted(wanted[offset])}` : text,
    };
  });
  const description = places.length > 0 ? ` Near matches: ${places.map(({ text }) => text).join('; ')}.` : '';
  return { line: places[0]?.line ?? 1, description };
}

/** A passage may start and end in the middle of a line. */
function fits(actual: string | undefined, line: string, index: number, passage: readonly string[]): boolean {
  if (index === 0) return actual?.endsWith(line) ?? false;
  return index === passage.length - 1 ? (actual?.startsWith(line) ?? false) : actual === line;
}

/** Each line found in the file votes for a start. If none is found, the longest is compared loosely. */
function likelyStarts(lines: readonly string[], wanted: readonly string[]): number[] {
  const indexes = groupBy(lines.keys(), (index) => lines[index]);
  const votes = new Map<number, number>();
  wanted.forEach((line, offset) => {
    const found = /\w/.test(line) ? (indexes.get(line) ?? []) : [];
    for (const index of found.slice(0, MOST_OCCURRENCES)) {
      votes.set(index - offset, (votes.get(index - offset) ?? 0) + line.length / found.length);
    }
  });
  if (votes.size === 0) {
    const longest = wanted.reduce((best, line) => (line.length > best.length ? line : best), '');
    const offset = wanted.indexOf(longest);
    for (const [index, line] of longest === '' ? [] : lines.entries()) {
      const score = likenessWithin(line, longest);
      if (score >= LEAST_LIKENESS) votes.set(index - offset, score);
    }
  }
  const ranked = [...votes].sort((a, b) => b[1] - a[1] || a[0] - b[0]).slice(0, PLACES_LISTED);
  return ranked.filter(([, score]) => score >= (ranked[0]?.[1] ?? 0) * 0.8).map(([start]) => start);
}

/** How much a fragment is like a line, or like the part of it that starts or ends as the fragment does. */
function likenessWithin(line: string, fragment: string): number {
  const edge = Math.ceil(fragment.length / 4);
  const starts = [
    line.indexOf(fragment.slice(0, edge)),
    line.indexOf(fragment.slice(-edge)) + edge - fragment.length,
  ];
  const parts = starts
    .filter((start) => start >= 0)
    .map((start) => line.slice(start, start + fragment.length));
  return Math.max(...[line, ...parts].map((part) => likeness(part, fragment)));
}

function squeezed(line: string): string {
  return line.replace(/\s+/g, '');
}

/** Keeps the white space, which is often the whole difference. */
function quoted(line: string = ''): string {
  return JSON.stringify(line.length > COMPARED_LENGTH ? excerpt(line) : line);
}
