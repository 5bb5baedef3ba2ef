/** For each name in the registry, the hosts' tools that it stands for. */
export type ToolAliases = Readonly<Record<string, readonly string[]>>;

export interface ToolUse {
  /** As the host spells it. */
  readonly tool: string;
  /** The command line, for a shell tool. */
  readonly command?: string;
}

/** Holds entries of the registry against one use of a tool. */
export interface ToolMatcher {
  /** Whether the entry covers the tool, or some part of its command. */
  isTouchedBy(entry: string): boolean;
  isBlockedBy(blocked: ReadonlySet<string>): boolean;
  isGrantedBy(grants: ReadonlyMap<string, unknown>): boolean;
}

/** Other hosts' names for Claude Code's tools. A name under two of them is allowed by either. */
const SAME_TOOL: ToolAliases = {
  Read: ['NotebookRead', 'read_file', 'read_many_files', 'view', 'read', 'mcp__prewrite__check'],
  Grep: ['grep', 'rg', 'grep_search', 'search_file_content'],
  Glob: ['LS', 'glob', 'list', 'list_directory', 'list_dir', 'file_search'],
  Write: [
    'Delete',
    'write',
    'write_file',
    'create',
    'create_file',
    'apply_patch',
    'ApplyPatch',
    'mcp__prewrite__apply',
  ],
  Edit: [
    'MultiEdit',
    'StrReplace',
    'replace',
    'edit',
    'str_replace_editor',
    'replace_string_in_file',
    'apply_patch',
    'ApplyPatch',
    'mcp__prewrite__apply',
  ],
  Bash: [
    'BashOutput',
    'KillShell',
    'Shell',
    'bash',
    'read_bash',
    'write_bash',
    'shell',
    'run_shell_command',
    'run_in_terminal',
  ],
  PowerShell: ['powershell'],
  WebSearch: ['web_search', 'websearch', 'google_web_search'],
  WebFetch: ['web_fetch', 'webfetch'],
  Agent: ['Task', 'task', 'spawn_agent'],
};

/** What the usual names of a registry mean unless the policy says otherwise. None of them opens the shell. */
const CAPABILITIES: readonly (readonly [RegExp, readonly string[]])[] = [
  [/^repo_read$/, ['Read', 'Grep', 'Glob', 'LSP']],
  [/^repo_write(_|$)/, ['Write', 'Edit', 'NotebookEdit']],
  [/^web_search$/, ['WebSearch']],
  [/^(web_fetch|fetch_public_sources)$/, ['WebFetch']],
];

/** Tools that need no grant: they act on the conversation alone, or the call graph governs them. */
const FREE: ReadonlySet<string> = new Set([
  'Agent',
  'AskUserQuestion',
  'EnterPlanMode',
  'ExitPlanMode',
  'Skill',
  'StructuredOutput',
  'TaskCreate',
  'TaskGet',
  'TaskList',
  'TaskUpdate',
  'TodoWrite',
  'ToolSearch',
  'activate_skill',
  'question',
  'skill',
  'todowrite',
  'update_plan',
  'write_todos',
]);

/** Splits `Bash(npm test:*)` into the tool and what is in the brackets. */
export function parseToolEntry(entry: string): { readonly tool: string; readonly argument?: string } {
  const [, tool, argument] = /^([^()]+)\((.*)\)$/s.exec(entry) ?? [];
  return tool === undefined ? { tool: entry } : { tool: tool.trim(), argument };
}

/** The tool's own name, and Claude Code's names for it. */
export function namesOf(tool: string): string[] {
  return [tool, ...Object.keys(SAME_TOOL).filter((name) => SAME_TOOL[name]?.includes(tool))];
}

function meaningsOf(entry: string, aliases: ToolAliases): readonly string[] {
  const chosen = Object.hasOwn(aliases, entry) ? aliases[entry] : undefined;
  return [entry, ...(chosen ?? CAPABILITIES.find(([name]) => name.test(entry))?.[1] ?? [])];
}

/** `*` stands for any text. */
function matchesWildcard(text: string, pattern: string): boolean {
  const [first = '', ...parts] = pattern.split('*');
  const last = parts.pop();
  if (last === undefined) return text === first;
  let position = first.length;
  for (const part of parts) {
    const found = text.indexOf(part, position);
    if (found === -1) return false;
    position = found + part.length;
  }
  return text.startsWith(first) && text.endsWith(last) && position <= text.length - last.length;
}

/** `npm test:*` and `npm test *` both mean the command, with or without arguments. */
function matchesCommand(command: string, pattern: string): boolean {
  const stem = pattern.replace(/[: ]\*$/, '');
  return matchesWildcard(command, stem) || (stem !== pattern && matchesWildcard(command, `${stem} *`));
}

/** Cuts wherever a shell could start another command or redirect, also inside quotes: a cut too many errs towards denial. */
function commandsIn(line: string): string[] {
  const parts = line.replace(/\d?>&\d\b|\d?>\s*\/dev\/null\b/g, '').split(/[;&|\n`<>()]/);
  return parts.map((part) => part.trim().replace(/\s+/g, ' ')).filter((part) => part !== '');
}

export function matcherFor({ tool, command = '' }: ToolUse, aliases: ToolAliases = {}): ToolMatcher {
  const [, server, action] = /^(mcp__.+?)__(.+)$/.exec(tool) ?? [];
  const names = [...namesOf(tool), ...(server && action ? [server, action] : [])];
  const commands = commandsIn(command);

  const covers = (entries: Iterable<string>, share: 'some' | 'every'): boolean => {
    const limits = [...entries]
      .flatMap((entry) => meaningsOf(entry, aliases).map(parseToolEntry))
      .filter((entry) => names.some((name) => matchesWildcard(name, entry.tool)))
      .map(({ argument }) => argument);
    const isCovered = (part: string): boolean => limits.some((limit) => matchesCommand(part, limit ?? '*'));
    return limits.includes(undefined) || (commands.length > 0 && commands[share](isCovered));
  };
  return {
    isTouchedBy: (entry) => covers([entry], 'some'),
    isBlockedBy: (blocked) => covers(blocked, 'some'),
    isGrantedBy: (grants) => namesOf(tool).some((name) => FREE.has(name)) || covers(grants.keys(), 'every'),
  };
}

/** Compares names as they are spelled, for a tool that is no host's. */
export function exactMatcher(tool: string): ToolMatcher {
  return {
    isTouchedBy: (entry) => entry === tool,
    isBlockedBy: (blocked) => blocked.has(tool),
    isGrantedBy: (grants) => grants.has(tool),
  };
}
