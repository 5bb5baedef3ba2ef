import type { Command } from 'commander';
import { type AuditCommandOptions, withAuditOptions } from './audit-options.js';

export function register(program: Command): void {
  const agents = program.command('agents').description('agent contracts in .agent-ops');

  const check = agents.command('check').description("hold the agents' definitions against the registry");
  withAuditOptions(check, 'also fail on grants that no agent declares').action(
    async (options: AuditCommandOptions) => {
      const { checkAgents } = await import('../agents.js');
      await checkAgents(options);
    },
  );

  agents
    .command('init')
    .description('write the starter files that are missing')
    .action(async () => {
      const { initAgents } = await import('../agents.js');
      await initAgents();
    });
}
