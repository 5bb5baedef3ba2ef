import { losesName } from '../../api/compare/note.js';
import { changeOf } from '../../files/compare-trees.js';
import type { History } from '../../files/history.js';
import type { Tree } from '../../files/tree.js';
import { isGenerated } from '../../policy/generated.js';
import { type Codebase, codebasesOf } from '../../project/codebase.js';
import { packageOwning, type WorkspacePackage, workspacePackages } from '../../project/workspaces.js';
import { perObject, remember } from '../../support/memo.js';
import type { RuleContext } from '../context.js';
import { type ApiChange, apiChangeOf } from './api-change.js';
import type { Break } from './breaks.js';
import type { EntryPoint } from './entries.js';

/** What the change and all before it have done to a package's API since its last release. */
interface SinceRelease extends ApiChange {
  readonly tag: string;
}

/** The tags that Changesets, `npm version` and release-please give a release. */
function tagsFor(name: string, version: string): string[] {
  return [`${name}@${version}`, `${name.replace(/^@.*\//, '')}-v${version}`, `v${version}`, version];
}

/** A version such as `0.0.0-development` is a stand-in, which says nothing about what was published. */
function untaggedRelease(
  history: History,
  manifest: string,
  version: string,
): { tag: string; commit: string } | undefined {
  const commit = /^(?!0\.0\.0$)\d+\.\d+\.\d+$/.test(version) && history.versionCommit(manifest, version);
  return commit ? { tag: version, commit } : undefined;
}

/** The same tree for each step, so that the comparison with it is reused too. */
const releasesBefore = perObject((_base: Codebase) => new Map<string, Tree>());

function compareWithRelease(
  context: RuleContext,
  { name, manifest, manifestPath }: WorkspacePackage,
): SinceRelease | undefined {
  const { history, policy } = context;
  const { version } = manifest;
  if (!history || name === undefined || typeof version !== 'string') return undefined;
  const release =
    history.firstTagged(tagsFor(name, version)) ?? untaggedRelease(history, manifestPath, version);
  const isThatVersion = (owner: WorkspacePackage): boolean =>
    owner.name === name && owner.manifest.version === version;
  const tree =
    release && remember(releasesBefore(context.before), release.commit, () => history.treeAt(release.commit));
  if (!tree || !workspacePackages(tree).some(isThatVersion)) return undefined;
  const change = changeOf(tree, context.change.after);
  const authored = change.files.filter(({ path }) => !isGenerated(path, policy, change.before));
  const since = apiChangeOf({ ...context, ...codebasesOf(change), change, authored, packageName: name });
  // What could not be compared may hold the released form.
  const known = new Set(apiChangeOf(context).skipped.map(({ reason }) => reason));
  return since.skipped.every(({ reason }) => known.has(reason)) ? { ...since, tag: release.tag } : undefined;
}

const comparisonsIn = perObject((_context: RuleContext) => new Map<string, { since?: SinceRelease }>());

function sinceRelease(context: RuleContext, { manifest, before }: EntryPoint): SinceRelease | undefined {
  const owner = packageOwning(context.change.before, manifest ?? before ?? '');
  if (!owner) return undefined;
  return remember(comparisonsIn(context), owner.manifestPath, () => ({
    since: compareWithRelease(context, owner),
  })).since;
}

/** Empty for a declaration as a whole. Files may have moved since the release, so the path does not count. */
function memberOf({ cause }: Break): string {
  return cause.key.slice(cause.key.lastIndexOf('#') + 1);
}

/** The tag of the last release, if the users of that release cannot feel the break: what breaks came later. */
export function releaseWithout(context: RuleContext, found: Break): string | undefined {
  const overlaps = (other: Break): boolean =>
    other.audience === 'everyone' &&
    (memberOf(other) === memberOf(found) ||
      [other, found].some((one) => memberOf(one) === '' || losesName(one.symptoms[0].mismatch)));
  const tags = found.roots.map(({ entry, export: { name } }) => {
    const since = sinceRelease(context, entry);
    const isFelt =
      since?.removedEntries.some(({ exports }) => exports.includes(name)) ||
      since?.breaks.some((other) => overlaps(other) && other.roots.some((root) => root.export.name === name));
    return isFelt ? undefined : since?.tag;
  });
  return tags.includes(undefined) ? undefined : tags[0];
}

/** The tag of the last release, if that release did not have the entry point. */
export function releaseWithoutEntry(context: RuleContext, entry: EntryPoint): string | undefined {
  const since = sinceRelease(context, entry);
  // A file that the policy names may have had another path.
  const isFelt = since?.removedEntries.some(
    (old) => old.entry.name === entry.name || entry.manifest === undefined,
  );
  return isFelt ? undefined : since?.tag;
}
