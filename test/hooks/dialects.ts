import { basename } from 'node:path';
import { recordedPayload } from './recorded.js';

export type HostName = 'claude' | 'codex' | 'gemini' | 'cursor' | 'copilot' | 'opencode';
export type Moment = 'start' | 'prompt' | 'before' | 'after' | 'finish';
export type Tool = readonly [name: string, input: unknown];

export interface Facts {
  moment: Moment;
  session: string;
  cwd: string;
  tool?: Tool;
  id?: string;
  output?: string;
  /** How often the finish has been sent back in this turn. */
  sentBack: number;
}

/** What a host makes of a hook's output. */
export interface Reaction {
  decision: 'pass' | 'deny' | 'ask' | 'block';
  /** All that the model is told. */
  toModel: string;
  toPerson: string;
}

/** One host's side of its protocol, apart from the adapters. Only Cursor's events are not recorded ones. */
export interface Dialect {
  events: Record<Moment, string>;
  payload: (facts: Facts, event: string) => object;
  write: (path: string, content: string, old: string | undefined) => Tool;
  edit: (path: string, from: string, to: string, old: string) => Tool;
  shell: (command: string) => Tool;
  read: (path: string) => Tool;
  react: (output: any, moment: Moment) => Reaction;
}

const told = (...texts: (string | undefined)[]) => texts.filter(Boolean).join('\n');

const claude: Dialect = {
  events: {
    start: 'SessionStart',
    prompt: 'UserPromptSubmit',
    before: 'PreToolUse',
    after: 'PostToolUse',
    finish: 'Stop',
  },
  payload: recordedPayload('claude'),
  write: (file_path, content) => ['Write', { file_path, content }],
  edit: (file_path, old_string, new_string) => ['Edit', { file_path, old_string, new_string }],
  shell: (command) => ['Bash', { command }],
  read: (file_path) => ['Read', { file_path }],
  react({ hookSpecificOutput: specific = {}, decision, reason, systemMessage }) {
    const asks = specific.permissionDecision === 'ask';
    return {
      decision: specific.permissionDecision ?? decision ?? 'pass',
      toModel: told(reason, asks ? '' : specific.permissionDecisionReason, specific.additionalContext),
      toPerson: told(systemMessage, asks ? specific.permissionDecisionReason : ''),
    };
  },
};

function codexPatch(path: string, content: string, old: string | undefined): Tool {
  const signed = (sign: string, text: string) =>
    text
      .trimEnd()
      .split('\n')
      .map((line) => sign + line);
  const body =
    old === undefined
      ? [`*** Add File: ${path}`, ...signed('+', content)]
      : [`*** Update File: ${path}`, '@@', ...signed('-', old), ...signed('+', content)];
  return ['apply_patch', { command: ['*** Begin Patch', ...body, '*** End Patch'].join('\n') }];
}

const codex: Dialect = {
  ...claude,
  payload: recordedPayload('codex'),
  write: codexPatch,
  edit: (path, from, to, old) => codexPatch(path, old.split(from).join(to), old),
  read: (path) => ['Bash', { command: `cat ${basename(path)}` }],
  react(output, moment) {
    const reaction = claude.react(output, moment);
    return reaction.decision === 'ask' ? { ...reaction, decision: 'pass' } : reaction;
  },
};

const gemini: Dialect = {
  events: {
    start: 'SessionStart',
    prompt: 'BeforeAgent',
    before: 'BeforeTool',
    after: 'AfterTool',
    finish: 'AfterAgent',
  },
  payload: recordedPayload('gemini'),
  write: (file_path, content) => ['write_file', { file_path, content }],
  edit: (file_path, old_string, new_string) => ['replace', { file_path, old_string, new_string }],
  shell: (command) => ['run_shell_command', { command }],
  read: (file_path) => ['read_file', { file_path }],
  react: ({ decision = 'pass', reason, systemMessage, hookSpecificOutput }, moment) => ({
    decision: decision === 'deny' && moment !== 'before' ? 'block' : decision,
    toModel: told(decision === 'deny' && reason, moment === 'after' && hookSpecificOutput?.additionalContext),
    toPerson: told(systemMessage),
  }),
};

const cursor: Dialect = {
  events: {
    start: 'sessionStart',
    prompt: 'beforeSubmitPrompt',
    before: 'preToolUse',
    after: 'postToolUse',
    finish: 'stop',
  },
  payload: ({ moment, session, cwd, tool, id, output, sentBack }, event) => ({
    conversation_id: session,
    cursor_version: '3.7.21',
    workspace_roots: [cwd],
    hook_event_name: event,
    ...(tool && { cwd, tool_name: tool[0], tool_input: tool[1], tool_use_id: id }),
    ...(moment === 'after' && { tool_output: JSON.stringify({ exitCode: 0, stdout: output }) }),
    ...(moment === 'finish' && { status: 'completed', loop_count: sentBack }),
  }),
  write: claude.write,
  edit: (file_path, from, to, old) => ['Write', { file_path, content: old.split(from).join(to) }],
  shell: (command) => ['Shell', { command }],
  read: claude.read,
  react(output, moment) {
    const denies = moment === 'before' && output.permission !== 'allow';
    const sendsBack = output.followup_message ? 'block' : 'pass';
    return {
      decision: denies ? 'deny' : sendsBack,
      toModel: told(denies && output.agent_message, output.additional_context, output.followup_message),
      toPerson: told(output.user_message),
    };
  },
};

const copilot: Dialect = {
  events: {
    start: 'sessionStart',
    prompt: 'userPromptSubmitted',
    before: 'preToolUse',
    after: 'postToolUse',
    finish: 'agentStop',
  },
  payload: recordedPayload('copilot'),
  write: (path, file_text) => ['create', { path, file_text }],
  edit: (path, old_str, new_str) => ['edit', { path, old_str, new_str }],
  shell: (command) => ['bash', { command }],
  read: (path) => ['view', { path }],
  react: (output, moment) => ({
    decision: output.permissionDecision ?? output.decision ?? 'pass',
    toModel: told(
      output.permissionDecisionReason,
      output.reason,
      moment === 'after' && output.additionalContext,
    ),
    toPerson: told(output.type === 'progress' && output.message),
  }),
};

/** As prewrite's plugin sends them, which has no event for the start. */
const opencode: Dialect = {
  ...claude,
  events: { ...claude.events, start: 'UserPromptSubmit' },
  payload: recordedPayload('opencode'),
  write: (filePath, content) => ['write', { filePath, content }],
  edit: (filePath, oldString, newString) => ['edit', { filePath, oldString, newString }],
  shell: (command) => ['bash', { command }],
  read: (filePath) => ['read', { filePath }],
};

export const DIALECTS: Record<HostName, Dialect> = { claude, codex, gemini, cursor, copilot, opencode };
/** The hosts that run a hook command. */
export const HOSTS = ['claude', 'codex', 'gemini', 'cursor', 'copilot'] as const;
