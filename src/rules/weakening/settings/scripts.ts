import { directoryOf } from '../../../files/paths.js';
import { messageKey } from '../../../verdict/message.js';
import type { RuleContext } from '../../context.js';
import type { Rule } from '../../rule.js';
import { compareRuns, wentWithItsFiles } from './lost-runs.js';
import { MESSAGES } from './messages.js';
import { type CheckCommand, commandTextOf, kindOfScript, runsOfNamed, scriptsOf } from './runs.js';
import { weakenedTasks } from './tasks.js';
import { findingFor, type Loss, type SettingsVersions, settingsVersionsOf } from './versions.js';

const NAME = 'script-weakened';

function lossesIn(context: RuleContext, { path, before, after }: SettingsVersions): Loss[] {
  const [old, next] = [scriptsOf(before), scriptsOf(after)];
  if (JSON.stringify([...old]) === JSON.stringify([...next])) return [];
  const prefix = directoryOf(path) && `${directoryOf(path)}/`;
  const paths = (): string[] =>
    context.after.tree
      .paths()
      .filter((file) => file.startsWith(prefix))
      .map((file) => file.slice(prefix.length));
  const ofNewScripts = [...next.keys()]
    .filter((name) => !old.has(name))
    .flatMap((name) => runsOfNamed(name, next));
  const isRunElsewhere = (run: CheckCommand): boolean =>
    [...next.keys()].some((name) =>
      runsOfNamed(name, next).some((other) => other.tool === run.tool && other.failure === 'counts'),
    );
  const found = [...old.keys()]
    .filter((name) => kindOfScript(name) !== 'other')
    .flatMap((name) => {
      const isRemoved = !next.has(name);
      // A script that is gone may have been renamed.
      const { losses } = compareRuns(
        runsOfNamed(name, old),
        isRemoved ? ofNewScripts : runsOfNamed(name, next),
        () => '',
        paths,
      );
      return losses
        .filter(({ old: run, next: successor }) => successor ?? !wentWithItsFiles(context, prefix, run))
        .map(({ old: run, next: successor, what, isCertain }) => ({
          // One `|| true` hides the failure of every command before it.
          cause:
            successor && successor.failure !== run.failure && what.id !== 'checksLess'
              ? `${run.script}`
              : `${run.script} ${commandTextOf(run)} ${messageKey(what)}`,
          isOwn: old.get(name) !== next.get(name),
          loss: {
            message:
              isRemoved && !successor
                ? MESSAGES.scriptRemoved({ name, command: commandTextOf(run) })
                : MESSAGES.scriptWeakened({ name, change: what }),
            isCertain: isCertain && !(isRemoved && isRunElsewhere(run)),
            near: ['"scripts"', `"${name}"`],
            before: old.get(name),
            after: next.get(name),
          },
        }));
    });
  // One edit shows in every script that calls the edited one.
  const ownLast = found.toSorted((a, b) => Number(a.isOwn) - Number(b.isOwn));
  return [...new Map(ownLast.map(({ cause, loss }) => [cause, loss])).values()];
}

export const scriptWeakened: Rule = {
  name: NAME,
  gate: 'CHECKS_WEAKENED',
  check: (context) => [
    ...settingsVersionsOf(context, NAME, /(^|\/)package\.json$/)
      .filter(({ before, after }) => before !== null && after !== null)
      .flatMap((file) => lossesIn(context, file).map((loss) => findingFor(context, file.path, loss))),
    ...weakenedTasks(context),
  ],
};
