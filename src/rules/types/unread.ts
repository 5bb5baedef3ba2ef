import { transformFor } from '../../checker/components/compiled-tree.js';
import { typeImpactOf } from '../../checker/native/reach.js';
import { directoryOf, isComponentPath, isOwn, joinPath } from '../../files/paths.js';
import type { Tree } from '../../files/tree.js';
import { scanImports } from '../../project/import-scan.js';
import { isManifestPath } from '../../project/structure.js';
import { perObject } from '../../support/memo.js';
import type { Skipped } from '../../verdict/verdict.js';
import type { RuleContext } from '../context.js';

const UNREAD_FORMAT = /\.(astro|mdx|svx|marko|gts|gjs)$/;
const ANGULAR_TEMPLATE = /@Component\([^]*?\btemplate(?:Url\s*:\s*['"`]([^'"`]+)|\s*:)/;

const candidatesIn = perObject((tree: Tree) =>
  tree.paths().filter((path) => isOwn(path) && (UNREAD_FORMAT.test(path) || isComponentPath(path))),
);

const usesAngular = perObject((tree: Tree) =>
  tree.paths().some((path) => isManifestPath(path) && tree.read(path)?.includes('"@angular/core"')),
);

function reasonFor(path: string): string {
  if (!isComponentPath(path)) return 'The change can reach this file, and its format is not type-checked.';
  const tool = path.endsWith('.vue') ? 'vue-tsc 2.1' : 'Svelte 4';
  return `Only its imports were checked. Its types need a tsconfig, and ${tool} or later installed.`;
}

/** The code that a change can reach, and that the compiler does not read. */
export function unreadFiles({ change, before, after }: RuleContext): Skipped[] {
  const changed = change.files.filter((file) => file.after !== null).map(({ path }) => path);
  const unread = [...new Set([...candidatesIn(change.before), ...changed.filter(isComponentPath)])].filter(
    (path) => !(isComponentPath(path) && transformFor(after, path)) && after.tree.isFile(path),
  );
  const isAngular = usesAngular(change.before);
  if (unread.length === 0 && !isAngular) return [];

  const impact = typeImpactOf(change);
  const isReached = (path: string): boolean =>
    (isComponentPath(path) && changed.includes(path)) ||
    scanImports(after.text(path) ?? '').some(({ specifier, kind }) => {
      const target = before.resolver.resolve(path, specifier, kind);
      return isOwn(target) && impact.reachesExportsOf(target);
    });
  const templates = (isAngular ? [...new Set([...changed, ...impact.files])] : []).flatMap((path) => {
    const match = path.endsWith('.ts') ? ANGULAR_TEMPLATE.exec(after.text(path) ?? '') : null;
    return match ? [match[1] ? joinPath(directoryOf(path), match[1]) : path] : [];
  });
  return [
    ...unread.filter(isReached).map((path) => ({ path, reason: reasonFor(path) })),
    ...templates.map((path) => ({
      path,
      reason: 'The change can reach an Angular template, which is not type-checked.',
    })),
  ];
}
