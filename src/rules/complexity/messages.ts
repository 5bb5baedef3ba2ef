import { excerpt } from '../../support/text.js';
import { defineMessages } from '../../verdict/message.js';

/** Which branches have to go, and where they are. */
export interface Repair {
  readonly excess: number;
  /** The statements that it would be enough to extract. */
  readonly parts: readonly { line: number; endLine?: number; opening: string; saved: number }[];
  /** The line of each branch, by its kind. */
  readonly branches: readonly (readonly [label: string, lines: readonly number[]])[];
}

interface OverLimit {
  readonly name: string;
  readonly complexity: number;
  readonly limit: number;
  readonly repair: Repair;
  readonly previous?: number;
  /** What it may stay at, if it was over the limit already. */
  readonly allowance?: number;
  /** The function that it copies. */
  readonly original?: { readonly name: string; readonly path: string };
}

const LINES_LISTED = 6;

function repairText({ excess, parts, branches }: Repair): string {
  const extractions = parts.map(({ line, endLine, opening, saved }) => {
    const lines = line === endLine ? `line ${line}` : `lines ${line}-${endLine}`;
    return `${lines} (\`${excerpt(opening, 40)}\`, saves ${saved})`;
  });
  const tally = branches.map(([label, all]) => {
    const lines = [...new Set(all)].sort((a, b) => a - b);
    const where = lines.length > LINES_LISTED ? `${lines[0]}-${lines.at(-1)}` : lines.join(', ');
    return `${all.length} × ${label} (${lines.length > 1 ? 'lines' : 'line'} ${where})`;
  });
  return [
    `Remove ${excess} of its branches, or move ${excess === 1 ? 'it' : 'them'} into another function.`,
    ...(parts.length > 0 ? [`It is enough to extract ${extractions.join(' and ')}.`] : []),
    `Branches: ${tally.join(', ')}.`,
  ].join(' ');
}

export const MESSAGES = defineMessages({
  overPromise: ({ name, complexity, limit, repair }: OverLimit) => ({
    error: `'${name}' has a complexity of ${complexity}. The mutation promises at most ${limit}.`,
    hint: repairText(repair),
  }),
  overLimit: ({ name, complexity, limit, repair, previous = complexity, allowance, original }: OverLimit) => {
    const rise = previous < complexity ? `, up from ${previous}` : '';
    const move = original
      ? `If this moves '${original.name}' from ${original.path}, remove that. Otherwise: `
      : '';
    const stay = allowance ? `It was over the limit already, so it may stay at ${allowance}. ` : '';
    return {
      error: `'${name}' has a complexity of ${complexity}${rise}. The limit is ${limit}.`,
      hint: move + stay + repairText(repair),
    };
  },
});
