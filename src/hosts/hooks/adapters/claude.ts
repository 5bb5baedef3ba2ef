import type { Adapter } from './adapter.js';
import { group, nestedDenial, nestedReply, readEvent, sampleEvent, TIMEOUT_SECONDS } from './common.js';

const WRITES = 'Write|Edit|MultiEdit|NotebookEdit';
const TRACKED = `^(${WRITES}|Bash|PowerShell|Read|EnterWorktree|mcp__.*)$`;

/** The permission modes in which a hook's question reaches a person. */
const ATTENDED: readonly unknown[] = ['default', 'acceptEdits', 'plan', 'auto'];

export const adapter: Adapter = {
  name: 'claude',
  title: 'Claude Code',
  settingsPath: '.claude/settings.json',
  writeEvent: 'PreToolUse',

  settings({ guard, watch }) {
    const hook = { command: watch, timeout: TIMEOUT_SECONDS };
    return {
      hooks: {
        SessionStart: [group(hook)],
        UserPromptSubmit: [group(hook)],
        PreToolUse: [
          group({ ...hook, command: guard, onFailure: 'block' }, WRITES),
          // Every other tool, since a subagent's grants cover them all.
          group(hook, `^(?!(${WRITES})$).*`),
        ],
        PostToolUse: [group(hook, TRACKED)],
        PostToolUseFailure: [group(hook, TRACKED)],
        PostToolBatch: [group(hook)],
        SubagentStop: [group(hook)],
        Stop: [group(hook)],
      },
    };
  },

  sampleWrite: (write) =>
    sampleEvent(write, 'PreToolUse', 'Write', { file_path: write.path, content: write.content }),
  denialIn: nestedDenial,

  read(payload) {
    const event = readEvent('claude', payload);
    return event && { ...event, canAsk: ATTENDED.includes(payload.permission_mode) };
  },
  reply: nestedReply,
};
