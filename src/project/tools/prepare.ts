import { readdirSync, readFileSync, truncateSync, utimesSync } from 'node:fs';
import { join, posix } from 'node:path';
import { statOf } from '../../files/file-stats.js';
import type { Edits } from '../../files/overlay.js';
import { absolutePath, directoryOf, joinPath } from '../../files/paths.js';
import type { Tree } from '../../files/tree.js';
import type { Policy } from '../../policy/schema.js';
import { digest } from '../../support/text.js';
import { generatorsOf, isProse, prepareCommandsOf } from './generators.js';
import { inCopyOf } from './in-copy.js';
import { digestOfFiles, ToolResults } from './results.js';
import { runTool, timeLimitOf, ToolError } from './runner.js';
import { installStampOf, unlistedIn, unlistedRootsOf } from './unlisted.js';

const LAST_RUN = 'prepared';
const NOT_GENERATED = /(^|\/)(node_modules|\.git)$/;
const TYPES = /\.[cm]?tsx?$/;
/** Where Prisma writes its client unless the schema names a folder, from the folder of `@prisma/client`. */
const PRISMA_CLIENT = '../../.prisma/client/index.d.ts';

/** Equal for two trees from which the commands would write the same. */
function inputsOf(tree: Tree, policy: Policy): string {
  const generators = generatorsOf(policy);
  const paths = tree.paths().filter((path) => !isProse(path));
  const inputs = paths.filter((path) => generators.some((generator) => generator.inputs.test(path)));
  const placed = paths.filter((path) => generators.some((generator) => generator.places?.test(path)));
  return digest(...prepareCommandsOf(policy), placed.join('\n'), digestOfFiles(tree, inputs));
}

async function runAll(cwd: string, policy: Policy): Promise<void> {
  for (const command of prepareCommandsOf(policy)) {
    const { exitCode, output } = await runTool({ name: command, command, cwd }, timeLimitOf(policy));
    if (exitCode !== 0) throw new ToolError(`\`${command}\` exited with ${exitCode}.`, output);
  }
}

/**
 * Runs `run.prepare` in the project itself, where the compiler and the editor read what it writes, unless that is known
 * to be up to date. Gives the files as they are afterwards. Throws a `ToolError`.
 */
export async function prepare(policy: Policy, snapshot: () => Promise<Tree>): Promise<Tree> {
  const stateOf = (disk: Tree): string => digest(inputsOf(disk, policy), unlistedIn(disk).stamp);
  const before = await snapshot();
  const results = new ToolResults(before.root);
  const state = stateOf(before);
  if (results.kept(LAST_RUN) === state) return before;
  await runAll(before.root, policy);
  const after = await snapshot();
  results.keep(LAST_RUN, stateOf(after));
  return after;
}

function textAt(root: string, path: string): string {
  return readFileSync(join(root, path), 'utf8');
}

function typesBelow(root: string, folder: string): string[] {
  return readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) => {
    const path = joinPath(folder, entry.name);
    if (entry.isDirectory()) return NOT_GENERATED.test(path) ? [] : typesBelow(root, path);
    return entry.isFile() && TYPES.test(path) ? [path] : [];
  });
}

/** A text that was written in a copy, as it would be in the project: its paths may lead to either. */
function relocated(text: string, path: string, copy: string, root: string): string {
  return text.replaceAll(copy, root).replace(/(?<=['"])\.\.\/[^'"\n]*(?=['"])/g, (relative) => {
    const target = posix.join(copy, directoryOf(path), relative);
    return target === copy || target.startsWith(`${copy}/`)
      ? relative
      : posix.relative(absolutePath(root, directoryOf(path)), target);
  });
}

/** The generated files that lie among the installed packages, which a copy shares with the project. */
function installedOutputsOf(disk: Tree): string[] {
  return unlistedRootsOf(disk)
    .filter((path) => posix.basename(path) === 'node_modules')
    .map((folder) => joinPath(disk.realPath(`${folder}/@prisma/client`), PRISMA_CLIENT))
    .filter((path) => statOf(absolutePath(disk.root, path)));
}

/** Whether the commands can be seen to write types that git does not keep. */
function writesTypes(disk: Tree, policy: Policy): boolean {
  const hasTypes = (path: string): boolean =>
    statOf(absolutePath(disk.root, path))?.isDirectory()
      ? typesBelow(disk.root, path).length > 0
      : TYPES.test(path);
  return (
    generatorsOf(policy).some(({ command }) => command !== undefined) ||
    installedOutputsOf(disk).length > 0 ||
    unlistedRootsOf(disk).some((path) => !NOT_GENERATED.test(path) && hasTypes(path))
  );
}

function generateInCopy(base: Tree, disk: Tree, policy: Policy): Promise<[path: string, text: string][]> {
  const listed = new Set(base.paths());
  return inCopyOf(base, new Map([['', ['']]]), timeLimitOf(policy), async ({ copy: { folder } }) => {
    const unlisted = (): string[] => typesBelow(folder, '').filter((path) => !listed.has(path));
    // Emptied and backdated, so that they are written again. Prisma refuses a folder that lacks them.
    for (const path of unlisted()) {
      truncateSync(join(folder, path));
      utimesSync(join(folder, path), 0, 0);
    }
    await runAll(folder, policy);
    return [
      ...unlisted()
        .filter((path) => textAt(folder, path) !== '')
        .map((path): [string, string] => [path, relocated(textAt(folder, path), path, folder, disk.root)]),
      ...installedOutputsOf(disk).map((path): [string, string] => [path, textAt(disk.root, path)]),
    ];
  });
}

/**
 * The types that `run.prepare` writes for the base, where the disk gives it other inputs. Against the new types alone,
 * code that the change breaks would seem to have been broken already. Null if the command fails there. Call `prepare`
 * afterwards.
 */
export async function generatedFor(
  base: Tree,
  disk: Tree,
  policy: Policy,
): Promise<Edits | null | undefined> {
  const inputs = inputsOf(base, policy);
  if (inputs === inputsOf(disk, policy) || !writesTypes(disk, policy)) return undefined;
  const results = new ToolResults(disk.root);
  const texts = await results.reuse(['base', inputs, installStampOf(disk)], async () => {
    results.keep(LAST_RUN, null);
    try {
      return await generateInCopy(base, disk, policy);
    } catch (error) {
      // The change may be what mends the command.
      if (error instanceof ToolError) return null;
      throw error;
    }
  });
  return texts && new Map(texts);
}
