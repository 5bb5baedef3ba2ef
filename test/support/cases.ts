import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Policy, Verdict } from 'prewrite';
import { parse } from 'yaml';
import { withSecrets } from './secrets.js';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));

export interface Case {
  /** The Markdown file that holds it. */
  source: string;
  title: string;
  before: Record<string, string>;
  after: Record<string, string>;
  policy: Policy | undefined;
  /** The blocks that are not files of either side, by the first word of their label. */
  blocks: Record<string, string>;
}

/**
 * Reads the cases of a Markdown file; fixtures/README.md gives the format.
 * Blocks above the first `##` heading belong to every case of the file.
 */
export function readCases(path: string): Case[] {
  const shared: Case = { source: path, title: '', before: {}, after: {}, policy: undefined, blocks: {} };
  const cases: Case[] = [];
  const parts = /^#{2,} (.+)$|^(`{3,})\S*(?: (\w+)(?: (.+))?)?\n([^]*?)^\2$/gm;
  for (const [, title, , role, file = 'src/index.ts', text = ''] of readFileSync(
    join(ROOT, path),
    'utf8',
  ).matchAll(parts)) {
    if (title) cases.push({ ...structuredClone(shared), title });
    const current = cases.at(-1) ?? shared;
    if (role === 'before' || role === 'both') current.before[file] = withSecrets(text);
    if (role === 'after' || role === 'both') current.after[file] = withSecrets(text);
    if (role === 'policy') current.policy = parse(text);
    else if (role && !['before', 'after', 'both'].includes(role)) current.blocks[role] = text;
  }
  return cases.filter(({ blocks }) => 'verdict' in blocks);
}

/** The cases of every file under a folder. Each title starts with its file's path in that folder. */
export function casesIn(folder: string): Case[] {
  return readdirSync(join(ROOT, folder), { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.md'))
    .sort()
    .flatMap((name) =>
      readCases(`${folder}/${name}`).map((found) => ({ ...found, title: `${name}: ${found.title}` })),
    );
}

/** A verdict in the form of a `verdict` block. */
export function summarise({ violations, warnings }: Verdict): string {
  const lines = [
    ...violations.map((found) => ['reject', found] as const),
    ...warnings.map((found) => ['warn', found] as const),
  ].map(([effect, { rule, path, line, error }]) => `${effect} ${rule} ${path}:${line} ${error}\n`);
  return lines.join('') || 'accepted\n';
}
