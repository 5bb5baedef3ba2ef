import { writeFileSync } from 'node:fs';
import { stripVTControlCharacters } from 'node:util';
import type { Upkeep } from '../../engine/project-state.js';
import { printable } from '../../support/terminal.js';
import type { Verdict } from '../../verdict/verdict.js';

export interface ReportOptions {
  readonly format: string;
  /** Files to write the same verdict to. */
  readonly save?: readonly { readonly format: string; readonly file: string }[];
  /** Attach a compiler-checked consumer to each break. */
  readonly explain?: boolean;
  /** Leads from the repository to the project's root, as `packages/app/`. Annotations and SARIF need it. */
  readonly pathPrefix?: string;
}

type Read = (path: string) => string | undefined;
type Format = (verdict: Verdict, options: ReportOptions, read: Read) => Promise<string>;

export const FORMATS: Readonly<Record<string, Format>> = {
  text: async (verdict, _options, read) =>
    (await import('../../verdict/output/text.js')).formatText(verdict, { colour: wantsColour(), read }),
  json: (verdict) => Promise.resolve(`${JSON.stringify(verdict, null, 2)}\n`),
  sarif: async (verdict, { pathPrefix }) =>
    (await import('../../verdict/output/sarif.js')).formatSarif(verdict, pathPrefix),
  github: async (verdict, { pathPrefix }) =>
    (await import('../../verdict/output/github.js')).formatGithub(verdict, pathPrefix),
  markdown: async (verdict) => (await import('../../verdict/output/markdown.js')).formatMarkdown(verdict),
};

function wantsColour(): boolean {
  const { stdout, env } = process;
  return stdout.isTTY ? stdout.hasColors() : !['', '0', 'false'].includes(env.FORCE_COLOR ?? '');
}

/** Prints a verdict and sets the exit status. `read` gives the judged text of a file, for code frames. */
export async function report(verdict: Verdict, options: ReportOptions, read: Read): Promise<void> {
  const render = (format: string): Promise<string> => (FORMATS[format] as Format)(verdict, options, read);
  for (const { format, file } of options.save ?? [])
    writeFileSync(file, stripVTControlCharacters(await render(format)));
  const output = await render(options.format);
  process.exitCode = verdict.status === 'ACCEPTED' ? 0 : 1;
  await print(output);
}

export function print(output: string): Promise<void> {
  return new Promise((resolve) => process.stdout.write(output, () => resolve()));
}

/** What a command that keeps the project's own files in order has done. */
export function printUpkeep({ written, notes }: Upkeep): void {
  for (const path of written) process.stdout.write(`${printable(path)}\n`);
  for (const note of notes) process.stderr.write(`${printable(note)}\n`);
}
