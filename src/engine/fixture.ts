import { posix } from 'node:path';
import { directoryOf, joinPath } from '../files/paths.js';
import type { Policy } from '../policy/schema.js';
import { asCheck, type Check, type Rule } from '../rules/rule.js';
import { PrewriteError } from '../support/errors.js';
import { placeOf } from '../verdict/output/wording.js';
import type { Violation } from '../verdict/violation.js';
import { checkTrees } from './pure.js';

/** A change to try a rule on. A path that `after` leaves out stays as it was, and null deletes it. */
export interface Fixture {
  readonly before?: Readonly<Record<string, string>>;
  readonly after: Readonly<Record<string, string | null>>;
  readonly policy?: Policy;
  /** Set this for a rule that is about the paths of files, so that a rename may be a finding. */
  readonly dependsOnPaths?: boolean;
}

type Texts = Record<string, string>;

function findingsOf(
  rules: readonly (Rule | Check)[],
  policy: Policy,
  before: Texts,
  after: Texts,
): Violation[] {
  const names = new Set(rules.flatMap((rule) => asCheck(rule).rules.map(({ name }) => name)));
  const { violations, warnings } = checkTrees({ before, after, policy, rules });
  const own = [...violations, ...warnings].filter(({ rule }) => names.has(rule));
  const failure = own.find(({ gate }) => gate === 'GATE_ERROR');
  if (failure) throw new PrewriteError(failure.error);
  return own;
}

/** The findings of some rules on a fixture. Throws if one fails, or blames the same code once it is old. */
export function runFixture(
  rules: readonly (Rule | Check)[],
  { before = {}, after: edits, policy = {}, dependsOnPaths }: Fixture,
): Violation[] {
  const files = Object.entries({ ...before, ...edits }).filter(
    (entry): entry is [string, string] => entry[1] !== null,
  );
  const after = Object.fromEntries(files);
  const findings = findingsOf(rules, policy, before, after);
  const blamed = new Set(findings.map(({ path }) => path));
  const renamed = (path: string): string => joinPath(directoryOf(path), `moved-${posix.basename(path)}`);
  const laterChanges = {
    'its lines move down': files.map(([path, text]) => [path, blamed.has(path) ? `\n${text}` : text]),
    'its file is renamed': files.map(([path, text]) => [
      blamed.has(path) && !dependsOnPaths ? renamed(path) : path,
      text,
    ]),
  };
  for (const [what, later] of Object.entries(laterChanges)) {
    const [old] = findingsOf(rules, policy, after, Object.fromEntries(later) as Texts);
    if (old)
      throw new PrewriteError(`'${old.rule}' blames old code when ${what}: ${placeOf(old)} ${old.error}`);
  }
  return findings;
}
