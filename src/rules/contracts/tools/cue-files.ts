import { pathsUnder } from '../../../files/folder.js';
import { ancestorsOf, directoryOf, joinPath } from '../../../files/paths.js';
import type { SpecFiles } from '../spec-files.js';

export const PACKAGE_CLAUSE = /^package[ \t]+(\w+)/m;
const IMPORTS = /^import\s*(\([^)]*\)|.*)/gm;

/** The CUE files in one folder, less tests and the scripts of `cue cmd`. */
function sourcesIn({ tree }: SpecFiles, folder: string): string[] {
  return pathsUnder(tree, folder).filter(
    (path) => directoryOf(path) === folder && path.endsWith('.cue') && !/_(test|tool)\.cue$/.test(path),
  );
}

/** The spec's file and the others of its package. */
export function packageOf(files: SpecFiles, path: string, isData: (path: string) => boolean): string[] {
  const name = PACKAGE_CLAUSE.exec(files.require(path))?.[1];
  const isMember = (other: string): boolean =>
    other !== path && !isData(other) && PACKAGE_CLAUSE.exec(files.tree.read(other) ?? '')?.[1] === name;
  return [path, ...(name === undefined ? [] : sourcesIn(files, directoryOf(path)).filter(isMember))];
}

/** The text of the package, its module file and all that it imports or embeds from the project, by path. */
export function gather(files: SpecFiles, members: readonly string[]): Map<string, string> {
  const manifest = ancestorsOf(members[0] ?? '')
    .map((folder) => joinPath(folder, 'cue.mod/module.cue'))
    .find((candidate) => files.read(candidate) !== undefined);
  const home = directoryOf(directoryOf(manifest ?? ''));
  const module = manifest && /^module:\s*"([^"@]+)/m.exec(files.require(manifest))?.[1];
  const foldersOf = (imported: string): string[] => [
    ...(module && `${imported}/`.startsWith(`${module}/`)
      ? [joinPath(home, `.${imported.slice(module.length)}`)]
      : []),
    ...['pkg', 'gen', 'usr'].map((kind) => joinPath(home, 'cue.mod', kind, imported)),
  ];

  const texts = new Map<string, string>();
  const paths = new Set(manifest === undefined ? members : [...members, manifest]);
  for (const path of paths) {
    const text = path.startsWith('..') ? undefined : files.read(path);
    if (text === undefined) continue;
    texts.set(path, text);
    const imported = [...(text.match(IMPORTS)?.join() ?? '').matchAll(/"([^"@:]+)[^"]*"/g)];
    for (const folder of imported.flatMap(([, name = '']) => foldersOf(name))) {
      for (const source of sourcesIn(files, folder)) paths.add(source);
    }
    for (const [, name = ''] of text.matchAll(/@embed\(\s*file="?([^",)]+)/g))
      paths.add(joinPath(directoryOf(path), name));
  }
  return texts;
}
