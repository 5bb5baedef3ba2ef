import { objectIn, textIn } from '../../../support/record.js';
import type { Adapter, Payload } from './adapter.js';
import { disablingFiles } from './claude-settings.js';
import { group, nestedDenial, nestedReply, readEvent, sampleEvent, TIMEOUT_SECONDS } from './common.js';

const WRITES = 'Write|Edit|MultiEdit|NotebookEdit';
const TRACKED = `^(${WRITES}|Bash|PowerShell|Read|EnterWorktree|Monitor|mcp__.*)$`;

/** The permission modes in which a hook's question reaches a person. */
const ATTENDED: readonly unknown[] = ['default', 'acceptEdits', 'plan', 'auto'];

/** An agent ends its turn to wait for a subagent in the background, and gets another when that is done. */
function awaitsSubagent({ hook_event_name: name, background_tasks: tasks }: Payload): boolean {
  return (
    name === 'Stop' &&
    Array.isArray(tasks) &&
    tasks.map(objectIn).some(({ type, status }) => type === 'subagent' && status === 'running')
  );
}

export const adapter: Adapter = {
  name: 'claude',
  title: 'Claude Code',
  settingsPath: '.claude/settings.json',
  writeEvent: 'PreToolUse',

  formerMatchers: { [`^(${WRITES}|Bash|PowerShell|Read|EnterWorktree|mcp__.*)$`]: TRACKED },
  ignoresFoldersAbove: true,

  settings({ command, guard }) {
    const hook = { command, timeout: TIMEOUT_SECONDS };
    return {
      hooks: {
        SessionStart: [group(hook)],
        UserPromptSubmit: [group(hook)],
        PreToolUse: [
          group({ ...hook, command: guard, onFailure: 'block' }, WRITES),
          // Every other tool, since a subagent's grants cover them all.
          group({ ...hook, command: guard }, `^(?!(${WRITES})$).*`),
        ],
        PostToolUse: [group(hook, TRACKED)],
        PostToolUseFailure: [group(hook, TRACKED)],
        PostToolBatch: [group(hook)],
        SubagentStop: [group(hook)],
        Stop: [group(hook)],
        ConfigChange: [group(hook)],
      },
    };
  },

  sampleWrite: (write) =>
    sampleEvent(write, 'PreToolUse', 'Write', { file_path: write.path, content: write.content }),
  denialIn: nestedDenial,

  read(payload) {
    const event = readEvent('claude', payload);
    if (event === undefined) return undefined;
    const projectFolder = process.env.CLAUDE_PROJECT_DIR || event.cwd;
    if (event.name === 'ConfigChange')
      return {
        ...event,
        projectFolder,
        disabledBy: disablingFiles(projectFolder, textIn(payload, 'file_path')),
      };
    const moment = awaitsSubagent(payload) ? 'idle' : event.moment;
    const mode = payload.permission_mode;
    return {
      ...event,
      projectFolder,
      moment,
      canAsk: ATTENDED.includes(mode),
      mayBeAttended: mode === 'bypassPermissions',
    };
  },
  reply: nestedReply,
};
