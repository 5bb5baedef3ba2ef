import type { Change } from '../../files/change.js';
import { codebasesOf } from '../../project/codebase.js';
import { mentionsIn } from '../../project/import-scan.js';
import { possibleImporters } from '../../project/retargeting.js';
import { selected } from './owners.js';
import { typeImpactOf } from './reach.js';
import type { CompiledSide } from './side.js';

const DECLARES_GLOBALS = /\bdeclare\s+(global|module)\b/;

/**
 * Whether a change reaches other files through git-ignored ones, which no trace follows. Nuxt declares components and
 * composables as globals that way, and SvelteKit hands a page what its `load` returns.
 */
export async function reachesThroughGenerated(change: Change, side: CompiledSide): Promise<boolean> {
  const impact = typeImpactOf(change);
  const changed = change.files.map(({ path }) => path);
  const reshaped = [...changed, ...impact.files].filter((path) => impact.reachesExportsOf(path));
  const projects = [...selected(side, reshaped).keys()];
  await side.view.open(projects);
  const generated = [...new Set(projects.flatMap((project) => side.view.generatedFiles(project)))];
  if (generated.length === 0) return false;

  const { before } = codebasesOf(change);
  const reached = new Set(reshaped);
  const importsReached = (path: string): boolean =>
    mentionsIn(before, path).some(({ specifier, kind }) =>
      reached.has(before.resolver.resolve(path, specifier, kind) ?? ''),
    );
  for (let count = 0; count < reached.size;) {
    count = reached.size;
    for (const path of generated) if (!reached.has(path) && importsReached(path)) reached.add(path);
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
