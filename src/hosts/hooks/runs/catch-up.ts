import type { Locate } from '../../../mutation/draft.js';
import type { HookEvent, ToolCall } from '../event.js';
import { describeCall, findEnded } from './calls.js';
import { hold, isSameWriter } from './holding.js';
import type { Ledger } from './ledger.js';
import type { OpenCall } from './state.js';
import { noteRewiring } from './wiring.js';

/** Brings the ledger up to an event. Returns the write or command whose end the event reports. */
export function catchUp(ledger: Ledger, event: HookEvent, locate: Locate): OpenCall | undefined {
  const { moment, call } = event;
  const kind = call?.action.kind;
  if (moment === 'after' && call && (kind === 'write' || kind === 'command'))
    return end(ledger, event, call, locate);
  if (call) ledger.account();
  else closeAll(ledger, event);
  return undefined;
}

function end(ledger: Ledger, event: HookEvent, call: ToolCall, locate: Locate): OpenCall {
  const reported = describeCall(event, call);
  const ended = findEnded(ledger.calls, reported, call.action.kind === 'write') ?? reported;
  const { action, ranFrom, failed } = call;
  const paths = action.kind === 'write' ? action.paths.flatMap((path) => locate(path) ?? []) : undefined;
  ledger.account({ call: ended, paths: failed && paths ? [] : paths, ranFrom });
  ledger.calls = ledger.calls.filter((open) => open !== ended);

  const run = ledger.run(event.session);
  run.hearsEnds = true;
  noteRewiring(run, ended, ledger.now);
  for (const path of ended.approvalsMeanwhile ?? [])
    run.distrusted.set(path, ledger.store.put(ledger.now.read(path)));
  // Another event may have seen the file first, and could not tell then that this call had altered it.
  for (const [path, expected] of failed ? [] : (ended.writes ?? [])) {
    const to = ledger.store.put(ledger.now.read(path));
    if (to === expected.to || to === expected.from) continue;
    hold(ledger, run, path, { from: run.files.get(path)?.latest ?? expected.from, to }, ended);
    run.hasNews = true;
  }
  return ended;
}

/** Between turns, none of an agent's calls is under way. */
function closeAll(ledger: Ledger, event: HookEvent): void {
  // Such a command was refused at the prompt, so what has changed since is the user's.
  if (event.moment !== 'finish' && ledger.run(event.session).hearsEnds)
    ledger.calls = ledger.calls.filter((open) => open.writes || !isSameWriter(open, event));
  ledger.account();
  for (const open of ledger.calls)
    if (isSameWriter(open, event)) noteRewiring(ledger.run(event.session), open, ledger.now);
  ledger.calls = ledger.calls.filter((open) => !isSameWriter(open, event));
}
