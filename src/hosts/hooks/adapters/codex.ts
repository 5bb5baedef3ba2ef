import type { Adapter } from './adapter.js';
import { group, nestedDenial, nestedReply, readEvent, sampleEvent, TIMEOUT_SECONDS } from './common.js';

export const adapter: Adapter = {
  name: 'codex',
  title: 'Codex',
  settingsPath: '.codex/hooks.json',
  writeEvent: 'PreToolUse',

  settings({ guard, watch }) {
    const hook = { command: watch, timeout: TIMEOUT_SECONDS };
    return {
      hooks: {
        SessionStart: [group(hook)],
        UserPromptSubmit: [group(hook)],
        PreToolUse: [
          group({ ...hook, command: guard }, 'apply_patch|Edit|Write'),
          group(hook, '^(Bash|spawn_agent|mcp__.*)$'),
        ],
        PostToolUse: [group(hook)],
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

  // Codex lets a call through when a hook asks, so it is never asked. Older releases drop context before a call.
  read(payload) {
    const event = readEvent('codex', payload);
    return event && { ...event, deafBeforeCalls: true };
  },
  reply: nestedReply,
};
