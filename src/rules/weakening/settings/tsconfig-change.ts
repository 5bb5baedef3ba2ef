import { posix } from 'node:path';
import { withEdits } from '../../../files/overlay.js';
import {
  ancestorsOf,
  directoryOf,
  isMainTsconfigPath,
  isSourcePath,
  isTsconfigPath,
  joinPath,
} from '../../../files/paths.js';
import type { Tree } from '../../../files/tree.js';
import type { Codebase } from '../../../project/codebase.js';
import { Tsconfigs } from '../../../project/tsconfig.js';
import { perObject } from '../../../support/memo.js';
import type { RuleContext } from '../../context.js';
import { readSettings, settingAt, textsOf } from './documents.js';

/** The compiler's old and new settings, both over the files as they are after the change. */
export interface TsconfigChange {
  readonly changed: readonly string[];
  readonly tree: Tree;
  readonly before: Tsconfigs;
  readonly after: Tsconfigs;
  /** The configurations that a compiler is pointed at, on each side. */
  readonly oldPaths: readonly string[];
  readonly newPaths: readonly string[];
  /** Those among them that are only there to be extended. */
  readonly bases: ReadonlySet<string>;
}

const LOOKS_LIKE = /"(compilerOptions|include|exclude)"\s*:/;

export function isPrimary(path: string): boolean {
  return isMainTsconfigPath(path);
}

/** A tsconfig that is judged alone has no files to lose, so each of its patterns is given one. */
function placeholders(context: RuleContext, path: string): [string, string][] {
  const patterns = [context.before, context.after].flatMap((side) =>
    ['include', 'exclude', 'files'].flatMap((key) => textsOf(settingAt(readSettings(side, path), key))),
  );
  return ['src', ...patterns].map((pattern) => {
    const plain = pattern
      .replace(/\*\*\//g, (_all, offset: number) => (offset === 0 ? 'src/' : ''))
      .replace(/\*+/g, 'any');
    return [joinPath(directoryOf(path), isSourcePath(plain) ? plain : `${plain}/any.ts`), ''];
  });
}

export const tsconfigChangeOf: (context: RuleContext) => TsconfigChange | undefined = perObject(
  (context: RuleContext) => {
    const { before, after } = context.change;
    const files = context.authored.filter(
      (file) =>
        isTsconfigPath(file.path) ||
        (file.path.endsWith('.json') &&
          posix.basename(file.path) !== 'package.json' &&
          LOOKS_LIKE.test(`${file.before}${file.after}`)),
    );
    if (files.length === 0) return undefined;
    const changed = files.map(({ path }) => path);
    const isAlone = !after.paths().some(isSourcePath) && !before.paths().some(isSourcePath);
    const tree = withEdits(
      after,
      new Map(isAlone ? changed.flatMap((path) => placeholders(context, path)) : []),
    );
    const reverted = withEdits(tree, new Map(files.map((file) => [file.path, file.before])));
    const configsIn = (side: Tree): string[] => side.paths().filter((path) => isTsconfigPath(path));
    const [oldPaths, newPaths] = [configsIn(reverted), configsIn(tree)];
    const extended = [
      ...oldPaths.flatMap((path) => ancestryOf(context.before, path).paths.slice(1)),
      ...newPaths.flatMap((path) => ancestryOf(context.after, path).paths.slice(1)),
    ];
    const bases = new Set(extended.filter((path) => !isPrimary(path)));
    return {
      changed,
      tree,
      before: new Tsconfigs(reverted),
      after: new Tsconfigs(tree),
      oldPaths,
      newPaths,
      bases,
    };
  },
);

/** A configuration and those that it extends, the nearest first, and the names among them that lead nowhere. */
export function ancestryOf(codebase: Codebase, path: string): { paths: string[]; unknown: string[] } {
  const paths = new Set([path]);
  const unknown: string[] = [];
  for (const current of paths) {
    for (const name of textsOf(settingAt(readSettings(codebase, current), 'extends')).toReversed()) {
      const folders = name.startsWith('.')
        ? [directoryOf(current)]
        : ancestorsOf(current).map((folder) => joinPath(folder, 'node_modules'));
      const found = folders
        .flatMap((folder) => ['', '.json', '/tsconfig.json'].map((end) => joinPath(folder, name + end)))
        .find((candidate) => codebase.tree.isFile(candidate));
      if (found === undefined) unknown.push(name);
      else paths.add(codebase.tree.realPath(found));
    }
  }
  return { paths: [...paths], unknown };
}
