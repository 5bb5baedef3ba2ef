import semver from 'semver';
import { withCheckout } from '../../engine/checkout.js';
import { type PackageRelease, type ReleaseReview, reviewRelease } from '../../engine/release/review.js';
import { levelFor } from '../../engine/release/versions.js';
import { printable } from '../../support/terminal.js';
import { counted } from '../../support/words.js';
import { attachmentLines, describeSkipped, hanging, placeOf } from '../../verdict/output/wording.js';
import type { Violation } from '../../verdict/violation.js';
import { print } from './report.js';

export interface ReleaseOptions {
  readonly since: string;
  readonly format: 'text' | 'json';
  readonly explain?: boolean;
  readonly root?: string;
}

const CHANGES = {
  major: 'breaks its API',
  minor: 'adds to its API',
  patch: 'keeps its API',
  none: 'is unchanged',
};

export async function runRelease({ since, format, explain = false, root }: ReleaseOptions): Promise<void> {
  const review = await withCheckout(root, (checkout) => reviewRelease(checkout, since, explain));
  process.exitCode = review.status === 'ACCEPTED' ? 0 : 1;
  await print(format === 'json' ? `${JSON.stringify(review, null, 2)}\n` : formatRelease(review, explain));
}

function headline({ name, status, from, to, bump, changesets = [] }: PackageRelease): string {
  const versions = [...new Set([from, to])].filter(Boolean).join(' -> ');
  const source = changesets.length > 0 ? ` (${counted(changesets.length, 'changeset')})` : '';
  const change = bump && status !== 'unchanged' ? `: ${CHANGES[bump]}` : '';
  return `${status.padEnd(10)} ${name} ${versions}${source}${change}`;
}

function describeBreak(violation: Violation): string {
  return [`${placeOf(violation)} ${violation.error}`, ...attachmentLines(violation)].join('\n');
}

function remedy({ from = '', least, bump }: PackageRelease): string {
  if (least === undefined || (bump !== 'major' && bump !== 'minor'))
    return `The version went down from ${from}.`;
  const old = new semver.SemVer(from);
  const aside =
    old.prerelease.length > 0
      ? ' If only prereleases had this API, compare with the last stable release.'
      : '';
  return `Release it as ${least} or higher, or add a ${levelFor(bump, old)} changeset.${aside}`;
}

function details(release: PackageRelease, explain: boolean): string[] {
  const { status, breaks = [], warnings = [], exports = [] } = release;
  const notes = explain
    ? warnings.map((warning) => `warning: ${describeBreak(warning)}`)
    : warnings.slice(0, 1).map(() => `${counted(warnings.length, 'warning')}, which --explain shows.`);
  if (status !== 'too-low') return [...(explain ? breaks.map(describeBreak) : []), ...notes];
  const additions = exports.map(
    ({ path, symbol, change }) => `${path}: ${symbol} was ${change === 'added' ? change : 'extended'}.`,
  );
  return [...(breaks.length > 0 ? breaks.map(describeBreak) : additions), ...notes, remedy(release)];
}

function formatRelease({ status, packages, skipped }: ReleaseReview, explain: boolean): string {
  const low = packages.filter((release) => release.status === 'too-low').length;
  const lines = [
    ...packages.flatMap((release) => [
      headline(release),
      ...details(release, explain).map((text) => `  ${text}`),
    ]),
    ...skipped.map((gap) => `skipped ${describeSkipped(gap)}`),
    low > 0 ? `${status}: ${counted(low, 'package')} numbered too low` : status,
  ];
  return lines.map((line) => `${hanging(printable(line), '    ')}\n`).join('');
}
