import { posix } from 'node:path';
import { isAccepted } from '../../decisions/record.js';
import { decisionsIn } from '../../decisions/store.js';
import { directoryOf, isInstalledPath } from '../../files/paths.js';
import { newDependencies } from '../../project/dependencies/new-dependencies.js';
import type { RecordlessDetails } from '../../verdict/details.js';
import type { Message } from '../../verdict/message.js';
import type { Position } from '../../verdict/violation.js';
import type { RuleContext } from '../context.js';
import type { Check, FindingOf, Rule } from '../rule.js';
import { firstCrossings } from './crossings.js';
import { MESSAGES, SIGNS } from './messages.js';

/** Something in a change that looks like an architectural decision. */
interface Sign extends Partial<Position> {
  readonly path: string;
  readonly sign: Message<string>;
  /** A record that has this word has dealt with it. */
  readonly subject?: string;
}

const SAMPLES = /(^|\/)(_*(fixtures?|tests?|mocks)_*|e2e|examples?|templates?|dist|build)\//;
const SERVICE = /^(?:services|apps)\/[^/]+(?=\/)/;

function dependencies({ change }: RuleContext): Sign[] {
  return newDependencies(change)
    .filter(
      ({ kind, name, path }) =>
        (kind === 'dependency' || kind === 'catalog') && !name.startsWith('@types/') && !SAMPLES.test(path),
    )
    .map(({ name, path, position }) => ({
      path,
      ...position,
      sign: SIGNS.dependency({ name }),
      subject: name,
    }));
}

function units({ change }: RuleContext): Sign[] {
  const arrivals = change.files.filter(
    ({ path, before }) => before === null && !SAMPLES.test(path) && !isInstalledPath(path),
  );
  const signs = new Map<string, Sign>();
  const renamed = new Set<string>();
  for (const { path, movedFrom, after } of arrivals) {
    const isPackage =
      posix.basename(path) === 'package.json' && path.includes('/') && /"name"\s*:/.test(after ?? '');
    const service = SERVICE.exec(path)?.[0];
    const folder = isPackage ? directoryOf(path) : service;
    if (folder === undefined || (!isPackage && change.before.isDirectory(folder))) continue;
    if (movedFrom && (isPackage || SERVICE.test(movedFrom))) renamed.add(folder);
    if (isPackage || !signs.has(folder)) {
      signs.set(folder, {
        path,
        sign: SIGNS[isPackage ? 'package' : 'service']({ folder }),
        subject: folder,
      });
    }
  }
  return [...signs].filter(([folder]) => !renamed.has(folder)).map(([, sign]) => sign);
}

function crossings(context: RuleContext, enforcing: readonly Check[]): Sign[] {
  return firstCrossings(context, enforcing).map(({ from, to, ...place }) => ({
    ...place,
    sign: SIGNS.crossing({ from, to }),
  }));
}

export const suggestedRecord = (enforcing: readonly Check[]): Rule<FindingOf<RecordlessDetails>> => ({
  name: 'decision-suggested',
  gate: 'DECISION_VIOLATED',
  severity: 'warn',
  *check(context) {
    const { change, policy } = context;
    const [before, after] = [decisionsIn(change.before, policy), decisionsIn(change.after, policy)];
    const keepsRecords =
      policy.decisions !== undefined || before.folders.some((folder) => change.before.isDirectory(folder));
    if (!keepsRecords || change.files.some((file) => file.before === null && after.at(file.path))) return;

    const isDecided = (subject: string): boolean =>
      before.all().some(
        (record) =>
          isAccepted(record) &&
          `${record.title} ${record.decision}`
            .toLowerCase()
            .split(/[^\w@/.-]+|\.(?!\w)/)
            .includes(subject.toLowerCase()),
      );
    for (const { sign, subject, ...place } of [
      ...dependencies(context),
      ...units(context),
      ...crossings(context, enforcing),
    ]) {
      if (subject !== undefined && isDecided(subject)) continue;
      yield { ...place, message: MESSAGES.suggested({ sign }) };
    }
  },
});
