import { retargetedBy } from '../../project/retargeting.js';
import { isGenerated } from '../../policy/generated.js';
import { perObject } from '../../support/memo.js';
import { sorted } from '../../support/order.js';
import type { Change } from '../../files/change.js';
import type { RuleContext } from '../context.js';
import { isCarriedAlong } from './carried.js';
import { destinationsOf, type Link, linksOf, moduleIdOf } from '../../project/links.js';

/** A file whose imports may differ between the two sides. */
export interface AffectedFile {
  readonly path: string;
  /** Its path on the before side. */
  readonly oldPath: string;
  /** False if only the files or the configuration around it changed. */
  readonly isEdited: boolean;
}

interface Paths {
  readonly changed: ReadonlySet<string>;
  readonly oldOf: (path: string) => string;
  readonly newOf: (path: string) => string;
}

/** The changed paths, and how a path is called on the other side of a move. */
export const pathsOf: (change: Change) => Paths = perObject(({ files }: Change) => {
  const moved = files.flatMap(({ path, movedFrom }) =>
    movedFrom === undefined ? [] : [[path, movedFrom] as const],
  );
  const oldPaths = new Map(moved);
  const newPaths = new Map(moved.map(([path, movedFrom]) => [movedFrom, path]));
  return {
    changed: new Set(files.map(({ path }) => path)),
    oldOf: (path) => oldPaths.get(path) ?? path,
    newOf: (path) => newPaths.get(path) ?? path,
  };
});

/** Whether a person or an agent answers for a file of the after side, and it can be read. */
export const isAuthoredIn: (context: RuleContext) => (path: string) => boolean = perObject(
  (context: RuleContext) => {
    const { change, policy, sources } = context;
    const readable = new Set(sources.filter(({ after }) => after).map(({ path }) => path));
    return (path) =>
      pathsOf(change).changed.has(path) ? readable.has(path) : !isGenerated(path, policy, change.before);
  },
);

export const affectedFilesOf: (context: RuleContext) => readonly AffectedFile[] = perObject(
  (context: RuleContext) => {
    const { changed, oldOf } = pathsOf(context.change);
    return sorted(new Set([...changed, ...retargetedBy(context.change)]))
      .filter(isAuthoredIn(context))
      .map((path) => ({ path, oldPath: oldOf(path), isEdited: changed.has(path) }));
  },
);

/** A link that a rule does not allow. */
export interface BadImport {
  readonly link: Link;
  /** The file or the package that it reaches. */
  readonly target: string;
}

/**
 * The offences of a file against targets that it did not offend against before, one for each target.
 * Respelling an import, repeating it, or moving either of its ends or the code that uses it is nothing new.
 */
export function newBadImports<Found extends BadImport>(
  context: RuleContext,
  { path, oldPath }: AffectedFile,
  badImportOf: (link: Link, side: 'before' | 'after') => Found | undefined,
): Found[] {
  const found = linksOf(context.after, path).flatMap((link) => badImportOf(link, 'after') ?? []);
  if (found.length === 0) return [];
  const { newOf } = pathsOf(context.change);
  const idOf = ({ link }: BadImport, target: string): string =>
    destinationsOf(link).includes(target) ? moduleIdOf(target) : target;
  const oldTargetsOf = (importer: string): string[] =>
    linksOf(context.before, importer)
      .flatMap((link) => badImportOf(link, 'before') ?? [])
      .flatMap((old) => [idOf(old, old.target), moduleIdOf(newOf(old.target))]);
  const known = new Set(oldTargetsOf(oldPath));
  return found.filter((badImport) => {
    const id = idOf(badImport, badImport.target);
    if (known.has(id)) return false;
    const isCarried = isCarriedAlong(context, badImport.link, (donor) => oldTargetsOf(donor).includes(id));
    return !isCarried && known.add(id);
  });
}
