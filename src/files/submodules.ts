import { statOf, whileUnchanged } from './file-stats.js';
import { findRepository, type Repository } from './git.js';
import { absolutePath } from './paths.js';
import { headFiles } from './upstream.js';

/** Undefined for a submodule that is not checked out. */
export function submoduleAt(root: string, folder: string): Repository | undefined {
  const absolute = absolutePath(root, folder);
  return statOf(`${absolute}/.git`) && findRepository(absolute);
}

/** Gives the commit that a submodule has checked out, at the cost of a few `lstat` calls while that stays. */
export function checkedOutCommit(root: string, folder: string): () => string | undefined {
  const reader = whileUnchanged([absolutePath(root, `${folder}/.git`)], () => {
    const repository = submoduleAt(root, folder);
    return repository && whileUnchanged(headFiles(repository), () => repository.findCommit('HEAD'));
  });
  return () => reader()?.();
}
