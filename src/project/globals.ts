import type { Change } from '../files/change.js';
import { isInstalledPath } from '../files/paths.js';
import { type Codebase, codebasesOf, type ResolvedImport } from './codebase.js';
import { componentBehind } from './extensions.js';
import { AMBIENT, outlineOf } from '../syntax/outline.js';
import { possibleImporters, possibleUsersOf } from './retargeting.js';
import type { ts } from '../syntax/ts.js';
import { packageNameOf } from './workspaces.js';

export function directivesOf(file: ts.SourceFile | undefined): string {
  const directives = file
    ? [...file.referencedFiles, ...file.typeReferenceDirectives, ...file.libReferenceDirectives]
    : [];
  return directives.map(({ fileName }) => fileName).join('\n');
}

function mayDeclareGlobals(side: Codebase, path: string): boolean {
  if (isInstalledPath(path)) return true;
  const file = /\bdeclare\b/.test(side.tree.read(path) ?? '') ? side.syntax(path) : undefined;
  const outline = file && outlineOf(file);
  return outline !== undefined && (outline.units.has(AMBIENT) || outline.augmentations.length > 0);
}

/** Whether an untouched file of the same program imports the same target. */
function isImportedElsewhere(
  change: Change,
  path: string,
  { specifier, resolved = '' }: ResolvedImport,
): boolean {
  const { before } = codebasesOf(change);
  const program = before.resolver.tsconfigs.governing(path).files();
  const candidates = isInstalledPath(resolved)
    ? possibleUsersOf(before, (name) => name === packageNameOf(specifier))
    : possibleImporters(change, resolved);
  return candidates.some(
    (other) =>
      program.has(other) &&
      change.before.read(other) === change.after.read(other) &&
      before.imports(other).some((site) => site.resolved === resolved),
  );
}

/** Whether an edit to a file's references and imports can bring globals into its program, or take them away. */
export function changesGlobals(change: Change, path: string): boolean {
  const { before, after } = codebasesOf(change);
  const matters = (side: Codebase, other: Codebase): boolean =>
    side
      .imports(path)
      .some(
        (site) =>
          site.resolved !== undefined &&
          !other.imports(path).some(({ resolved }) => resolved === site.resolved) &&
          mayDeclareGlobals(side, site.resolved) &&
          !isImportedElsewhere(change, path, site),
      );
  // All compiled components of a project have the same references.
  const refersAlike =
    componentBehind(path) !== undefined ||
    directivesOf(before.syntax(path)) === directivesOf(after.syntax(path));
  return !refersAlike || matters(before, after) || matters(after, before);
}
