import semver, { type SemVer } from 'semver';
import type { Change } from '../../files/change.js';
import { changeOf } from '../../files/compare-trees.js';
import { isSourcePath } from '../../files/paths.js';
import type { Tree } from '../../files/tree.js';
import { isApprovalPath } from '../../policy/approval-record.js';
import { hasPolicy, policyIn } from '../../policy/load.js';
import type { Policy } from '../../policy/schema.js';
import { packageOwning, type WorkspacePackage, workspacePackages } from '../../project/workspaces.js';
import { BUILT_IN_CHECKS } from '../../rules/index.js';
import { ArgumentError, messageOf, PrewriteError } from '../../support/errors.js';
import { sorted } from '../../support/order.js';
import { plainText } from '../../support/text.js';
import { isPastLimits, whyUnreadable } from '../../syntax/readable.js';
import { bumpOf, type ExportChange, makeVerdict, type Skipped, type Verdict } from '../../verdict/verdict.js';
import type { Violation } from '../../verdict/violation.js';
import { revisionBaseline } from '../baselines.js';
import type { Checkout } from '../checkout.js';
import { Evaluator } from '../evaluator.js';
import { Changesets } from './changesets.js';
import { type Bump, levelFor, raised, suffices } from './versions.js';

export interface PackageChange {
  readonly bump: Bump;
  readonly exports: readonly ExportChange[];
  readonly breaks: readonly Violation[];
  /** Changes that call for no major version: unproved breaks, and those that only some kinds of code feel. */
  readonly warnings: readonly Violation[];
}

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
  // A team can stop a break from blocking its work, and the break is one all the same.
  const rejecting = BUILT_IN_CHECKS.flatMap(({ rules }) => rules).filter(
    ({ severity = 'reject' }) => severity === 'reject',
  );
  const severity = Object.entries(now.severity ?? {}).filter(
    ([name, chosen]) => chosen === 'reject' || !rejecting.some((rule) => rule.name === name),
  );
  return {
    severity: Object.fromEntries(severity),
    api: { entryPoints },
    generated: [...(old.generated ?? []), ...(now.generated ?? [])],
  };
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

/** Where the comparison may have missed a break for a fault that can be mended, there is no answer. */
function assertCompared({ violations, skipped }: Verdict, { files }: Change): void {
  const failure = violations.find(({ gate }) => gate === 'GATE_ERROR');
  if (failure) throw new PrewriteError(failure.error);
  for (const file of files.filter(({ path }) => skipped.some((gap) => gap.path === path))) {
    const { path, after } = file;
    if (isPastLimits(file))
      throw new ArgumentError(
        `${path} is past the limits, so nothing was compared. List it under \`generated\`.`,
      );
    if (after !== null && isSourcePath(path) && whyUnreadable(path, after))
      throw new ArgumentError(`${path} does not parse, so its signatures were not compared.`);
  }
}

function bumpFor({ violations, warnings, diff: { exports } }: Verdict, isTouched: boolean): Bump {
  if (violations.length > 0) return 'major';
  // A warning tells of an addition if what it names had no form before. A narrower result is none.
  const isAddition = (found: Violation): boolean => found.before === undefined && !('unproved' in found);
  const isExtended = exports.some(({ breaking }) => !breaking) || warnings.some(isAddition);
  return isExtended ? 'minor' : bumpOf([], isTouched || exports.length > 0);
}

/** One package's share of a change, approved or not. */
function changeIn(
  change: Change,
  packageName: string,
  explain: boolean,
): PackageChange & Pick<Verdict, 'skipped'> {
  const policy = policyAcross(change);
  const { verdict } = new Evaluator({ policy: {}, checks: BUILT_IN_CHECKS }).evaluateNow({
    base: change.before,
    proposed: change.after,
    change,
    amendPolicy: () => policy,
    trust: { distrusted: new Set(change.after.paths().filter(isApprovalPath)) },
    only: ({ affectsVersion = false }) => affectsVersion,
    packageName,
    explain,
  });
  assertCompared(verdict, change);
  const {
    violations: breaks,
    warnings,
    diff: { exports },
  } = verdict;
  const isTouched = change.files.some(
    ({ path, after }) =>
      packageOwning(after === null ? change.before : change.after, path)?.name === packageName,
  );
  const skipped = verdict.skipped.map(({ path, reason }) => ({ path, reason }));
  return { bump: bumpFor(verdict, isTouched), exports, breaks, warnings, skipped };
}

/** Holds each package's API change since a revision against its version. */
export async function reviewRelease(
  checkout: Checkout,
  since: string,
  explain: boolean,
): Promise<ReleaseReview> {
  const { base, current } = await revisionBaseline(checkout, since).trees();
  const change = changeOf(base, current);
  assertManifestsParse(change.after);
  const [olds, news] = [publishedIn(change.before), publishedIn(change.after)];
  if (olds.size + news.size === 0)
    throw new ArgumentError('No package here is published: each is private, or lacks a name or a version.');
  const changesets = new Changesets(change.after);
  const versions = new Map([...news].map(([name, now]) => [name, versionOf(now)]));
  const skipped: Skipped[] = [];

  const packages = sorted(new Set([...olds.keys(), ...news.keys()])).map((name): PackageRelease => {
    const [old, now] = [olds.get(name), news.get(name)];
    const from = old && versionOf(old);
    const known = { name, path: (now ?? old)?.manifestPath ?? '', from: from?.version };
    if (!now) return { ...known, status: 'removed' };
    const { version: to, paths } = changesets.planFor(name, versionOf(now), versions);
    const planned = { ...known, to: to.version, changesets: paths };
    if (!from) return { ...planned, status: 'new' };
    const { skipped: gaps, ...own } = changeIn(change, name, explain);
    skipped.push(...gaps);
    const { bump } = own;
    const least =
      bump === 'major' || bump === 'minor' ? raised(from, levelFor(bump, from)).version : undefined;
    return { ...planned, status: statusOf(from, to, own), least, ...own };
  });
  return {
    status: packages.some(({ status }) => status === 'too-low') ? 'REJECTED' : 'ACCEPTED',
    packages,
    skipped: makeVerdict({ skipped }).skipped,
  };
}
