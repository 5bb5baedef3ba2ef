import type { Command } from 'commander';
import { closest } from 'fastest-levenshtein';
import { ArgumentError } from '../../../support/errors.js';
import { documentedRules, rulePage } from '../../../support/rule-pages.js';

export function register(program: Command): void {
  program
    .command('explain')
    .description("print a rule's page, or list the rules")
    .argument('[rule]', 'the name that a violation gives')
    .action((rule: string | undefined) => {
      const text = rule === undefined ? `${documentedRules().join('\n')}\n` : rulePage(rule);
      if (text !== undefined) return void process.stdout.write(text);

      const nearest = closest(rule ?? '', documentedRules());
      throw new ArgumentError(
        `No built-in rule is named '${rule}'. Did you mean '${nearest}'? \`prewrite explain\` lists them.`,
      );
    });
}
