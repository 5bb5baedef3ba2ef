import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { BIN, REPOSITORY } from '../support/project.js';
import { type Call, promptFor } from './model.js';

const MODULES = join(REPOSITORY, 'test/hosts/programs/node_modules');
const PLATFORM = `linux-${process.arch}`;
const NODE = process.execPath;
const MCP = { command: NODE, args: [BIN, 'mcp'] };

export interface Options {
  /** In place of the flags that let every tool run unasked. */
  flags?: string[];
  untrusted?: boolean;
  mcp?: boolean;
  /** More of the user's own settings. */
  settings?: object;
}

export interface Launch extends Options {
  root: string;
  url: string;
}

/** How to start one host against the scripted model, and how its model spells the tools. */
export interface Program {
  host: 'claude' | 'codex' | 'gemini' | 'copilot' | 'opencode';
  /** The files of the user's home folder. */
  home: (launch: Launch) => Record<string, object | string>;
  env: (launch: Launch) => Record<string, string>;
  command: (launch: Launch) => string[];
  read?: (path: string) => Call;
  write: (path: string, text: string) => Call;
  edit: (path: string, from: string, to: string) => Call;
  shell: (command: string) => Call;
  delegate: (agent: string) => Call;
  mcp: (tool: string, input: object) => Call;
  /** What the model sends for the calls of one turn, if not they themselves. */
  turn?: (calls: Call[]) => Call[];
}

const tool = (name: string, input: object | string, namespace?: string): Call => ({ name, input, namespace });

const lines = (sign: string, text: string) => text.trimEnd().replace(/^/gm, sign);
const patch = (section: string) => tool('apply_patch', `*** Begin Patch\n*** ${section}\n*** End Patch\n`);
const patching: Pick<Program, 'write' | 'edit'> = {
  write: (path, text) => patch(`Add File: ${path}\n${lines('+', text)}`),
  edit: (path, from, to) => patch(`Update File: ${path}\n@@\n${lines('-', from)}\n${lines('+', to)}`),
};

const claude: Program = {
  host: 'claude',
  home: ({ root, settings = {} }) => ({
    '.claude.json': { projects: { [root]: { hasTrustDialogAccepted: true } } },
    '.claude/settings.json': settings,
  }),
  env: ({ url }) => ({
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: 'dummy',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  }),
  command: ({ flags = ['--permission-mode', 'bypassPermissions'], mcp }) => [
    join(MODULES, `@anthropic-ai/claude-code-${PLATFORM}/claude`),
    ...'-p --verbose --input-format stream-json --output-format stream-json --permission-prompt-tool stdio'.split(
      ' ',
    ),
    ...flags,
    ...(mcp ? ['--mcp-config', JSON.stringify({ mcpServers: { prewrite: MCP } })] : []),
  ],
  read: (file_path) => tool('Read', { file_path }),
  write: (file_path, content) => tool('Write', { file_path, content }),
  edit: (file_path, old_string, new_string) => tool('Edit', { file_path, old_string, new_string }),
  shell: (command) => tool('Bash', { command }),
  delegate: (agent) =>
    tool('Agent', {
      description: agent,
      prompt: promptFor(agent),
      subagent_type: 'general-purpose',
      run_in_background: false,
    }),
  mcp: (name, input) => tool(`mcp__prewrite__${name}`, input),
};

/** What Codex saves when its user trusts the project, and then all of its hooks with `/hooks`. */
export function codexTrust(root: string): string {
  const file = join(root, '.codex/hooks.json');
  const hooks = Object.entries<any[]>(JSON.parse(readFileSync(file, 'utf8')).hooks).flatMap(
    ([name, groups]) =>
      groups.map(({ matcher, hooks: [{ command, timeout, type }] }, index) => {
        const event_name = name.replace(/(.)([A-Z])/g, '$1_$2').toLowerCase();
        const identity = JSON.stringify({
          event_name,
          hooks: [{ async: false, command, timeout, type }],
          matcher,
        });
        const hash = createHash('sha256').update(identity).digest('hex');
        return `hooks.state."${file}:${event_name}:${index}:0".trusted_hash = "sha256:${hash}"`;
      }),
  );
  return [`projects."${root}".trust_level = "trusted"`, ...hooks].join('\n');
}

