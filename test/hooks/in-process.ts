import { execSync } from 'node:child_process';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { noteApprovals } from '../../src/engine/agent-runs/approval-authors.js';
import { findApprovable } from '../../src/engine/approvals/find.js';
import { recordApprovals } from '../../src/engine/approvals/record.js';
import { adapter } from '../../src/hosts/hooks/adapters/claude.js';
import { type HookService, openService } from '../../src/hosts/hooks/service.js';
import { checkoutFolder } from '../../src/support/user-state.js';
import type { tempProject } from '../support/project.js';
import { findingsIn } from './shop.js';

type Project = ReturnType<typeof tempProject>;

const IDENTITY = { GIT_CONFIG_GLOBAL: '/dev/null', EMAIL: 'test@example.com' };
const NAMES = { GIT_AUTHOR_NAME: 'test', GIT_COMMITTER_NAME: 'test' };

/** Claude Code's events, answered by the resident process's service in this process. That suits long sequences. */
export function residentIn(project: Project) {
  const { root } = project;
  let service: Promise<HookService> | undefined;
  let calls = 0;
  async function restart() {
    await (await service)?.close();
    service = undefined;
  }
  onTestFinished(restart);
  const sh = (command: string) =>
    void execSync(command, { cwd: root, env: { ...process.env, ...IDENTITY, ...NAMES }, stdio: 'pipe' });

  function agent(session = 'one') {
    async function send(name: string, fields: object = {}) {
      const event = adapter.read({ hook_event_name: name, session_id: session, cwd: root, ...fields });
      const answer = await (await (service ??= openService(root))).answer(event!);
      return { toModel: answer.objection ?? '', toPerson: answer.toPerson ?? '' };
    }
    /** Starts a call. The result reports its end. */
    async function begin(tool_name: string, tool_input: object) {
      const fields = { tool_name, tool_input, tool_use_id: `call-${++calls}` };
      const { toModel: denial } = await send('PreToolUse', fields);
      return { denial, end: (more: object = {}) => send('PostToolUse', { ...fields, ...more }) };
    }
    const finish = () => send('Stop', { stop_hook_active: false });
    return {
      send,
      begin,
      finish,
      prompt: (prompt = 'Go on.') => send('UserPromptSubmit', { prompt }),
      /** Runs a command, or does `effect` in its place. Gives what the model is told. */
      async shell(command: string, effect: () => unknown = () => sh(command), input: object = {}) {
        const { end } = await begin('Bash', { command, ...input });
        await effect();
        return (await end()).toModel;
      },
      async write(path: string, content: string) {
        const { denial, end } = await begin('Write', { file_path: join(root, path), content });
        if (denial) return denial;
        project.write({ [path]: content });
        return (await end()).toModel;
      },
      /** The `path:rule` of each finding for which a finish is sent back. */
      blamed: async () => findingsIn((await finish()).toModel),
    };
  }

  return {
    agent,
    restart,
    sh,
    stateFolder: checkoutFolder(root),
    /** What `prewrite approve` does. Gives whether it warns that the approval may not count. */
    approve: async (id: string, { isTyped = false } = {}) =>
      noteApprovals(root, recordApprovals(root, await findApprovable(root, [id]), 'Meant'), isTyped),
  };
}

export const idsIn = (message: string) => [...message.matchAll(/, id (\w+)\]/g)].map(([, id = '']) => id);
