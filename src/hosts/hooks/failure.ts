// This file needs no library to load, since a missing one is among the failures that it answers.
import { readFileSync } from 'node:fs';
import type * as Yaml from 'yaml';
import { messageOf } from '../../support/errors.js';
import { lazyLibrary } from '../../support/lazy.js';
import { objectIn } from '../../support/record.js';
import { printable } from '../../support/terminal.js';
import { isBusy } from '../resident/address.js';
import type { Adapter, Payload } from './adapters/adapter.js';
import { type Answer, type HookEvent, STILL_CHECKING } from './event.js';
import { installCommand } from './install.js';
import { appendToLog } from './log.js';
import { namedRoots, policyFilesOf } from './route.js';

/** What a hook knows of its event so far. */
export interface Progress {
  adapter: Adapter;
  input: string;
  event?: HookEvent;
}

/** Whether a policy asks for observe mode. It throws, and so enforces, unless the policy parses. */
function observes(root: string): boolean {
  const { parse } = lazyLibrary<typeof Yaml>('yaml')();
  const [path] = policyFilesOf(root);
  const policy: unknown = path && parse(readFileSync(path, 'utf8'), { logLevel: 'error', merge: true });
  return objectIn(objectIn(policy).hooks).mode === 'observe';
}

function attempt<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

function causeOf(error: unknown, root: string | undefined): string {
  const cause = printable(messageOf(error)).slice(0, 4000);
  if (root === undefined || !/^Cannot find (package|module)/.test(cause)) return cause;
  return `${cause.split('\n', 1)[0]}. Run \`${attempt(() => installCommand(root))}\` in ${root}.`;
}

function refusal(cause: string): Answer {
  return { objection: `prewrite refused this write, because it could not check it. ${cause}` };
}

/** Without a verdict, a write is refused, and a finish is held up once or while the check goes on. The rest goes on. */
export function answerFailure(
  error: unknown,
  event: HookEvent,
  root: string | undefined,
  goesOn: boolean = false,
): Answer {
  const cause = causeOf(error, root) + (goesOn ? ` ${STILL_CHECKING}` : '');
  const observed = root !== undefined && attempt(() => observes(root));
  if (root !== undefined) attempt(() => appendToLog(root, event, { outcome: 'failed', observed, cause }));
  const unchecked = `prewrite could not check this run's changes. ${cause}`;
  if (event.moment === 'finish')
    return !observed && (goesOn || event.sentBack === false)
      ? {
          objection:
            event.hidesNotices && !goesOn ? `${unchecked} If that stays so, tell the user.` : unchecked,
        }
      : { toPerson: unchecked };
  if (observed) return {};
  if (event.moment === 'after') return event.call?.action.kind === 'read' ? {} : { toModel: unchecked };
  return event.call?.action.kind === 'write' ? refusal(cause) : {};
}

/** Answers a failure of the hook itself, and ends the processes that have hung. One that is merely slow goes on. */
export function replyToFailure(
  error: unknown,
  { adapter, input, event = salvage(adapter, input) }: Progress,
  late: Iterable<number>,
): Payload | undefined {
  let goesOn = false;
  for (const pid of late) {
    // Connecting has made the checkout's folder the working directory.
    if (attempt(() => isBusy(process.cwd(), pid))) goesOn = true;
    else attempt(() => process.kill(pid, 'SIGKILL'));
  }
  if (event === undefined) {
    const observed = attempt(() => namedRoots({ cwd: process.cwd() }).some(observes));
    const answer = observed ? {} : refusal(causeOf(error, undefined));
    return adapter.reply(answer, { name: adapter.writeEvent, moment: 'before' });
  }
  const roots = attempt(() => namedRoots(event));
  const isOutside =
    roots?.length === 0 && event.call?.action.kind === 'write' && event.call.action.paths.length > 0;
  return adapter.reply(isOutside ? {} : answerFailure(error, event, roots?.[0], goesOn), event);
}

/** Reads what it can of broken input, so that what is plainly not a write is not refused as one. */
function salvage(adapter: Adapter, input: string): HookEvent | undefined {
  const fields = [...input.matchAll(/"(hook_event_name|tool_name|toolName)"\s*:\s*"([^"\\]*)"/g)];
  const payload = Object.fromEntries(
    fields.map(([, name = '', value]) => [name, value]).reverse(),
  ) as Payload;
  return attempt(() => adapter.read(payload));
}
