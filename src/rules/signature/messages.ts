import type { Audience } from '../../api/compare/note.js';
import { proseList } from '../../support/words.js';
import { defineMessages, type Message } from '../../verdict/message.js';

/**
 * What speaks for a break. Only the first rejects by default.
 * - `shown`: it is certain, or a witness proves it.
 * - `unproved`: no witness was found.
 * - `imitation`: only code that does the package's part is affected.
 */
export type Standing = 'shown' | 'unproved' | 'imitation' | 'rare';

const CAVEATS: Record<Standing, string | undefined> = {
  shown: undefined,
  unproved: 'This is unproved: no consumer was found that stops compiling.',
  imitation: 'Only code that stands in for the package, such as a mock, is affected.',
  rare: 'Ordinary uses keep compiling.',
};

const sinceRelease = (tag: string): string =>
  `That API came after the last release, ${tag}, so nobody relies on it yet.`;

interface BreakFacts {
  readonly mismatches: readonly Message[];
  /** The edited declaration, where the mismatch shows in another. */
  readonly cause?: string;
  /** The exports that it breaks, unless the mismatch already names the only one. */
  readonly exports?: readonly string[];
  readonly audience: Audience;
  readonly standing: Standing;
  /** The tag of the last release, if that lacks what breaks. */
  readonly release?: string;
}

const MOST_DESCRIBED = 3;

export const MESSAGES = defineMessages({
  brokenApi: ({ mismatches, cause, exports, audience, standing, release }: BreakFacts) => {
    const shown = mismatches.slice(0, MOST_DESCRIBED).map((mismatch) => mismatch.text());
    const sentences = [
      ...shown.map(({ error }) => error),
      mismatches.length > shown.length && `It differs in ${mismatches.length - shown.length} more places.`,
      cause !== undefined && `The cause is the edit to ${cause}.`,
      exports &&
        `This ${standing === 'shown' ? 'breaks' : 'reaches'} the ${exports.length > 1 ? 'exports' : 'export'} ${proseList(exports)}.`,
      audience === 'class-implementers' && 'Only code that extends or imitates the class is affected.',
      release === undefined ? CAVEATS[standing] : sinceRelease(release),
    ];
    return {
      error: sentences.filter(Boolean).join(' '),
      hint: [...new Set(shown.map(({ hint }) => hint))].join(' '),
    };
  },
  removedEntry: ({
    name,
    exports,
    release,
  }: {
    name: string;
    exports: readonly string[];
    release?: string;
  }) => ({
    error: `The entry point '${name}' was removed${exports.length > 0 ? `, and with it ${proseList(exports)}` : ''}.${release === undefined ? '' : ` ${sinceRelease(release)}`}`,
    hint: 'Keep the entry point. If its code moved, leave a file there that re-exports it.',
  }),
  removedCondition: ({ specifier, condition }: { specifier: string; condition: string }) => ({
    error: `The \`exports\` of '${specifier}' lead nowhere under the condition '${condition}', which shuts out consumers who could load it before.`,
    hint: `Add a '${condition}' or a 'default' condition that names a file which those consumers can load.`,
  }),
  promisedExport: ({ name, lost }: { name: string; lost: readonly string[] }) => ({
    error: `The mutation promises to preserve the signature of ${name}, but it is no longer exported as ${proseList(lost)}.`,
    hint: 'Keep the `export` or `export default` that the declaration had.',
  }),
  promisedType: ({ name, before, after }: { name: string; before: string; after?: string }) => {
    const how = after === undefined ? 'it is gone' : `it changed from \`${before}\` to \`${after}\``;
    return {
      error: `The mutation promises to preserve the signature of ${name}, but ${before === after ? 'a modifier or a type that it uses changed' : how}.`,
      hint: `Keep the type \`${before}\` exactly, or drop \`preserves_signature\` if the change is meant.`,
    };
  },
});
