import { excerpt } from '../../../support/text.js';
import { toTreePath } from '../../../files/paths.js';
import type { RuleContext } from '../../context.js';
import { pairBy } from '../pair-by.js';
import { laxnessOf } from './arguments.js';
import { isKnownTool, type CheckCommand, commandTextOf } from './runs.js';
import { worse } from './shell.js';

/** How one check fares worse. `what` completes a sentence about the script or job that ran it. */
export interface RunLoss<Placed extends CheckCommand> {
  readonly old: Placed;
  readonly next?: Placed;
  readonly what: string;
  readonly isCertain: boolean;
}

export interface CommandComparison<Placed extends CheckCommand> {
  readonly pairs: readonly (readonly [Placed, Placed])[];
  readonly losses: readonly RunLoss<Placed>[];
}

const TESTING = /^(test|coverage)$/;

function lossesOfPair<Placed extends CheckCommand>(
  old: Placed,
  next: Placed,
  isSplit: boolean,
  paths: () => readonly string[],
): RunLoss<Placed>[] {
  const name = `'${excerpt(commandTextOf(old), 60)}'`;
  if (worse(old.failure, next.failure) !== old.failure) {
    const isCertain = next.failure === 'ignored';
    return [
      {
        old,
        next,
        what: `${isCertain ? 'no longer fails' : 'may no longer fail'} when ${name} does`,
        isCertain,
      },
    ];
  }
  if (!isKnownTool(old.tool)) return [];
  return laxnessOf(old, next, paths).map(({ what, isCertain }) => ({
    old,
    next,
    what: `checks less, as ${old.tool} now ${what}`,
    isCertain: isCertain && !isSplit,
  }));
}

/** Whether a command names a file or folder that the change deletes. `prefix` leads to where it runs. */
export function wentWithItsFiles({ change }: RuleContext, prefix: string, { args }: CheckCommand): boolean {
  return args
    .flatMap((word) => word.split(' '))
    .some((word) => {
      const path = toTreePath(prefix + word);
      const isUnder = (other: string): boolean => `${other}/`.startsWith(`${path}/`);
      return (
        change.files.some((file) => file.after === null && isUnder(file.path)) &&
        !change.after.paths().some(isUnder)
      );
    });
}

/** Compares what two versions run. `placeOf` keeps apart the runs of different jobs for as long as it can. */
export function compareRuns<Placed extends CheckCommand>(
  before: readonly Placed[],
  after: readonly Placed[],
  placeOf: (run: Placed) => string,
  paths: () => readonly string[],
): CommandComparison<Placed> {
  const { pairs, lost, gained } = pairBy(
    before,
    after,
    (run) => `${placeOf(run)} ${run.failure} ${commandTextOf(run)}`,
    (run) => `${placeOf(run)} ${commandTextOf(run)}`,
    commandTextOf,
    (run) => `${placeOf(run)} ${run.script} ${run.tool}`,
    (run) => `${placeOf(run)} ${run.tool}`,
    (run) => run.tool,
  );
  const counted = ({ kind, failure }: CheckCommand): boolean => kind !== 'other' && failure !== 'ignored';
  const checks = pairs.filter(([old]) => counted(old));
  const changed = checks.flatMap(([old, next]) =>
    lossesOfPair(
      old,
      next,
      gained.some(({ tool }) => tool === old.tool),
      paths,
    ),
  );
  const gone = lost.filter(counted).flatMap((old): RunLoss<Placed> | [] => {
    const successors = gained.filter(
      ({ kind }) => kind === old.kind || (TESTING.test(kind) && TESTING.test(old.kind)),
    );
    const name = `'${excerpt(commandTextOf(old), 60)}'`;
    const [successor] = successors;
    if (
      successor &&
      isKnownTool(old.tool) &&
      !successors.some(({ tool }) => isKnownTool(tool)) &&
      successor.failure === 'counts'
    ) {
      return {
        old,
        next: successor,
        what: `runs '${excerpt(commandTextOf(successor), 60)}' in place of ${name}`,
        isCertain: false,
      };
    }
    if (successor)
      return successors.some(({ failure }) => failure === 'counts')
        ? []
        : {
            old,
            next: successor,
            what: `replaces ${name} with a command whose failure does not count`,
            isCertain: successor.failure === 'ignored',
          };
    // Another run of the tool may have been widened to do the work of both.
    const mayBeCovered =
      gained.some(({ kind }) => kind === 'other' || kind === 'check') ||
      after.some(
        (run) =>
          commandTextOf(run) === commandTextOf(old) ||
          (run.tool === old.tool && run.args.every((word) => /^(--)?run$/.test(word))),
      ) ||
      pairs.some(([was, is]) => is.tool === old.tool && commandTextOf(was) !== commandTextOf(is));
    return { old, what: `no longer runs ${name}`, isCertain: !mayBeCovered };
  });
  return { pairs: checks, losses: [...changed, ...gone] };
}
