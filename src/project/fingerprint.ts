import { digest } from '../support/text.js';
import type { Change, FileChange } from '../files/change.js';
import { declaresPackages, isInstalledPath, isSourcePath } from '../files/paths.js';
import { type Codebase, codebasesOf } from './codebase.js';
import { impactOf } from './impact.js';
import { AMBIENT, outlineOf } from '../syntax/outline.js';
import { importSignatureOf, outwardFormOf } from './public-form.js';
import { whyUnreadable } from '../syntax/readable.js';
import { possibleImporters } from './retargeting.js';
import { comesOrGoes } from './structure.js';

function isImported(change: Change, path: string): boolean {
  const { after } = codebasesOf(change);
  return possibleImporters(change, path).some((importer) =>
    after.imports(importer).some(({ resolved }) => resolved === path),
  );
}

/** What other files can notice of the change to one; undefined if nothing. */
function markOf(change: Change, file: FileChange, roots: ReadonlySet<string>): string | undefined {
  const { path } = file;
  if (!isSourcePath(path)) {
    if (/\.jsonc?$/.test(path) || declaresPackages(path)) return digest(file.after);
    return comesOrGoes(file) ? 'came or went' : undefined;
  }
  const { before, after } = codebasesOf(change);
  const sources = [before, after].flatMap((side) => side.syntax(path) ?? []);
  const augments = sources
    .map(outlineOf)
    .some(({ units, augmentations }) => units.has(AMBIENT) || augmentations.length > 0);
  const isSeen = augments || impactOf(change).reachesExportsOf(path);
  const markOn = (side: Codebase): string => {
    const source = side.syntax(path);
    return source ? (isSeen ? outwardFormOf : importSignatureOf)(source) : 'absent';
  };
  if (markOn(before) === markOn(after)) return undefined;
  const isPlainModule = !augments && after.syntax(path)?.isDeclarationFile === false;
  return isPlainModule && !roots.has(path) && !isImported(change, path) ? undefined : markOn(after);
}

/**
 * Equal for two changes to one tree that leave the roots with the same declarations, as when they differ only in
 * annotated bodies or in tests. Undefined where syntax cannot tell.
 */
export function fingerprintOf(change: Change, roots: ReadonlySet<string>): string | undefined {
  const isOpaque = ({ path, before, after }: FileChange): boolean =>
    isInstalledPath(path) ||
    (isSourcePath(path) && [before, after].some((text) => text !== null && whyUnreadable(path, text)));
  if (change.files.some(isOpaque)) return undefined;
  const marks = change.files.flatMap((file) => {
    const mark = markOf(change, file, roots);
    return mark === undefined ? [] : [[file.path, file.movedFrom, mark]];
  });
  return digest(JSON.stringify(marks));
}
