import { isDataPath } from '../data/read.js';
import { directoryOf, isOwn, isSourcePath, joinPath, toTreePath } from '../files/paths.js';
import { perObject, remember } from '../support/memo.js';
import { descendants } from '../syntax/expressions.js';
import { parse } from '../syntax/parse.js';
import { ts } from '../syntax/ts.js';
import type { Codebase } from './codebase.js';
import { isRelative } from './resolver.js';
import { implementationOf } from './retargeting.js';
import { isManifestPath } from './structure.js';
import { packageNameOf } from './workspaces.js';

/** The project's files that a module consists of: itself, all that it imports, and the files that it names in a string. */
export function moduleFilesOf(codebase: Codebase, entry: string): string[] {
  const { tree } = codebase;
  const files = new Set([entry, tree.realPath(entry)]);
  for (const path of files) {
    const reached = [
      ...codebase
        .imports(path)
        .flatMap(({ kind, resolved }) =>
          kind !== 'type' && isOwn(resolved) ? implementationOf(codebase, resolved) : [],
        ),
      ...stringsIn(codebase, path).flatMap((text) => filesNamedBy(codebase, path, text)),
    ];
    for (const next of reached) files.add(next).add(tree.realPath(next));
  }
  return [...files].filter(isOwn);
}

const LOOKS_LIKE_PATH = /^[\w@.][\w@./ -]{0,200}$/;

function stringsIn(codebase: Codebase, path: string): string[] {
  const text = isSourcePath(path) || path.endsWith('.json') ? codebase.text(path) : undefined;
  return text === undefined
    ? []
    : descendants(parse(path, text), ts.isStringLiteralLike).map((literal) => literal.text);
}

/** A relative name may be that of a module, as under `extends`. Any other counts only as data, not as a file to judge. */
function filesNamedBy({ tree, resolver }: Codebase, path: string, text: string): string[] {
  if (!LOOKS_LIKE_PATH.test(text)) return [];
  if (isRelative(text)) return [resolver.resolve(path, text, 'require')].filter(isOwn);
  return [joinPath(directoryOf(path), text), joinPath(text)].filter(
    (name) => isDataPath(name) && !isManifestPath(name) && isOwn(name) && tree.isFile(name),
  );
}

/** The project's file behind an entry of the policy's `plugins`, there or not. Undefined for an installed package. */
export function pluginEntryOf({ tree, resolver }: Codebase, plugin: string): string | undefined {
  const path = toTreePath(plugin);
  if (path !== undefined && tree.isFile(path)) return path;
  const resolved = resolver.resolve('package.json', plugin);
  if (resolved !== undefined) return isOwn(resolved) ? resolved : undefined;
  return isSourcePath(plugin) &&
    !plugin.startsWith('@') &&
    !tree.isDirectory(`node_modules/${packageNameOf(plugin)}`)
    ? path
    : undefined;
}

const pluginFilesIn = perObject((_codebase: Codebase) => new Map<string, readonly string[]>());

/** The files of a plugin or, for an installed one, its folder. */
export function pluginFilesOf(codebase: Codebase, plugin: string): readonly string[] {
  return remember(pluginFilesIn(codebase), plugin, () => {
    const entry = pluginEntryOf(codebase, plugin);
    return entry === undefined
      ? [codebase.tree.realPath(`node_modules/${packageNameOf(plugin)}`)]
      : moduleFilesOf(codebase, entry);
  });
}
