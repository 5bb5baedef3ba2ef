import { textIn } from '../../../support/record.js';
import type { Adapter } from './adapter.js';
import { nestedDenial, nestedReply, readEvent, sampleEvent } from './common.js';

/** OpenCode's own tools that write no file. Any other unknown name is a plugin's or an MCP server's, and may. */
const HARMLESS =
  /^(glob|grep|list|lsp|webfetch|websearch|codesearch|todowrite|todoread|skill|question|invalid)$/;

/** OpenCode has no hook commands. The plugin that `init` installs sends its events in Claude Code's form. */
export const adapter: Adapter = {
  name: 'opencode',
  title: 'OpenCode',
  settingsPath: '.opencode/plugins/prewrite.js',
  writeEvent: 'PreToolUse',

  sampleWrite: (write) =>
    sampleEvent(write, 'PreToolUse', 'write', { filePath: write.path, content: write.content }),
  denialIn: nestedDenial,

  read(payload) {
    const event = readEvent('opencode', payload);
    const isUnknown =
      event?.call?.action.kind === 'other' && !HARMLESS.test(textIn(payload, 'tool_name') ?? '');
    return event?.call && isUnknown
      ? { ...event, call: { ...event.call, action: { kind: 'command' } } }
      : event;
  },
  reply: nestedReply,
};
