import type { Change } from '../../files/change.js';
import { isDeclarationPath } from '../../files/paths.js';
import { codebasesOf } from '../../project/codebase.js';
import { mentionsIn } from '../../project/import-scan.js';
import { possibleImporters } from '../../project/retargeting.js';
import { selected } from './owners.js';
import { typeImpactOf } from './reach.js';
import type { CompiledSide, ProjectError } from './side.js';

const DECLARES_GLOBALS = /\bdeclare\s+(global|module)\b/;
/** A module or an export that is gone. Generated code names those until it is written again. */
const OUTDATED = new Set([1192, 2305, 2306, 2307, 2459, 2613, 2614, 2694, 2724, 2792, 2882]);

function importsAny(change: Change, path: string, targets: ReadonlySet<string>): boolean {
  const { before } = codebasesOf(change);
  return mentionsIn(before, path).some(({ specifier, kind }) =>
    targets.has(before.resolver.resolve(path, specifier, kind) ?? ''),
  );
}

/** The git-ignored files in the programs that hold some files. */
async function generatedBeside(side: CompiledSide, paths: readonly string[]): Promise<string[]> {
  const projects = [...selected(side, paths).keys()];
  await side.view.open(projects);
  return [...new Set(projects.flatMap((project) => side.view.generatedFiles(project)))];
}

function reshapedBy(change: Change): string[] {
  const impact = typeImpactOf(change);
  const changed = change.files.map(({ path }) => path);
  return [...changed, ...impact.files].filter((path) => impact.everything || impact.reachesExportsOf(path));
}

/** The git-ignored code that imports what a change reshapes. Next.js holds routes to their contract in such a file. */
export async function generatedImporters(change: Change, side: CompiledSide): Promise<string[]> {
  const reshaped = new Set(reshapedBy(change));
  const generated = await generatedBeside(side, [...reshaped]);
  return generated.filter((path) => !isDeclarationPath(path) && importsAny(change, path, reshaped));
}

/** Whether an error only shows that a git-ignored file is out of date. */
export function isOutdated({ view }: CompiledSide, { code, path, project }: ProjectError): boolean {
  return OUTDATED.has(code) && view.generatedFiles(project).includes(path);
}

/**
 * Whether a change reaches other files through git-ignored ones, which no trace follows. Nuxt declares components and
 * composables as globals that way, and SvelteKit hands a page what its `load` returns.
 */
export async function reachesThroughGenerated(change: Change, side: CompiledSide): Promise<boolean> {
  const reshaped = reshapedBy(change);
  const generated = await generatedBeside(side, reshaped);
  if (generated.length === 0) return false;

  const { before } = codebasesOf(change);
  const reached = new Set(reshaped);
  for (let count = 0; count < reached.size;) {
    count = reached.size;
    for (const path of generated)
      if (!reached.has(path) && importsAny(change, path, reached)) reached.add(path);
  }
  return generated.some(
    (path) =>
      reached.has(path) &&
      (DECLARES_GLOBALS.test(before.text(path) ?? '') ||
        possibleImporters(change, path).some((importer) =>
          before.imports(importer).some(({ resolved }) => resolved === path),
        )),
  );
}
