import type { Moment, ToolCall } from '../../../engine/agent-runs/events.js';
import { objectIn, textIn, textsIn } from '../../../support/record.js';
import type { Answer, HookEvent, HostName } from '../event.js';
import type { Payload, ProcessResult, SampleWrite } from './adapter.js';
import { actionOf, goesToBackground } from './tools.js';

/** What a host allows a hook. The hook's own deadline is shorter, as hosts let a write through on a timeout. */
export const TIMEOUT_SECONDS = 60;

/** Of a command's output, only this much is searched for decision records. */
const MOST_OUTPUT = 200_000;

/** A host reports the end of a background task as a prompt, and some send an agent back with one. */
const HOSTS_PROMPT =
  /^\s*<task-notification>|^.{0,100}prewrite(: the work (is not finished|passes)| could not check)/s;

/** By lower-case event name. No two hosts give one name different meanings. */
const MOMENTS: Readonly<Record<string, Moment>> = {
  sessionstart: 'start',
  userpromptsubmit: 'prompt',
  userpromptsubmitted: 'prompt',
  beforesubmitprompt: 'prompt',
  beforeagent: 'prompt',
  pretooluse: 'before',
  beforetool: 'before',
  posttooluse: 'after',
  posttoolusefailure: 'after',
  aftertool: 'after',
  permissionrequest: 'other',
  permissiondenied: 'other',
  posttoolbatch: 'idle',
  stop: 'finish',
  agentstop: 'finish',
  subagentstop: 'finish',
  afteragent: 'finish',
};

/** Reads the snake-case fields that Claude Code set and the other hosts took up. */
export function readEvent(host: HostName, payload: Payload): HookEvent | undefined {
  const name = textIn(payload, 'hook_event_name');
  if (!name) return undefined;
  const cwd = textIn(payload, 'cwd') || process.cwd();
  const known = MOMENTS[name.toLowerCase()];
  // An unknown event that carries a write may be the one chance to stop it.
  if (!known && 'tool_name' in payload && readCall(payload, name, cwd).action.kind === 'write')
    return undefined;
  const moment = known ?? 'other';
  const agentId = textIn(payload, 'agent_id');
  return {
    host,
    name,
    // A subagent that the host does not tell apart leaves its work to the finish of its parent.
    moment: name.toLowerCase() === 'subagentstop' && agentId === undefined ? 'other' : moment,
    session: textIn(payload, 'session_id') ?? host,
    cwd,
    transcript: textIn(payload, 'agent_transcript_path', 'transcript_path'),
    agentId,
    agentName: textIn(payload, 'agent_type') || undefined,
    parent: textIn(payload, 'parent_agent_id'),
    call: moment === 'before' || moment === 'after' ? readCall(payload, name, cwd) : undefined,
    prompt: moment === 'prompt' ? textIn(payload, 'prompt') : undefined,
    isAutomatic: moment === 'prompt' ? HOSTS_PROMPT.test(textIn(payload, 'prompt') ?? '') : undefined,
    sentBack: typeof payload.stop_hook_active === 'boolean' ? payload.stop_hook_active : undefined,
  };
}

function readCall(payload: Payload, event: string, cwd: string): ToolCall {
  const tool = textIn(payload, 'tool_name') ?? '';
  const action = actionOf(tool, payload.tool_input, cwd);
  const result = payload.tool_response ?? payload.tool_result ?? payload.tool_output;
  const { error, resultType = 'success' } = objectIn(result);
  const shows = action.kind === 'command' || action.kind === 'read';
  return {
    id: textIn(payload, 'tool_use_id'),
    tool,
    action,
    failed: event.endsWith('Failure') || Boolean(error) || resultType !== 'success',
    output: shows ? outputOf(result) : undefined,
    continues: action.kind === 'command' && goesToBackground(payload.tool_input, result),
    ranFrom: typeof payload.duration_ms === 'number' ? Date.now() - payload.duration_ms : undefined,
  };
}

/** Cursor gives the result as JSON in a string. */
function outputOf(result: unknown): string {
  const texts = textsIn(objectIn(result));
  return (texts.length > 0 ? texts : textsIn(result)).join('\n').slice(0, MOST_OUTPUT);
}

/** Claude Code's form of answer, which Codex and VS Code take too. It never says `allow`, which would skip a prompt. */
export function nestedReply(
  { objection, question, toModel, toPerson }: Answer,
  { name, moment }: Pick<HookEvent, 'name' | 'moment'>,
): Payload | undefined {
  const reason = objection ?? question;
  const decides = moment === 'before' && reason !== undefined;
  const specific = present({
    permissionDecision: decides ? permissionFor({ objection }) : undefined,
    permissionDecisionReason: decides ? reason : undefined,
    additionalContext: toModel,
  });
  return present({
    ...(moment !== 'before' && objection !== undefined && { decision: 'block', reason: objection }),
    hookSpecificOutput: specific && { hookEventName: name, ...specific },
    systemMessage: toPerson,
  });
}

export function permissionFor({ objection }: Answer): 'deny' | 'ask' {
  return objection === undefined ? 'ask' : 'deny';
}

/** The object, unless it has nothing to say. */
export function present(fields: Payload): Payload | undefined {
  return Object.values(fields).some((value) => value !== undefined) ? fields : undefined;
}

export function nestedDenial({ status, stdout, stderr }: ProcessResult): string | undefined {
  if (status === 2) return stderr.trim() || undefined;
  const output = objectIn(objectIn(stdout).hookSpecificOutput);
  return output.permissionDecision === 'deny' ? textIn(output, 'permissionDecisionReason') : undefined;
}

/** One entry of the settings form that nests hooks under a matcher. */
export function group(hook: Payload, matcher?: string): Payload {
  return { ...(matcher !== undefined && { matcher }), hooks: [{ type: 'command', ...hook }] };
}

export function sampleEvent(
  { cwd, session }: SampleWrite,
  name: string,
  tool: string,
  input: Payload,
): Payload {
  return { session_id: session, cwd, hook_event_name: name, tool_name: tool, tool_input: input };
}
