import semver, { type SemVer } from 'semver';
import { type WorkspacePackage, workspacePackages } from '../../project/workspaces.js';
import { policyIn } from '../../policy/load.js';
import type { Policy } from '../../policy/schema.js';
import { createContext } from '../../rules/context.js';
import { hasPolicy } from '../../rules/protection/protected-path.js';
import { ArgumentError, messageOf } from '../../support/errors.js';
import { sorted } from '../../support/order.js';
import { plainText } from '../../support/text.js';
import type { Change } from '../../files/change.js';
import type { Tree } from '../../files/tree.js';
import type { Skipped, Verdict } from '../../verdict/verdict.js';
import { changeIn, gapsIn, type PackageChange } from './api-changes.js';
import { Changesets } from './changesets.js';
import { levelFor, raised, suffices } from './versions.js';

export interface PackageRelease extends Partial<PackageChange> {
  readonly name: string;
  /** Its package.json. */
  readonly path: string;
  readonly status: 'ok' | 'too-low' | 'unreleased' | 'unchanged' | 'new' | 'removed';
  readonly from?: string;
  /** The version once the pending changesets are applied. */
  readonly to?: string;
  /** The lowest stable version that suits a change of the API. */
  readonly least?: string;
  readonly changesets?: readonly string[];
}

export interface ReleaseReview {
  readonly status: Verdict['status'];
  readonly packages: readonly PackageRelease[];
  readonly skipped: readonly Skipped[];
}

/** npm publishes nothing that is private, or that lacks a name or a version. */
function publishedIn(tree: Tree): Map<string, WorkspacePackage> {
  return new Map(
    workspacePackages(tree).flatMap((owner) => {
      const { name, manifest } = owner;
      const isPrivate = manifest.private === true || manifest.private === 'true';
      return name === undefined || isPrivate || manifest.version === undefined
        ? []
        : [[name, owner] as const];
    }),
  );
}

function versionOf({ manifest: { version }, manifestPath }: WorkspacePackage): SemVer {
  const parsed = typeof version === 'string' ? semver.parse(version) : null;
  if (parsed) return parsed;
  throw new ArgumentError(
    `${manifestPath} has the version ${JSON.stringify(version)}, which is not like 1.2.3.`,
  );
}

/** What was public at the last release stays in view, though the policy has stopped naming it. */
function policyAcross({ before, after }: Change): Policy {
  const now = policyIn(after);
  const old = hasPolicy(before) ? policyIn(before) : now;
  const [was, is = []] = [old.api?.entryPoints, now.api?.entryPoints];
  const entryPoints = was && [...new Set([...was, ...is.filter((glob) => !glob.startsWith('!'))])];
  return { ...now, api: { entryPoints }, generated: [...(old.generated ?? []), ...(now.generated ?? [])] };
}

function statusOf(from: SemVer, to: SemVer, { bump }: PackageChange): PackageRelease['status'] {
  if (!suffices(from, to, bump)) return 'too-low';
  if (to.compare(from) > 0) return 'ok';
  return bump === 'none' ? 'unchanged' : 'unreleased';
}

/** A damaged manifest would pass for a package that was removed. */
function assertManifestsParse(tree: Tree): void {
  for (const { manifestPath } of workspacePackages(tree)) {
    try {
      JSON.parse(plainText(tree.read(manifestPath) ?? ''));
    } catch (error) {
      throw new ArgumentError(`${manifestPath} does not parse: ${messageOf(error)}`, { cause: error });
    }
  }
}

export function reviewRelease(change: Change, explain: boolean): ReleaseReview {
  assertManifestsParse(change.after);
  const [olds, news] = [publishedIn(change.before), publishedIn(change.after)];
  if (olds.size + news.size === 0)
    throw new ArgumentError('No package here is published: each is private, or lacks a name or a version.');
  const changesets = new Changesets(change.after);
  const context = createContext(change, policyAcross(change), {}, () => undefined);
  const skipped = gapsIn(context);

  const packages = sorted(new Set([...olds.keys(), ...news.keys()])).map((name): PackageRelease => {
    const [old, now] = [olds.get(name), news.get(name)];
    const from = old && versionOf(old);
    const known = { name, path: (now ?? old)?.manifestPath ?? '', from: from?.version };
    if (!now) return { ...known, status: 'removed' };
    const { version: to, paths } = changesets.planFor(name, versionOf(now));
    const planned = { ...known, to: to.version, changesets: paths };
    if (!from) return { ...planned, status: 'new' };
    const own = changeIn(context, name, explain);
    const { bump } = own;
    const least =
      bump === 'major' || bump === 'minor' ? raised(from, levelFor(bump, from)).version : undefined;
    return { ...planned, status: statusOf(from, to, own), least, ...own };
  });
  return {
    status: packages.some(({ status }) => status === 'too-low') ? 'REJECTED' : 'ACCEPTED',
    packages,
    skipped,
  };
}
