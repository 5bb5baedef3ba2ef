import { readdirSync, readFileSync } from 'node:fs';
import { packageFile } from './installation.js';
import { once } from './memo.js';

const FOLDER = 'docs/rules';

/** The rules that have a page in the installed manual, which a team's own do not. */
export const documentedRules: () => readonly string[] = once(() =>
  readdirSync(packageFile(FOLDER)).map((name) => name.replace(/\.md$/, '')),
);

export function rulePagePath(rule: string): string | undefined {
  return documentedRules().includes(rule) ? packageFile(`${FOLDER}/${rule}.md`) : undefined;
}

/** A rule's page, to be read away from the other pages that it links to. */
export function rulePage(rule: string): string | undefined {
  const path = rulePagePath(rule);
  const text = path && readFileSync(path, 'utf8');
  return text?.replace(/\[([^\]\n]+)\]\([\w./-]*(?:\.md|(?=#))[\w#-]*\)/g, '$1');
}
