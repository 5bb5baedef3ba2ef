import { isInside } from '../../project/build-output.js';
import { isPastLimits, whyUnreadable } from '../../syntax/readable.js';
import { type WorkspacePackage, workspacePackages } from '../../project/workspaces.js';
import type { RuleContext } from '../../rules/context.js';
import { apiChangeOf } from '../../rules/signature/api-change.js';
import { exportChanges } from '../../rules/signature/diff.js';
import { type EntryPoint, entryPointsOf } from '../../rules/signature/entries.js';
import { removedEntryFinding, toFinding } from '../../rules/signature/findings.js';
import { RULE_BY_AUDIENCE } from '../../rules/signature/rules.js';
import { prove, proveRemoval } from '../../rules/signature/witness/prove.js';
import { ArgumentError } from '../../support/errors.js';
import { perObject } from '../../support/memo.js';
import { isSourcePath } from '../../files/paths.js';
import type { Tree } from '../../files/tree.js';
import { toViolation } from '../../verdict/finding.js';
import { type ExportChange, makeVerdict, type Skipped } from '../../verdict/verdict.js';
import type { Violation } from '../../verdict/violation.js';
import { type Bump, LEVELS } from './versions.js';

export interface PackageChange {
  readonly bump: Bump;
  readonly exports: readonly ExportChange[];
  readonly breaks: readonly Violation[];
}

const innermostFirst = perObject((tree: Tree) =>
  workspacePackages(tree).toSorted((a, b) => b.directory.length - a.directory.length),
);

function ownerOf(tree: Tree, path: string): WorkspacePackage | undefined {
  return innermostFirst(tree).find(({ directory }) => isInside(path, directory));
}

const allExportChanges = perObject(exportChanges);

/** What the comparison could not see. Where it may have missed a break for a fault that can be mended, it throws. */
export function gapsIn(context: RuleContext): readonly Skipped[] {
  const { skipped } = apiChangeOf(context);
  for (const file of context.authored.filter(({ path }) => skipped.some((gap) => gap.path === path))) {
    const { path, after } = file;
    if (isPastLimits(file))
      throw new ArgumentError(
        `${path} is past the limits, so nothing was compared. List it under \`generated\`.`,
      );
    if (after !== null && isSourcePath(path) && whyUnreadable(path, after))
      throw new ArgumentError(`${path} does not parse, so its signatures were not compared.`);
  }
  return skipped;
}

/** One package's share of a change. A break belongs to each package whose entry points lead to it. */
export function changeIn(context: RuleContext, name: string, explain: boolean): PackageChange {
  const { change, policy } = context;
  const isOwn = ({ manifest, before, after }: EntryPoint): boolean => {
    const tree = before === undefined && after !== undefined ? change.after : change.before;
    return ownerOf(tree, manifest ?? before ?? after ?? '')?.name === name;
  };
  const places = new Set(
    entryPointsOf(context)
      .entries.filter(isOwn)
      .map(({ after, before, manifest }) => after ?? before ?? manifest),
  );
  const exports = allExportChanges(context).filter(({ path }) => places.has(path));

  const api = apiChangeOf(context);
  const own = api.breaks
    .filter(
      ({ audience }) =>
        audience === 'everyone' || policy.severity?.[RULE_BY_AUDIENCE[audience].name] !== 'off',
    )
    .map((found) => ({ ...found, roots: found.roots.filter(({ entry }) => isOwn(entry)) }))
    .filter(({ roots }) => roots.length > 0);
  const proofs = explain ? prove(context, own) : undefined;
  const violations = [
    ...own.map((found) =>
      toViolation(RULE_BY_AUDIENCE[found.audience], { ...toFinding(context, found), ...proofs?.get(found) }),
    ),
    ...api.removedEntries
      .filter(({ entry }) => isOwn(entry))
      .map((removed) =>
        toViolation(RULE_BY_AUDIENCE.everyone, {
          ...removedEntryFinding(context, removed),
          ...(explain && proveRemoval(context, removed.entry)),
        }),
      ),
  ];
  const isTouched = change.files.some(
    ({ path, after }) => ownerOf(after === null ? change.before : change.after, path)?.name === name,
  );
  const bumps = { major: violations.length > 0, minor: exports.length > 0, patch: isTouched };
  const bump = LEVELS.find((level) => bumps[level]) ?? 'none';
  return { bump, exports, breaks: makeVerdict({ violations }).violations };
}
