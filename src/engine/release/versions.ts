import semver, { type SemVer } from 'semver';
import type { Diff } from '../../verdict/verdict.js';

export type Bump = Diff['bump'];
export type Level = Exclude<Bump, 'none'>;

export const LEVELS = ['major', 'minor', 'patch'] as const;

const coreOf = ({ major, minor, patch }: SemVer): string => `${major}.${minor}.${patch}`;

/** The part of the number that must rise. By npm's rule, a break raises the first part that is not zero. */
export function levelFor(bump: Level, { major, minor }: SemVer): Level {
  if (major > 0) return bump;
  return bump === 'major' && minor > 0 ? 'minor' : 'patch';
}

export function raised(version: SemVer, level: Level): SemVer {
  return new semver.SemVer(version.version).inc(level);
}

/** Whether a version is high enough for a change since another. */
export function suffices(from: SemVer, to: SemVer, bump: Bump): boolean {
  const order = to.compare(from);
  // Changes that leave the API alone, such as those to tests, call for no release.
  if (bump === 'none' || bump === 'patch') return order >= 0;
  if (order <= 0) return false;
  // One prerelease promises nothing to the next of the same version.
  if (to.prerelease.length > 0 && coreOf(from) === coreOf(to)) return true;
  return semver.gte(coreOf(to), raised(from, levelFor(bump, from)));
}
