import { differingPaths } from '../files/compare-trees.js';
import { GitError } from '../files/git.js';
import { usualBase } from './approvals/find.js';
import type { GitComparison } from './baselines.js';
import type { Checkout } from './checkout.js';

const FETCH =
  'Fetch the whole history (`fetch-depth: 0` on GitHub), or pass --from-ref and --to-ref to pre-commit.';

/**
 * What `check --staged` means under the pre-commit framework. In CI, that runs its hooks with nothing staged, over a
 * range of commits or over all files.
 */
export async function underPreCommit(
  checkout: Checkout,
  asked: GitComparison,
  env: NodeJS.ProcessEnv,
): Promise<GitComparison> {
  if (env.PRE_COMMIT !== '1' || !asked.staged || asked.base !== undefined) return asked;
  const unstaged = { ...asked, staged: false, isLocal: true };
  if (env.PRE_COMMIT_FROM_REF)
    return { ...unstaged, base: env.PRE_COMMIT_FROM_REF, tip: env.PRE_COMMIT_TO_REF };

  const history = checkout.requireHistory();
  const { repository } = history;
  const head = history.treeAt(...repository.heads());
  // Git names the index to the hooks of a commit.
  if (env.GIT_INDEX_FILE || differingPaths(head, history.staged()).length > 0) return asked;

  const target = env.GITHUB_BASE_REF || env.CI_MERGE_REQUEST_TARGET_BRANCH_NAME;
  const branch = target ? `origin/${target}` : usualBase(repository);
  if (target && !repository.findCommit(`origin/${target}`))
    throw new GitError(`There is nothing to compare with, as origin/${target} is not here. ${FETCH}`);
  const [commit] = repository.heads();
  if (commit === undefined) return unstaged;
  if (branch !== undefined && history.mergeBase(branch) !== commit) return { ...unstaged, base: branch };
  if (differingPaths(head, await checkout.snapshot()).length > 0) return unstaged;
  // The last commit. On the main branch it was merged, and its records with it.
  if (repository.findCommit('HEAD^'))
    return { ...unstaged, base: 'HEAD^', approvalsReviewed: asked.approvalsReviewed || branch !== undefined };
  if (repository.ask(['rev-parse', '--is-shallow-repository']) === 'true')
    throw new GitError(`There is nothing to compare with, as this clone has only one commit. ${FETCH}`);
  return { ...unstaged, fromNothing: true };
}
