import { resolve } from 'node:path';
import type { Action } from '../../../engine/agent-runs/events.js';
import type { Replacement, Tolerance, WriteStep } from '../../../engine/index.js';
import { objectIn, textIn } from '../../../support/record.js';
import type { Payload } from './adapter.js';

// Hosts borrow each other's tools and rename the fields, so there is one table for all of them.
const PATH = ['file_path', 'path', 'filePath', 'notebook_path', 'target_file', 'absolute_path'];
const CONTENT = ['content', 'contents', 'file_text'];
const OLD_TEXT = ['old_string', 'old_str', 'oldString', 'oldText'];
const NEW_TEXT = ['new_string', 'new_str', 'newString', 'newText'];

const WRITE =
  /^(Write|write|Edit|MultiEdit|StrReplace|ApplyPatch|apply_patch|write_file|replace|create|edit|str_replace|str_replace_editor|create_file|(multi_)?replace_string_in_file)$/;
const SERVER_WRITE = /^mcp(__?.+_|:)(write|edit)_file$/i;
const LOOSE_WRITE = /^(insert_edit_into_file|edit_notebook_file|EditNotebook)$/;
const COMMAND =
  /^(Bash|PowerShell|Shell|shell|bash|powershell|(write|read)_(bash|powershell)|exec_command|run_shell_command|run_in_terminal|run_task|EnterWorktree|Monitor)$|^(mcp[_:]|MCP:)|^\w[\w-]*-\w+$/;
const READ =
  /^(Read|read|view|read_file|read_many_files)$|^mcp(__?.+_|:)read_(text_file|file|multiple_files)$/;
const DELEGATE = /^(Agent|Task|task|spawn_agent|invoke_agent|runSubagent)$/;

const PATCH_HEADER = /^\s*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;

export function actionOf(tool: string, rawInput: unknown, cwd: string): Action {
  const input = objectIn(rawInput);
  // A command may come as its words, of which the patch is the last.
  const word: unknown = Array.isArray(input.command) ? input.command.at(-1) : undefined;
  const patch = textIn(
    { rawInput, word, ...input },
    'command',
    'input',
    'patch',
    'patchText',
    'word',
    'rawInput',
  );
  const paths = pathsIn(input, cwd);
  if (READ.test(tool) || (WRITE.test(tool) && input.command === 'view'))
    return { kind: 'read', paths, lines: linesRead(input) };
  if (WRITE.test(tool) && paths.length === 0 && patch?.includes('*** Begin Patch')) {
    const named = [...patch.matchAll(PATCH_HEADER)].map(([, path = '']) => resolve(cwd, path.trim()));
    return { kind: 'write', paths: named, steps: [{ operation: 'patch', patch }] };
  }
  if (isWrite(tool, input, paths)) return writeOf(tool, input, cwd);
  if (COMMAND.test(tool)) return { kind: 'command', command: textIn(input, 'command') };
  if (!DELEGATE.test(tool)) return { kind: 'other' };
  const callee = textIn(input, 'subagent_type', 'agent_type', 'agent_name', 'agentName');
  return { kind: 'delegate', callee: callee ?? (tool === 'spawn_agent' ? 'default' : 'general-purpose') };
}

/** Whether a command was asked to run on after its call, or the host has let it. */
export function goesToBackground(rawInput: unknown, result: unknown): boolean {
  const input = objectIn(rawInput);
  const { backgroundTaskId, taskId } = objectIn(result);
  const flags = [input.run_in_background, input.is_background, input.isBackground, input.mode === 'async'];
  const unquoted = (textIn(input, 'command') ?? '').replace(/<<.*|'[^']*'|"[^"]*"/gs, '');
  const detaches = /(?<![&|<>])&(?![&>])(?!.*\bwait\b)|\b(nohup|setsid)\s/s.test(unquoted);
  return flags.includes(true) || (backgroundTaskId ?? taskId) !== undefined || detaches;
}

