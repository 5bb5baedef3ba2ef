import { objectIn, textIn, textsIn } from '../../../support/record.js';
import type { Adapter, Payload } from './adapter.js';
import { present, readEvent, TIMEOUT_SECONDS } from './common.js';

/** Cursor's events for one kind of tool, as the general events that they stand for. */
function generalised(payload: Payload): Payload {
  const as = (name: string, tool: string, input: unknown = payload): Payload => ({
    hook_event_name: name,
    tool_name: tool,
    tool_input: input,
    tool_output: payload.output,
  });
  switch (payload.hook_event_name) {
    case 'beforeShellExecution':
      return as('preToolUse', 'Shell');
    case 'afterShellExecution':
      return as('postToolUse', 'Shell');
    case 'afterFileEdit':
      return as('postToolUse', 'Write');
    case 'beforeReadFile':
      return as('preToolUse', 'Read');
    default:
      return {};
  }
}

export const adapter: Adapter = {
  name: 'cursor',
  title: 'Cursor',
  settingsPath: '.cursor/hooks.json',
  writeEvent: 'preToolUse',

  settings({ command }) {
    const hook = { command, timeout: TIMEOUT_SECONDS };
    return {
      version: 1,
      hooks: {
        sessionStart: [hook],
        beforeSubmitPrompt: [hook],
        preToolUse: [
          {
            ...hook,
            matcher: 'Write|Delete|StrReplace|ApplyPatch|EditNotebook',
            failClosed: true,
          },
          { ...hook, matcher: 'Shell|MCP:.*' },
        ],
        postToolUse: [hook],
        postToolUseFailure: [hook],
        stop: [hook],
      },
    };
  },

  sampleWrite: ({ cwd, session, path, content }) => ({
    conversation_id: session,
    workspace_roots: [cwd],
    cwd,
    hook_event_name: 'preToolUse',
    tool_name: 'Write',
    tool_input: { file_path: path, content },
  }),

  denialIn({ status, stdout, stderr }) {
    const output = objectIn(stdout);
    if (output.permission === 'deny') return textIn(output, 'agent_message', 'user_message') ?? '';
    return status === 2 ? stderr.trim() : undefined;
  },

  read(payload) {
    // On Windows a root arrives as `/c:/project`.
    const workspaces = textsIn(payload.workspace_roots).map((root) => root.replace(/^\/(?=\w:)/, ''));
    const event = readEvent('cursor', {
      ...payload,
      ...generalised(payload),
      session_id: payload.conversation_id ?? payload.session_id,
      cwd: textIn(payload, 'cwd') || workspaces[0],
      ...(typeof payload.loop_count === 'number' && { stop_hook_active: payload.loop_count > 0 }),
    });
    if (event === undefined) return undefined;
    // A follow-up would restart an agent that the person has just stopped.
    const cutShort = event.moment === 'finish' && (payload.status ?? 'completed') !== 'completed';
    return { ...event, moment: cutShort ? 'idle' : event.moment, workspaces, hidesNotices: true };
  },

  reply({ objection, toModel, toPerson }, { moment }) {
    if (moment === 'prompt') return { continue: true };
    if (moment === 'finish') return { followup_message: objection, user_message: toPerson };
    if (moment !== 'before') return present({ additional_context: objection ?? toModel }) ?? {};
    if (objection !== undefined)
      return { permission: 'deny', user_message: objection, agent_message: objection };
    // With `failClosed`, Cursor takes silence for a failure.
    return { permission: 'allow', agent_message: toModel };
  },
};
