import { toTreePath } from '../../../files/paths.js';
import { match } from '../../../support/match.js';
import type { Message } from '../../../verdict/message.js';
import type { RuleContext } from '../../context.js';
import { laxnessOf } from './arguments.js';
import { RUN_CHANGES } from './messages.js';
import { type CheckCommand, commandTextOf, isKnownTool } from './runs.js';
import { worse } from './shell.js';

/** How one check fares worse.  */
export interface RunLoss<Placed extends CheckCommand> {
  readonly old: Placed;
  readonly next?: Placed;
  readonly what: Message<string>;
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
  const command = commandTextOf(old);
  const isIgnored = next.failure === 'ignored';
  const ofFailure =
    worse(old.failure, next.failure) === old.failure
      ? []
      : [
          {
            old,
            next,
            what: RUN_CHANGES.failureIgnored({ command, isCertain: isIgnored }),
            isCertain: isIgnored,
          },
        ];
  const ofArguments = (isKnownTool(old.tool) ? laxnessOf(old, next, paths) : []).map(
    ({ what, isCertain }) => ({
      old,
      next,
      what: RUN_CHANGES.checksLess({ tool: old.tool, change: what }),
      isCertain: isCertain && !isSplit,
    }),
  );
  return [...ofFailure, ...ofArguments];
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
  const { pairs, lost, gained } = match(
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
    const command = commandTextOf(old);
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
        what: RUN_CHANGES.replaced({ command, successor: commandTextOf(successor) }),
        isCertain: false,
      };
    }
    if (successor)
      return successors.some(({ failure }) => failure === 'counts')
        ? []
        : {
            old,
            next: successor,
            what: RUN_CHANGES.replacedByUnchecked({ command }),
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
    return { old, what: RUN_CHANGES.dropped({ command }), isCertain: !mayBeCovered };
  });
  return { pairs: checks, losses: [...changed, ...gone] };
}
