import { textIn } from '../../../support/record.js';
import type { Adapter } from './adapter.js';
import { group, nestedDenial, nestedReply, readEvent, sampleEvent, TIMEOUT_SECONDS } from './common.js';

const OTHER_TOOLS = '^(Bash|(collaboration)?spawn_agent|mcp__.*)$';

export const adapter: Adapter = {
  name: 'codex',
  title: 'Codex',
  settingsPath: '.codex/hooks.json',
  writeEvent: 'PreToolUse',
  formerMatchers: { '^(Bash|spawn_agent|mcp__.*)$': OTHER_TOOLS },

  settings({ command, guard }) {
    const hook = { command, timeout: TIMEOUT_SECONDS };
    const guarding = { command: guard, commandWindows: command, timeout: TIMEOUT_SECONDS };
    return {
      hooks: {
        SessionStart: [group(hook)],
        UserPromptSubmit: [group(hook)],
        PreToolUse: [group(guarding, 'apply_patch|Edit|Write'), group(guarding, OTHER_TOOLS)],
        PostToolUse: [group(hook)],
        SubagentStop: [group(hook)],
        Stop: [group(hook)],
      },
    };
  },

  sampleWrite(write) {
    const lines = write.content.replace(/\n$/, '').split('\n');
    const patch = ['*** Begin Patch', `*** Add File: ${write.path}`, ...lines.map((line) => `+${line}`)];
    return sampleEvent(write, 'PreToolUse', 'apply_patch', {
      command: `${patch.join('\n')}\n*** End Patch\n`,
    });
  },
  denialIn: (result) => (result.status === 0 || result.status === 2 ? nestedDenial(result) : undefined),

  // Codex lets a call through when a hook asks, so it is never asked. `codex exec` prints no hook's message.
  read(payload) {
    const tool = textIn(payload, 'tool_name')?.replace(/^collaboration/, '');
    const event = readEvent('codex', { ...payload, ...(tool !== undefined && { tool_name: tool }) });
    return event && { ...event, hidesNotices: true };
  },

  // A block after a call would replace its output, and end the script that made it.
  reply: (answer, event) =>
    nestedReply(event.moment === 'after' ? { toModel: answer.objection ?? answer.toModel } : answer, event),
};
