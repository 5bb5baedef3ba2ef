import { differingPaths } from '../files/compare-trees.js';
import { placeholder } from '../files/content.js';
import { Blobs, filesOfCommit } from '../files/git-objects.js';
import { type Edits, withEdits } from '../files/overlay.js';
import { isSourcePath, submoduleOf } from '../files/paths.js';
import { submoduleAt } from '../files/submodules.js';
import type { Tree } from '../files/tree.js';
import { gateCache } from '../support/cache.js';
import { remember } from '../support/memo.js';
import type { CheckRequest } from './request.js';

type Sides = readonly [before: Edits, after: Edits];

const steps = gateCache<Sides>((sides) =>
  sides.flatMap((edits) => [...edits.values()]).reduce((size, text) => size + (text?.length ?? 0), 1),
);

/** The code that differs between two commits of a submodule. Undefined unless this clone has both. */
function stepOf(root: string, folder: string, from: string, to: string): Sides | undefined {
  const key = [folder, from, to].join('\0');
  if (steps().has(key)) return steps().get(key);
  const repository = submoduleAt(root, folder);
  if (!repository?.findCommit(from) || !repository.findCommit(to)) return undefined;
  const [before, after] = [filesOfCommit(repository, from), filesOfCommit(repository, to)];
  const paths = [...new Set([...before.keys(), ...after.keys()])].filter(
    (path) =>
      (isSourcePath(path) || /(^|\/)package\.json$/.test(path)) &&
      before.get(path)?.id !== after.get(path)?.id &&
      !(before.get(path)?.isLink || after.get(path)?.isLink),
  );
  const blobs = new Blobs(repository);
  const textsIn = (files: typeof before): Edits => {
    const readers = paths.map((path) => files.get(path)).map((file) => file && blobs.order(file.id));
    return new Map(paths.map((path, index) => [`${folder}/${path}`, readers[index]?.() ?? null]));
  };
  return remember(steps(), key, () => [textsIn(before), textsIn(after)]);
}

/**
 * A submodule is read from disk, the same on both sides. Where a change moves one to another commit, each side gets
 * its own version of the code, as `generated` files. One that cannot be compared is left unreadable.
 */
export function withSubmodules(request: CheckRequest): CheckRequest {
  if (!request.base.isFile('.gitmodules')) return request;
  return differingPaths(request.base, request.proposed).reduce((known, path): CheckRequest => {
    const { base, current, proposed, amendPolicy = (policy) => policy } = known;
    const [folder, from, to] = [submoduleOf(path), base.read(path), proposed.read(path)];
    if (folder === undefined || from === undefined || to === undefined) return known;
    const step = stepOf(base.root, folder, from, to);
    const [before, after]: Sides = step ?? [new Map(), new Map([[path, placeholder('unreadable', to)]])];
    const versionOf = (tree: Tree): Tree => withEdits(tree, tree.read(path) === to ? after : before);
    const glob = `${folder.replace(/[^\w/.-]/g, '\\$&')}/**`;
    return {
      ...known,
      base: versionOf(base),
      current: current && versionOf(current),
      proposed: versionOf(proposed),
      amendPolicy: (policy) =>
        amendPolicy(step ? { ...policy, generated: [...(policy.generated ?? []), glob] } : policy),
    };
  }, request);
}
