import { objectIn, textIn } from '../../../support/record.js';
import type { Adapter } from './adapter.js';
import { group, permissionFor, present, readEvent, sampleEvent, TIMEOUT_SECONDS } from './common.js';
import { withActualPath } from './gemini-paths.js';

const WRITES = 'write_file|replace';
const COMMANDS = 'run_shell_command|mcp_.*';

export const adapter: Adapter = {
  name: 'gemini',
  title: 'Gemini CLI',
  settingsPath: '.gemini/settings.json',
  writeEvent: 'BeforeTool',
  ignoresFoldersAbove: true,

  // A hook that cannot start blocks its event as it is.
  settings({ command }) {
    const hook = { name: 'prewrite', command, timeout: TIMEOUT_SECONDS * 1000 };
    return {
      hooks: {
        SessionStart: [group(hook)],
        BeforeAgent: [group(hook)],
        BeforeTool: [group(hook, `^(${WRITES})$`), group(hook, `^(${COMMANDS})$`)],
        AfterTool: [group(hook, `^(${WRITES}|${COMMANDS}|read_file|read_many_files)$`)],
        AfterAgent: [group(hook)],
      },
    };
  },

  sampleWrite: (write) =>
    sampleEvent(write, 'BeforeTool', 'write_file', { file_path: write.path, content: write.content }),

  denialIn({ status, stdout, stderr }) {
    const text = stdout.trim() || stderr.trim();
    if (!text.startsWith('{')) return status === 0 || status === 1 ? undefined : text || undefined;
    const output = objectIn(text);
    return output.decision === 'deny' || output.decision === 'block' ? textIn(output, 'reason') : undefined;
  },

  read(payload) {
    const event = readEvent('gemini', withActualPath(payload));
    return event && { ...event, canAsk: true };
  },

  reply(answer, { name, moment }) {
    const { objection, question, toModel, toPerson } = answer;
    // A denial after a call would replace the tool's own output.
    const reason = moment === 'after' ? undefined : (objection ?? question);
    const additionalContext = moment === 'after' ? (objection ?? toModel) : toModel;
    return present({
      ...(reason !== undefined && { decision: permissionFor(answer), reason }),
      ...(additionalContext !== undefined && {
        hookSpecificOutput: { hookEventName: name, additionalContext },
      }),
      systemMessage: question ?? toPerson,
    });
  },
};
