import type { Arity } from './arity.js';
import type { Alias } from './outline.js';
import { CALL, type Mentions, WHOLE } from './shape.js';

/*
 * What changed is named by a dotted member, such as `util.clone` for a module that has `export * as util`.
 * It ends in `(1-2` if calls with one or two arguments are as they were.
 */

/** A namespace inside a namespace is followed this far, which also ends a module that exports itself. */
const MOST_SEGMENTS = 3;

export function allButCalls({ least, most }: Arity): string {
  return `${CALL}${least}-${most}`;
}

export function within(name: string, member: string): string {
  return member === WHOLE ? name : `${name}.${member}`.split('.', MOST_SEGMENTS).join('.');
}

/** The part of what a link stands for that has changed, if any. */
export function seenThrough(link: Alias, member: string): string | undefined {
  if (link.name === WHOLE || member === WHOLE) return member;
  if (member === link.name) return WHOLE;
  return member.startsWith(`${link.name}.`) ? member.slice(link.name.length + 1) : undefined;
}

/** The names of a member, and the numbers of arguments at its end. */
function split(member: string): [names: string, counts: number[]] {
  const at = member.lastIndexOf(CALL);
  if (at < 0) return [member, []];
  return [
    at === 0 ? WHOLE : member.slice(0, at - 1),
    member
      .slice(at + 1)
      .split('-')
      .map(Number),
  ];
}

function overlaps(member: string, taken: string): boolean {
  return (
    member === WHOLE ||
    taken === WHOLE ||
    `${member}.`.startsWith(`${taken}.`) ||
    taken.startsWith(`${member}.`) ||
    // The default export of a module is the module itself under some settings.
    /^default\b/.test(taken)
  );
}

export function uses(mentions: Mentions | undefined, name: string, member: string): boolean {
  const [changed, [least = NaN, most = NaN]] = split(member);
  return [...(mentions?.get(name) ?? [])].some((mention) => {
    const [taken, [given = NaN]] = split(mention);
    return overlaps(changed, taken) && !(taken === changed && given >= least && given <= most);
  });
}
