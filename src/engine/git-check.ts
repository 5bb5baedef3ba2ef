import { wasRecordedHere } from './approvals/record.js';
import type { Checkout, Trial } from './checkout.js';
import { historyOf } from './open-checkout.js';
import type { Outcome } from './work.js';

export interface GitCheck extends Pick<Trial, 'explain' | 'onRule'> {
  /** Judge the index, and not the working tree. */
  readonly staged?: boolean;
  /** Judge everything since the merge base with this revision, and not only what is uncommitted. */
  readonly base?: string;
  /** A person has reviewed the approval records that the change adds. */
  readonly approvalsReviewed?: boolean;
  readonly agent?: string;
}

/** Judges the working tree or the index against git's history. */
export async function checkAgainstGit(checkout: Checkout, request: GitCheck): Promise<Outcome> {
  const history = historyOf(checkout);
  const { repository } = history;
  const proposed = request.staged ? history.staged() : await checkout.snapshot();
  const fork = request.base === undefined ? undefined : history.mergeBase(request.base);
  const isOwnWord: Trial['trusts'] = (path, text) =>
    text === null || wasRecordedHere(checkout.root, repository, path, text);
  const verdict = await checkout.judge({
    base: fork ? history.treeAt(fork) : history.treeAt(...repository.heads()),
    proposed,
    intent: { agent: request.agent, commitMessages: fork ? history.messagesSince(fork) : undefined },
    trusts: (path, text) => request.approvalsReviewed || (!fork && isOwnWord(path, text)),
    mayAdopt: true,
    explain: request.explain,
    onRule: request.onRule,
  });
  return { verdict, proposed };
}