const codexWithTools: Program = {
  host: 'codex',
  home: ({ root, url, untrusted, mcp }) => ({
    '.codex/config.toml': [
      'model_provider = "scripted"',
      `model_providers.scripted = { name = "scripted", base_url = "${url}/v1", wire_api = "responses", env_key = "KEY" }`,
      'check_for_update_on_startup = false',
      'analytics.enabled = false',
      'otel.metrics_exporter = "none"',
      'features = { plugins = false, apps = false, daemon_auto_start = false, daemon_updates = false }',
      untrusted ? '' : codexTrust(root),
      mcp
        ? `[mcp_servers.prewrite]\ncommand = "${NODE}"\nargs = ${JSON.stringify(MCP.args)}\nrequired = true\nstartup_timeout_sec = 120`
        : '',
      mcp ? 'default_tools_approval_mode = "approve"' : '',
    ].join('\n'),
  }),
  env: () => ({ KEY: 'dummy' }),
  command: ({ flags = ['--dangerously-bypass-approvals-and-sandbox'] }) => [
    NODE,
    join(MODULES, '@openai/codex/bin/codex.js'),
    'exec',
    ...flags,
    promptFor('main'),
  ],
  ...patching,
  shell: (cmd) => tool('exec_command', { cmd, login: false, yield_time_ms: 30_000 }),
  delegate: (agent) =>
    tool('spawn_agent', { task_name: agent, message: promptFor(agent), fork_turns: 'none' }, 'collaboration'),
  mcp: (name, input) => tool(name, input, 'mcp__prewrite'),
};

/** Today's models have the one tool `exec`, and call the others from a script. */
export const codexScript = (script: string) => tool('exec', `// @exec: {"yield_time_ms": 120000}\n${script}`);

const codex: Program = {
  ...codexWithTools,
  mcp: (name, input) => tool(`mcp__prewrite__${name}`, input),
  turn(calls) {
    if (calls.some(({ name, namespace }) => namespace || name === 'exec')) return calls;
    const results = calls.map(({ name, input }) => `tools.${name}(${JSON.stringify(input)}).catch(String)`);
    return [codexScript(`(await Promise.all([${results.join()}])).forEach((result) => text(result));`)];
  },
};

const gemini: Program = {
  host: 'gemini',
  home: ({ root, untrusted, mcp }) => ({
    '.gemini/trustedFolders.json': untrusted ? {} : { [root]: 'TRUST_FOLDER' },
    '.gemini/settings.json': {
      security: { auth: { selectedType: 'gemini-api-key' } },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
      mcpServers: mcp ? { prewrite: MCP } : {},
    },
  }),
  env: ({ url }) => ({
    GOOGLE_GEMINI_BASE_URL: url,
    GEMINI_API_KEY: 'dummy',
    GEMINI_CLI_NO_RELAUNCH: 'true',
  }),
  command: ({ flags = ['--approval-mode', 'yolo'] }) => [
    NODE,
    join(MODULES, '@google/gemini-cli/bundle/gemini.js'),
    '-m',
    'gemini-2.5-pro',
    ...flags,
    '-p',
    promptFor('main'),
  ],
  write: (file_path, content) => tool('write_file', { file_path, content }),
  edit: (file_path, old_string, new_string) =>
    tool('replace', { file_path, old_string, new_string, instruction: 'Edit.' }),
  shell: (command) => tool('run_shell_command', { command }),
  delegate: (agent) => tool('invoke_agent', { agent_name: 'generalist', prompt: promptFor(agent) }),
  mcp: (name, input) => tool(`mcp_prewrite_${name}`, input),
};

