import { type Command, Option } from 'commander';
import type { LspOptions } from '../../lsp/server.js';
import type { McpOptions } from '../../mcp/server.js';

export function register(program: Command): void {
  program
    .command('mcp')
    .description('serve the gate as MCP tools on standard input and output')
    .option('--root <folder>', 'the project (default: the one around the current folder)')
    .option('--base <ref>', 'judge against this revision (default: the tree as it is at the start)')
    .option('--agent <name>', 'who writes through this server')
    .action(async (options: McpOptions) => (await import('../../mcp/server.js')).serveMcp(options));

  program
    .command('lsp')
    .description("serve violations as an editor's diagnostics on standard input and output")
    .option('--base <ref>', 'judge everything since the merge base with this revision (default: since HEAD)')
    // Editors add these two by themselves.
    .addOption(new Option('--stdio').hideHelp())
    .addOption(new Option('--clientProcessId <id>').hideHelp())
    .action(async (options: LspOptions) => (await import('../../lsp/server.js')).serveLsp(options));
}
