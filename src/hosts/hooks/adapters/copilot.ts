import { objectIn, textIn } from '../../../support/record.js';
import type { Adapter, Payload } from './adapter.js';
import { nestedReply, permissionFor, present, readEvent, TIMEOUT_SECONDS } from './common.js';

/** Those that may write, or that a subagent needs a grant for. The tools of an MCP server are named `server-tool`. */
const OTHER_TOOLS = '(write_|read_)?(bash|powershell)|task|view|grep|rg|glob|web_fetch|web_search|.+-.+';

/** The camel-case form names no event, so its fields must tell. */
function eventNameOf(payload: Payload): string | undefined {
  if ('toolResult' in payload) return 'postToolUse';
  if ('toolName' in payload) return 'error' in payload ? 'postToolUseFailure' : 'preToolUse';
  if ('stopReason' in payload || 'stop_hook_active' in payload)
    return 'agentName' in payload ? 'subagentStop' : 'stop';
  if ('prompt' in payload) return 'userPromptSubmit';
  if ('source' in payload) return 'sessionStart';
  return 'timestamp' in payload && !('toolArgs' in payload) ? 'other' : undefined;
}

export const adapter: Adapter = {
  name: 'copilot',
  title: 'GitHub Copilot',
  settingsPath: '.github/hooks/prewrite.json',
  writeEvent: 'preToolUse',
  formerMatchers: { '(write_|read_)?(bash|powershell)|.+-.+': OTHER_TOOLS },

  settings({ command, guard }) {
    const hook = { type: 'command', bash: command, powershell: command, timeoutSec: TIMEOUT_SECONDS };
    return {
      version: 1,
      hooks: {
        sessionStart: [hook],
        userPromptSubmitted: [hook],
        preToolUse: [
          { ...hook, bash: guard, matcher: 'create|edit|str_replace|str_replace_editor|apply_patch' },
          { ...hook, bash: guard, matcher: OTHER_TOOLS },
        ],
        postToolUse: [hook],
        postToolUseFailure: [hook],
        subagentStop: [hook],
        agentStop: [hook],
      },
    };
  },

  sampleWrite: ({ cwd, session, path, content }) => ({
    sessionId: session,
    timestamp: 0,
    cwd,
    toolName: 'create',
    toolArgs: JSON.stringify({ path, file_text: content }),
  }),

  denialIn({ status, stdout, stderr }) {
    const output = objectIn(stdout);
    if (output.permissionDecision === 'deny') return textIn(output, 'permissionDecisionReason') ?? '';
    return status === 0 || status === null ? undefined : stderr.trim();
  },

  read(payload) {
    const event = readEvent('copilot', {
      hook_event_name: payload.hookEventName ?? eventNameOf(payload),
      session_id: payload.sessionId,
      transcript_path: payload.transcriptPath,
      agent_id: payload.agentId,
      agent_type: payload.agentType,
      parent_agent_id: payload.parentAgentId,
      ...('toolName' in payload && { tool_name: payload.toolName }),
      tool_input: payload.toolArgs,
      tool_result: payload.toolResult,
      ...payload,
    });
    if (event === undefined) return undefined;
    // A subagent's own stop cannot be blocked. The `subagentStop` that follows it can.
    const isEarly = event.agentId !== undefined && /^(agent)?stop$/i.test(event.name);
    return { ...event, moment: isEarly ? 'idle' : event.moment, canAsk: true };
  },

  reply(answer, event) {
    const { objection, question, toModel, toPerson } = answer;
    const { moment, name } = event;
    const reason = objection ?? question;
    const flat = {
      ...(moment === 'before' &&
        reason !== undefined && {
          permissionDecision: permissionFor(answer),
          permissionDecisionReason: reason,
        }),
      ...(moment === 'finish' && objection !== undefined && { decision: 'block', reason }),
      additionalContext: moment === 'after' ? (objection ?? toModel) : toModel,
    };
    // A progress line is all that the command line shows its user.
    const shown = present(flat) ?? (toPerson === undefined ? {} : { type: 'progress', message: toPerson });
    if (!/^[A-Z]/.test(name)) return present(shown);
    // Capitalised events come from the command line or from VS Code, which reads the nested form alone.
    const sendsBack = moment === 'finish' && objection !== undefined;
    const nested = sendsBack
      ? { hookSpecificOutput: { hookEventName: name, ...flat } }
      : nestedReply(answer, event);
    return present({ ...nested, ...shown });
  },
};
