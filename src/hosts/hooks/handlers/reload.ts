import type { HookContext } from '../context.js';
import type { Answer } from '../event.js';

/** Keeps the host from loading settings with which a command has stopped the hooks. The person may stop them. */
export function beforeReload({ run, event, log }: HookContext): Answer {
  const isBusy = run.openCalls.some(({ writes }) => writes === undefined);
  const file = event.disabledBy?.find(
    ({ changedAt }) => isBusy || changedAt <= (run.state.commandEndedAt ?? 0),
  );
  if (file === undefined) return {};
  const cause = `A command changed ${file.path} so as to stop the hooks, and prewrite kept it from being loaded.`;
  log({ outcome: 'denied', cause });
  return {
    objection: cause,
    toPerson: `${cause} The next session will load it, unless you undo the change.`,
  };
}