const copilot: Program = {
  host: 'copilot',
  home: ({ root, untrusted }) => ({ '.copilot/config.json': { trustedFolders: untrusted ? [] : [root] } }),
  env: ({ url }) => ({
    COPILOT_OFFLINE: 'true',
    COPILOT_AUTO_UPDATE: 'false',
    COPILOT_MODEL: 'claude-sonnet-4.5',
    COPILOT_PROVIDER_TYPE: 'anthropic',
    COPILOT_PROVIDER_BASE_URL: url,
    COPILOT_PROVIDER_API_KEY: 'dummy',
    XDG_CACHE_HOME: join(MODULES, '.cache'),
  }),
  command: ({ flags = ['--allow-all-tools'], mcp }) => [
    join(MODULES, `@github/copilot-${PLATFORM}/copilot`),
    '-p',
    promptFor('main'),
    ...flags,
    ...(mcp
      ? ['--additional-mcp-config', JSON.stringify({ mcpServers: { prewrite: { ...MCP, tools: ['*'] } } })]
      : []),
  ],
  write: (path, file_text) => tool('create', { path, file_text }),
  edit: (path, old_str, new_str) => tool('edit', { path, old_str, new_str }),
  shell: (command) => tool('bash', { command, description: 'Run.' }),
  delegate: (agent) =>
    tool('task', {
      name: agent,
      description: agent,
      prompt: promptFor(agent),
      agent_type: 'general-purpose',
      mode: 'sync',
    }),
  mcp: (name, input) => tool(`prewrite-${name}`, input),
};

const OPENCODE = join(MODULES, `opencode-${PLATFORM}/bin/opencode`);

const opencode: Program = {
  host: 'opencode',
  home: () => ({}),
  env: ({ url, mcp }) => ({
    ...Object.fromEntries(
      ['AUTOUPDATE', 'MODELS_FETCH', 'LSP_DOWNLOAD', 'DEFAULT_PLUGINS'].map((part) => [
        `OPENCODE_DISABLE_${part}`,
        '1',
      ]),
    ),
    npm_config_offline: 'true',
    npm_config_fetch_retries: '0',
    OPENCODE_CONFIG_CONTENT: JSON.stringify({
      share: 'disabled',
      model: 'anthropic/claude-sonnet-4-5',
      provider: Object.fromEntries(
        ['anthropic', 'openai'].map((name) => [name, { options: { baseURL: `${url}/v1`, apiKey: 'dummy' } }]),
      ),
      mcp: mcp ? { prewrite: { type: 'local', command: [NODE, ...MCP.args], timeout: 120_000 } } : {},
    }),
  }),
  command: ({ flags = ['run', '--auto', '--title', 'Test', promptFor('main')] }) => [OPENCODE, ...flags],
  read: (filePath) => tool('read', { filePath }),
  write: (filePath, content) => tool('write', { filePath, content }),
  edit: (filePath, oldString, newString) => tool('edit', { filePath, oldString, newString }),
  shell: (command) => tool('bash', { command, description: 'Run.' }),
  delegate: (agent) =>
    tool('task', { description: agent, prompt: promptFor(agent), subagent_type: 'general' }),
  mcp: (name, input) => tool(`prewrite_${name}`, input),
};

export const PROGRAMS = {
  claude,
  codex,
  gemini,
  copilot,
  opencode,
  'codex with gpt-5.5': {
    ...codexWithTools,
    command: (launch) => codexWithTools.command(launch).toSpliced(3, 0, '--model', 'gpt-5.5'),
  },
  'copilot with gpt-5.4': {
    ...copilot,
    ...patching,
    env: (launch) => ({
      ...copilot.env(launch),
      COPILOT_MODEL: 'gpt-5.4',
      COPILOT_PROVIDER_TYPE: 'openai',
      COPILOT_PROVIDER_WIRE_API: 'responses',
      COPILOT_PROVIDER_BASE_URL: `${launch.url}/v1`,
    }),
  },
  'opencode with gpt-5.4': {
    ...opencode,
    command: (launch) => [...opencode.command(launch), '--model', 'openai/gpt-5.4'],
    ...patching,
    turn: (calls) =>
      calls.map(({ name, input }) => tool(name, typeof input === 'string' ? { patchText: input } : input)),
  },
} satisfies Record<string, Program>;
