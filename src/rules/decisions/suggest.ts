import { posix } from 'node:path';
import { isAccepted } from '../../decisions/record.js';
import { decisionsIn } from '../../decisions/store.js';
import { directoryOf, isInstalledPath, isSourcePath } from '../../files/paths.js';
import { layerOf } from '../../policy/layers.js';
import { newDependencies } from '../../project/dependencies/new-dependencies.js';
import { crossingOf } from '../../project/layer-crossings.js';
import { linksOf } from '../../project/links.js';
import { remember } from '../../support/memo.js';
import type { LayerDetails, RecordlessDetails } from '../../verdict/details.js';
import type { Message } from '../../verdict/message.js';
import type { Position } from '../../verdict/violation.js';
import type { RuleContext } from '../context.js';
import type { Check, FindingOf, Rule } from '../rule.js';
import { MESSAGES, SIGNS } from './messages.js';
import { ruleNamed } from './statement.js';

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

/** For each pair of layers that the policy lets meet and that had not, the import that joins them. */
function crossings(context: RuleContext, enforcing: readonly Check[]): Sign[] {
  const { before, policy } = context;
  if (!policy.layers) return [];
  // With nothing allowed, the layer rule reports every new crossing.
  const layers = Object.fromEntries(
    Object.entries(policy.layers).map(([name, { paths }]) => [name, { paths }]),
  );
  const hadMet = (from: string, to: string): boolean =>
    before.tree
      .paths()
      .some(
        (path) =>
          isSourcePath(path) &&
          layerOf(path, layers) === from &&
          linksOf(before, path).some((link) => crossingOf(link, layers)?.toLayer === to),
      );

  const firsts = new Map<string, Sign | undefined>();
  const found = ruleNamed(enforcing, 'layer').run({
    ...context,
    policy: { ...policy, layers },
    skip: () => {},
  });
  for (const crossing of found as FindingOf<LayerDetails>[]) {
    const { path, line, column, endLine, endColumn, fromLayer: from, toLayer: to } = crossing;
    if (!policy.layers[from]?.mayImport?.includes(to)) continue;
    remember(firsts, `${from}\0${to}`, () =>
      hadMet(from, to)
        ? undefined
        : { path, line, column, endLine, endColumn, sign: SIGNS.crossing({ from, to }) },
    );
  }
  return [...firsts.values()].filter((crossing) => crossing !== undefined);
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
