import { readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, extname, join, relative } from 'node:path';
import { isSourcePath, parsePolicyText, type Policy, toTreePath } from '../../engine/index.js';
import { checkFolders, checkPair } from '../../engine/pure.js';
import { decodeText } from '../../support/decode.js';
import { ArgumentError } from '../../support/errors.js';
import { report, type ReportOptions } from './report.js';

export interface PairOptions extends ReportOptions {
  readonly policy?: string;
  readonly entry?: readonly string[];
  readonly path?: string;
}

/** How git names the missing side, on every system. A path that merely does not exist is more often a typo. */
const NO_FILE = '/dev/null';
const LEFT_OUT = new Set(['node_modules', '.git']);
/** No rule reads this much, and a string holds only a few times more. */
const MOST_BYTES = 100_000_000;

const readText = (file: string): string => decodeText(readFileSync(file));

function kindOf(path: string): 'file' | 'folder' | undefined {
  if (path === NO_FILE) return undefined;
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new ArgumentError(`'${path}' does not exist. For a side with no file, pass ${NO_FILE}.`);
  return stats.isDirectory() ? 'folder' : 'file';
}

function* filesBelow(folder: string, prefix: string = ''): Generator<[string, string]> {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (LEFT_OUT.has(entry.name)) continue;
    const [file, path] = [join(folder, entry.name), prefix + entry.name];
    if (entry.isDirectory()) yield* filesBelow(file, `${path}/`);
    const stats = statSync(file, { throwIfNoEntry: false });
    if (!stats?.isFile()) continue;
    yield [path, stats.size > MOST_BYTES && !isSourcePath(path) ? `\0${stats.size}` : readText(file)];
  }
}

/** A file that git or the shell made for the occasion has no telling name, but the other side may. */
function nameFor(files: readonly string[]): string {
  const named = files.find(isSourcePath) ?? files.find((file) => extname(file) !== '');
  if (named === undefined)
    throw new ArgumentError('Say what kind of file this is, as in --path src/index.ts.');
  return toTreePath(relative('.', named)) ?? basename(named);
}

function policyOf({ policy: file }: PairOptions): Policy | undefined {
  return file === undefined ? undefined : parsePolicyText(readText(file), file);
}

function judgeFiles(old: string, now: string, options: PairOptions): Promise<void> {
  const path = options.path ?? nameFor([now, old]);
  const [before = null, after = null] = [old, now].map((file) => (file === NO_FILE ? null : readText(file)));
  const { entry: entryPoints, explain } = options;
  const policy = policyOf(options) ?? {};
  const api = {
    ...policy.api,
    ...(entryPoints && { entryPoints: [...entryPoints] }),
    ...(explain && { witnesses: true }),
  };
  const verdict = checkPair({ path, before, after, policy: { ...policy, api } });
  return report(verdict, options, () => after ?? undefined);
}

async function judgeFolders(old: string, now: string, options: PairOptions): Promise<void> {
  if (options.path !== undefined) throw new ArgumentError('--path is for two files. Did you mean --entry?');
  const read = (folder: string): Map<string, string> => new Map(folder === NO_FILE ? [] : filesBelow(folder));
  const [before, after] = [read(old), read(now)];
  const input = {
    before: Object.fromEntries(before),
    after: Object.fromEntries(after),
    policy: policyOf(options),
  };
  const verdict = await checkFolders(input, old === NO_FILE ? now : old, {
    entryPoints: options.entry,
    explain: options.explain,
  });
  return report(verdict, options, (path) => after.get(path));
}

export function runPair(before: string, after: string, options: PairOptions): Promise<void> {
  const kinds = new Set([kindOf(before), kindOf(after)]);
  if (kinds.has('file') === kinds.has('folder')) {
    throw new ArgumentError(`Pass two files or two folders, not '${before}' and '${after}'.`);
  }
  return (kinds.has('file') ? judgeFiles : judgeFolders)(before, after, options);
}
