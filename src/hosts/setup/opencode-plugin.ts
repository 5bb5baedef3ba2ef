// prewrite's plugin for OpenCode. `prewrite init` writes this file: commit it, and do not edit it.
// It hands each tool call, and the end of each turn, to the project's hook.

import { execFile, spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

interface Call {
  readonly tool: string;
  readonly sessionID: string;
  readonly callID: string;
}

interface Reply {
  readonly reason?: string;
  readonly systemMessage?: string;
  readonly hookSpecificOutput?: {
    readonly permissionDecisionReason?: string;
    readonly additionalContext?: string;
  };
}

interface Session {
  parent?: string;
  agent?: string;
  model?: object;
  isSentBack?: boolean;
  hasFailed?: boolean;
}

interface BusEvent {
  readonly type: string;
  readonly properties: {
    readonly sessionID?: string;
    readonly part?: Call & { readonly state?: { readonly status: string; readonly input: object } };
  };
}

interface Host {
  readonly directory: string;
  readonly client: {
    readonly session: {
      get(request: object): Promise<{ data?: { parentID?: string } }>;
      promptAsync(request: object): Promise<unknown>;
    };
    readonly tui: { showToast(request: object): Promise<unknown> };
  };
}

const ARGUMENTS = [
  fileURLToPath(new URL('../../.prewrite/hooks/launch.cjs', import.meta.url)),
  'prewrite',
  'hook',
  'opencode',
];
const TIMEOUT = 60_000;

function replyOf(error: Error | null | undefined, output: string): Reply {
  if (!error) return JSON.parse(output || '{}') as Reply;
  const isMissing = 'code' in error && error.code === 'ENOENT';
  const reason = `prewrite could not check this, because ${isMissing ? 'its hook finds no node on the PATH' : error.message}. Tell the user.`;
  return { systemMessage: reason, hookSpecificOutput: { permissionDecisionReason: reason } };
}

export async function Prewrite({ client, directory }: Host): Promise<object> {
  const sessions = new Map<string, Session>();
  const openCalls = new Set<string>();
  const options = { cwd: directory, encoding: 'utf8', timeout: TIMEOUT } as const;

  function inputOf(id: string, name: string, fields: object): string {
    const { parent, agent } = sessions.get(id) ?? {};
    const subagent = parent && { agent_id: id, parent_agent_id: parent, agent_type: agent };
    return JSON.stringify({ hook_event_name: name, session_id: id, cwd: directory, ...subagent, ...fields });
  }

  function send(id: string, name: string, fields: object): Promise<Reply> {
    return new Promise((resolve) => {
      const { stdin } = execFile('node', ARGUMENTS, options, (error, output) =>
        resolve(replyOf(error, output)),
      );
      stdin?.on('error', () => {}).end(inputOf(id, name, fields));
    });
  }

  function sendCall(
    name: string,
    { tool, sessionID, callID }: Call,
    input: object,
    output?: unknown,
  ): Promise<Reply> {
    return send(sessionID, name, {
      tool_name: tool,
      tool_use_id: callID,
      tool_input: input,
      tool_response: output,
    });
  }

  /** `opencode run` exits as soon as the session is idle, so it can only be made to wait, and to fail. */
  function finishRun(id: string): void {
    const { error, stdout } = spawnSync('node', ARGUMENTS, {
      ...options,
      input: inputOf(id, 'Stop', { stop_hook_active: false }),
    });
    const { reason, systemMessage } = replyOf(error, stdout);
    if (reason ?? systemMessage) process.stderr.write(`${reason ?? systemMessage}\n`);
    if (reason ?? error) process.once('exit', () => (process.exitCode ||= 1));
  }

  async function finish(id: string, session: Session): Promise<void> {
    if (session.parent !== undefined || session.hasFailed) return;
    if (process.argv.includes('run')) return finishRun(id);
    const { reason, systemMessage } = await send(id, 'Stop', {
      stop_hook_active: session.isSentBack === true,
    });
    session.isSentBack = reason !== undefined;
    const body = { agent: session.agent, model: session.model, parts: [{ type: 'text', text: reason }] };
    if (reason !== undefined) await client.session.promptAsync({ path: { id }, body });
    else if (systemMessage)
      await client.tui.showToast({ body: { message: systemMessage, variant: 'warning' } });
  }

  return {
    async 'chat.message'(
      { sessionID: id }: Call,
      { message, parts }: { message: Session; parts: { text?: string }[] },
    ): Promise<void> {
      const known = sessions.get(id) ?? {
        parent: (await client.session.get({ path: { id } })).data?.parentID,
      };
      sessions.set(
        id,
        Object.assign(known, { agent: message.agent, model: message.model, hasFailed: false }),
      );
      await send(id, 'UserPromptSubmit', { prompt: parts.map(({ text }) => text).join('\n') });
    },

    async 'tool.execute.before'(call: Call, { args }: { args: object }): Promise<void> {
      const denial = (await sendCall('PreToolUse', call, args)).hookSpecificOutput?.permissionDecisionReason;
      if (denial !== undefined) throw new Error(denial);
      openCalls.add(call.callID);
    },

    async 'tool.execute.after'(
      call: Call & { args: object },
      result: { output?: string; content?: object[] },
    ): Promise<void> {
      openCalls.delete(call.callID);
      const reply = await sendCall('PostToolUse', call, call.args, result.output);
      const text = reply.reason ?? reply.hookSpecificOutput?.additionalContext;
      if (text === undefined) return;
      // An MCP server's result comes as it was sent.
      if (result.content) result.content.push({ type: 'text', text });
      else result.output = `${result.output}\n\n${text}`;
    },

    async event({ event: { type, properties } }: { event: BusEvent }): Promise<void> {
      const { part, sessionID: id = '' } = properties;
      // A call that fails, or that the person refuses, has no `tool.execute.after`.
      if (part?.state?.status === 'error' && openCalls.delete(part.callID))
        await sendCall('PostToolUseFailure', part, part.state.input);
      const session = sessions.get(id);
      // A follow-up would restart an agent that the person has just stopped.
      if (session && type === 'session.error') session.hasFailed = true;
      if (session && type === 'session.idle') await finish(id, session);
    },
  };
}
