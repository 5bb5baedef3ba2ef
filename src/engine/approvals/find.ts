import type { Repository } from '../../files/git.js';
import { ArgumentError } from '../../support/errors.js';
import { gitBaseline, type GitComparison } from '../baselines.js';
import { openCheckout } from '../checkout.js';
import { Session } from '../session.js';
import { type Approvable, findRejection } from './rejections.js';

const USUAL_BASES = ['origin/HEAD', 'origin/main', 'main', 'origin/master', 'master'];

/** The branch that changes are most likely merged into. */
export function usualBase(repository: Repository): string | undefined {
  return USUAL_BASES.find((name) => repository.findCommit(name));
}

/** The violations behind ids: those rejected on this machine lately, or else those that `check` finds now. */
export async function findApprovable(
  root: string,
  ids: readonly string[],
  base?: string,
): Promise<Approvable[]> {
  const found = new Map(ids.map((id) => [id, findRejection(root, id)]));
  const missing = (): string[] => ids.filter((id) => !found.get(id));
  if (missing().length > 0) {
    const checkout = await openCheckout({ root, watch: false });
    try {
      const repository = checkout.history?.repository;
      const ref = base ?? (repository && usualBase(repository));
      const requests: GitComparison[] = repository
        ? [{}, ...(ref ? [{ base: ref }] : []), { staged: true }]
        : [];
      for (const request of requests) {
        if (missing().length === 0) break;
        const { approvable } = await new Session(checkout, gitBaseline(checkout, request)).finish();
        for (const violation of approvable) if (found.has(violation.id)) found.set(violation.id, violation);
      }
    } finally {
      await checkout.close();
    }
  }
  if (missing().length === 0) return [...found.values()].flatMap((violation) => violation ?? []);
  throw new ArgumentError(
    `No violation that can be approved has the id ${missing().join(', ')}. Run the check again for its current id. A broken invariant or a check that could not run cannot be approved.`,
  );
}
