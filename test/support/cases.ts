import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Policy, Verdict } from 'prewrite';
import { parse } from 'yaml';
import { withSecrets } from './secrets.js';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));

export interface Case {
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
export function readCases(path: string, defaultFile = 'src/index.ts'): Case[] {
  const shared: Case = { title: '', before: {}, after: {}, policy: undefined, blocks: {} };
  const cases: Case[] = [];
  const parts = /^#{2,} (.+)$|^(`{3,})\S*(?: (\w+)(?: (.+))?)?\n([^]*?)^\2$/gm;
  for (const [, title, , role, file = defaultFile, text = ''] of readFileSync(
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

/** The cases of every file in a folder, titled with the file's name. */
export function casesIn(folder: string, defaultFile?: string): Case[] {
  return readdirSync(join(ROOT, folder))
    .filter((name) => name.endsWith('.md') && name !== 'README.md')
    .flatMap((name) =>
      readCases(join(folder, name), defaultFile).map((found) => ({
        ...found,
        title: `${name}: ${found.title}`,
      })),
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