function linesRead(input: Payload): number | undefined {
  const range = Array.isArray(input.view_range) ? (input.view_range as unknown[]) : [];
  const first = Number(input.offset ?? input.start_line ?? input.startLine ?? range[0]);
  const last = Number(input.limit ?? input.end_line ?? input.endLine ?? range[1]);
  if (first > 1) return 0;
  return last > 0 ? last : undefined;
}

function isWrite(tool: string, input: Payload, paths: readonly string[]): boolean {
  // Any server can call a tool `write_file`. Only its name or a local path marks it as a file system's.
  if (SERVER_WRITE.test(tool))
    return (
      input.dryRun !== true && (/_filesystem_/i.test(tool) || paths.includes(textIn(input, 'path') ?? ''))
    );
  return WRITE.test(tool) || LOOSE_WRITE.test(tool) || /^(Delete|NotebookEdit|)$/.test(tool);
}

function pathsIn(input: Payload, cwd: string): string[] {
  const listed: unknown = input.paths ?? input.include;
  return [textIn(input, ...PATH), ...(Array.isArray(listed) ? (listed as unknown[]) : [])]
    .filter((path): path is string => typeof path === 'string' && path !== '')
    .map((path) => resolve(cwd, path));
}

function writeOf(tool: string, input: Payload, cwd: string): Action {
  const list: unknown = input.edits ?? input.replacements;
  const parts = Array.isArray(list) ? list.map((part) => ({ ...input, ...objectIn(part) })) : [input];
  const paths = [...new Set([input, ...parts].flatMap((part) => pathsIn(part, cwd)))];
  const refused = (unpredictable: string): Action => ({ kind: 'write', paths, steps: [], unpredictable });
  if (tool === '') return refused('the event names no tool');
  if (LOOSE_WRITE.test(tool))
    return refused(`${tool} does not say what text it writes. Use a tool that replaces an exact string`);
  const steps = parts.map((part) => stepOf(tool, part, pathsIn(part, cwd)[0]));
  if (steps.length > 0 && steps.every((step) => step !== undefined)) return { kind: 'write', paths, steps };
  const fields = Object.keys(input).join(', ') || 'none';
  return refused(`the input of ${tool} lacks a path, or the text to write (its fields: ${fields})`);
}

function stepOf(tool: string, input: Payload, path: string | undefined): WriteStep | undefined {
  if (path === undefined) return undefined;
  if (tool === 'Delete') return { operation: 'delete', path };
  if (tool === 'NotebookEdit') {
    const [source = '', mode = 'replace'] = [textIn(input, 'new_source'), textIn(input, 'edit_mode')];
    const cell = { cellId: textIn(input, 'cell_id'), cellType: textIn(input, 'cell_type') };
    return { operation: 'cell', path, mode, source, ...cell };
  }
  const oldText = textIn(input, ...OLD_TEXT);
  const newText = textIn(input, ...NEW_TEXT, 'insert_text');
  if (typeof input.insert_line === 'number' && newText !== undefined)
    return { operation: 'insert', path, afterLine: input.insert_line, text: newText };
  // Only the `old_str` family of tools lets the new text be left out.
  if (oldText !== undefined && (newText !== undefined || 'old_str' in input))
    return { operation: 'replace', path, oldText, newText: newText ?? '', ...matchingOf(tool, input) };
  const content = textIn(input, ...CONTENT);
  return content === undefined ? undefined : { operation: 'write', path, content };
}

function matchingOf(tool: string, input: Payload): Pick<Replacement, 'occurrences' | 'tolerance'> {
  if (SERVER_WRITE.test(tool)) return { occurrences: 'first', tolerance: 'indentation' };
  const all = [input.replace_all, input.replaceAll, input.allow_multiple].some(
    (flag) => flag === true || flag === 'true',
  );
  const tolerances: Partial<Record<string, Tolerance>> = {
    Edit: 'quotes',
    MultiEdit: 'quotes',
    replace: 'indentation',
  };
  // OpenCode's `edit` is lenient, and Copilot's, whose fields are named otherwise, is exact.
  const tolerance = tool === 'edit' && 'oldString' in input ? 'indentation' : tolerances[tool];
  return { occurrences: all ? 'all' : 'only', tolerance: tolerance ?? 'none' };
}
