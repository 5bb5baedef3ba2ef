import type { Locate } from '../../mutation/draft.js';
import type { ChangeAttribution } from './attribution.js';
import { CLOCK_SLACK, describeCall, findEnded } from './calls.js';
import type { AgentEvent, ToolCall } from './events.js';
import { noteLostValues } from './lost-values.js';
import { attributeToRun, disown, isSameWriter, unexplainedOf } from './run-files.js';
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
  attribution.hearApprovals();
  attribution.background.hear(event);
  const ends = moment === 'after' && call && (kind === 'write' || kind === 'command');
  const ended = ends ? end(attribution, event, call, locate) : undefined;
  if (!call && moment !== 'other') closeAll(attribution, event);
  else if (!ends) attribution.account();
  attribution.recover(event.session);
  return ended;
}

function end(attribution: ChangeAttribution, event: AgentEvent, call: ToolCall, locate: Locate): OpenCall {
  const reported = describeCall(event, call);
  const ended = findEnded(attribution.calls, reported, call.action.kind === 'write') ?? reported;
  const { action, ranFrom, failed } = call;
  const paths = action.kind === 'write' ? action.paths.flatMap((path) => locate(path) ?? []) : undefined;
  const command = action.kind === 'command' ? action.command : undefined;
  attribution.account({ call: ended, paths: failed && paths ? [] : paths, command, ranFrom });
  blameApprovals(attribution, ended, ranFrom);
  if (!paths) attribution.background.commandEnded(ended, call.continues === true);
  attribution.calls = attribution.calls.filter((open) => open !== ended);

  const run = attribution.run(event.session);
  run.hearsEnds = true;
  noteRewiring(run, ended, attribution.now);
  noteLostValues(run, ended, attribution.now);
  for (const path of ended.approvalsMeanwhile ?? [])
    run.distrusted.set(path, attribution.keep(path, attribution.now.read(path)));
  // Another event may have seen the file first, and could not tell then that this call had altered it.
  for (const [path, expected] of failed ? [] : (ended.writes ?? [])) {
    const to = attribution.keep(path, attribution.now.read(path));
    if (to === expected.to || to === expected.from) continue;
    const from = run.files.get(path)?.latest ?? expected.from;
    attributeToRun(attribution, run, path, { from, to }, { by: ended });
    run.hasNews = true;
  }
  return ended;
}

/** Between turns, none of an agent's calls is under way. */
function closeAll(attribution: ChangeAttribution, event: AgentEvent): void {
  const run = attribution.run(event.session);
  const commands = attribution.calls.filter((open) => !open.writes && isSameWriter(open, event));
  // The host may also have died in the middle of one, so the person is told of what has changed since.
  const wasCutOff = event.moment === 'start' && commands.length > 0;
  if (wasCutOff) attribution.background.commandEnded(event, false);
  if (wasCutOff && commands.some(({ credited }) => credited)) unexplainedOf(run);
  // Such a command was refused at the prompt, or its host was closed there, so what has changed since is the user's.
  if (event.moment !== 'finish' && run.hearsEnds) {
    attribution.calls = attribution.calls.filter((open) => !commands.includes(open));
    for (const [path, change] of commands.flatMap(({ credited = [] }) => [...credited]).reverse())
      disown(run, path, change);
  }
  attribution.account();
  if (wasCutOff) attribution.background.endTurn(event.session);
  for (const open of attribution.calls.filter((call) => isSameWriter(call, event))) {
    noteRewiring(run, open, attribution.now);
    noteLostValues(run, open, attribution.now);
    if (event.moment !== 'start') blameApprovals(attribution, open);
  }
  attribution.calls = attribution.calls.filter((open) => !isSameWriter(open, event));
}

/** An approval from before the command began to run was made while it waited for permission. */
function blameApprovals(attribution: ChangeAttribution, command: OpenCall, ranFrom: number = 0): void {
  for (const [path, { record, at }] of command.approvals ?? [])
    if (at > ranFrom - CLOCK_SLACK) attribution.blameApproval(command, path, record);
}
