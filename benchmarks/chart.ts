import type { Ratio } from './results.js';

const ROW = 22;
const LABELS = 470;
/** The width of a bar that just meets its target. */
const TARGET = 200;
const LONGEST = 2 * TARGET;

/** Each ratio as a share of its target. */
export function chartOf(ratios: readonly Ratio[]): string {
  const height = (ratios.length + 2) * ROW;
  const rows = ratios.map(({ what, input, ours, theirs, target }, index) => {
    const ratio = ours / theirs;
    const width = Math.min(LONGEST, (ratio / target) * TARGET);
    const y = (index + 1.5) * ROW;
    return [
      `<text x="${LABELS - 8}" y="${y + 4}" text-anchor="end">${what.replaceAll('`', '')}: ${input}</text>`,
      `<rect x="${LABELS}" y="${y - 7}" width="${width.toFixed(1)}" height="14" fill="${ratio <= target ? '#2b7a4b' : '#b5482a'}"/>`,
      `<text x="${(LABELS + width + 6).toFixed(1)}" y="${y + 4}">${ratio.toFixed(2)}</text>`,
    ].join('');
  });
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${LABELS + LONGEST + 50}" height="${height}" font-family="sans-serif" font-size="12" fill="#222">
<rect width="100%" height="100%" fill="#fff"/>
<text x="${LABELS + TARGET}" y="14" text-anchor="middle">target</text>
<line x1="${LABELS + TARGET}" x2="${LABELS + TARGET}" y1="20" y2="${height - 10}" stroke="#999" stroke-dasharray="3"/>
${rows.join('\n')}
</svg>
`;
}
