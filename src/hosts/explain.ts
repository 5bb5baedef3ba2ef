import type { Verdict } from '../verdict/verdict.js';

/** A model reads no more than this many, and each one costs a compile. */
const MOST_BREAKS = 3;

/** The verdict to tell a model: with witnesses, where it is a rejection for a few breaks. */
export async function explained(
  verdict: Verdict,
  judgeWithWitnesses: () => Promise<Verdict>,
): Promise<Verdict> {
  const breaks = verdict.violations.filter(
    (found) => found.gate === 'SIGNATURE_CHANGED' && found.rule === 'signature',
  );
  const isWorthIt =
    breaks.length > 0 && breaks.length <= MOST_BREAKS && breaks.every((found) => !('witness' in found));
  if (!isWorthIt) return verdict;
  const again = await judgeWithWitnesses();
  const idsOf = ({ violations }: Verdict): string => violations.map(({ id }) => id).join();
  return idsOf(again) === idsOf(verdict) ? again : verdict;
}
