import type { Locate } from '../../mutation/draft.js';
import type { ChangeAttribution } from './attribution.js';
import { describeCall, findEnded } from './calls.js';
import type { AgentEvent, ToolCall } from './events.js';
import { attributeToRun, isSameWriter } from './run-files.js';
import type { OpenCall } from './state.js';
import { noteRewiring } from './wiring.js';

/** Brings the attribution up to an event. Returns the write or command whose end the event reports. */
export function catchUp(
  attribution: ChangeAttribution,
  event: AgentEvent,
  locate: Locate,
): OpenCall | undefined {
  const { moment, call } = event;
  const kind = call?.action.kind;
  if (moment === 'after' && call && (kind === 'write' || kind === 'command'))
    return end(attribution, event, call, locate);
  if (call) attribution.account();
  else closeAll(attribution, event);
  return undefined;
}

function end(attribution: ChangeAttribution, event: AgentEvent, call: ToolCall, locate: Locate): OpenCall {
  const reported = describeCall(event, call);
  const ended = findEnded(attribution.calls, reported, call.action.kind === 'write') ?? reported;
  const { action, ranFrom, failed } = call;
  const paths = action.kind === 'write' ? action.paths.flatMap((path) => locate(path) ?? []) : undefined;
  attribution.account({ call: ended, paths: failed && paths ? [] : paths, ranFrom });
  attribution.calls = attribution.calls.filter((open) => open !== ended);

  const run = attribution.run(event.session);
  run.hearsEnds = true;
  noteRewiring(run, ended, attribution.now);
  for (const path of ended.approvalsMeanwhile ?? [])
    run.distrusted.set(path, attribution.store.put(attribution.now.read(path)));
  // Another event may have seen the file first, and could not tell then that this call had altered it.
  for (const [path, expected] of failed ? [] : (ended.writes ?? [])) {
    const to = attribution.store.put(attribution.now.read(path));
    if (to === expected.to || to === expected.from) continue;
    attributeToRun(attribution, run, path, { from: run.files.get(path)?.latest ?? expected.from, to }, ended);
    run.hasNews = true;
  }
  return ended;
}

/** Between turns, none of an agent's calls is under way. */
function closeAll(attribution: ChangeAttribution, event: AgentEvent): void {
  // Such a command was refused at the prompt, so what has changed since is the user's.
  if (event.moment !== 'finish' && attribution.run(event.session).hearsEnds)
    attribution.calls = attribution.calls.filter((open) => open.writes || !isSameWriter(open, event));
  attribution.account();
  for (const open of attribution.calls)
    if (isSameWriter(open, event)) noteRewiring(attribution.run(event.session), open, attribution.now);
  attribution.calls = attribution.calls.filter((open) => !isSameWriter(open, event));
}
