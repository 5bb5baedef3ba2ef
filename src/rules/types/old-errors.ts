import { posix } from 'node:path';
import type { Codebase } from '../../project/codebase.js';
import type { ProjectError } from '../../checker/native/side.js';
import { walk } from '../../syntax/nodes.js';
import { whyUnreadable } from '../../syntax/readable.js';
import { ts } from '../../syntax/ts.js';
import { once, perObject, remember } from '../../support/memo.js';
import { excerpt } from '../../support/text.js';
import { isSourcePath } from '../../files/paths.js';
import type { RuleContext } from '../context.js';
import { introduced } from '../../support/match.js';

/** An error with the code that it is about. */
export interface LocatedError {
  readonly error: ProjectError;
  /** The file's path on the after side. */
  readonly path: string;
  /** The text that the compiler underlines, and the line on which that starts. */
  readonly span: string;
  readonly line: string;
  /** The names of the declarations around it. */
  readonly scope: () => string;
}

/** The compiler picks among the codes of a row by what it can suggest, or by how much is wrong. */
const FAMILIES: readonly (readonly number[])[] = [
  [2304, 2552, 2662, 2663, 2693, 2749, 18004],
  [2339, 2551, 2576, 2550],
  [2305, 2724, 2614, 2459, 2460, 2694],
  [2307, 2732, 2792, 2882, 2834, 2835],
  [2322, 2345, 2769, 2739, 2740, 2741, 2820, 2719, 2375, 2379, 2412, 2559],
  [2353, 2561],
  [2554, 2555, 2575],
  [2531, 2532, 2533, 18047, 18048, 18049],
  [6133, 6192, 6196, 6198],
];
/** For the first four, a different name is a different mistake. */
const NOT_FOUND = new Set(FAMILIES.slice(0, 4).flat());
const MODULE_NOT_FOUND = new Set(FAMILIES[3]);
const WORD = /[\p{ID_Start}_$][\p{ID_Continue}$]*/gu;
const NEVER_A_NAME =
  /^(true|false|null|undefined|string|number|boolean|bigint|symbol|object|void|never|unknown)$/;
const LINE_LENGTH = 400;

const familyOf = (code: number): number => FAMILIES.find((family) => family.includes(code))?.[0] ?? code;

const namedDeclarations = perObject((file: ts.SourceFile) => {
  const found: { name: string; node: ts.Node }[] = [];
  walk(file, (node) => {
    const isScope =
      ts.isFunctionLike(node) ||
      ts.isClassLike(node) ||
      ts.isInterfaceDeclaration(node) ||
      (ts.isVariableDeclaration(node) && ts.isSourceFile(node.parent.parent.parent));
    const name = isScope ? node.name : undefined;
    if (name && ts.isMemberName(name)) found.push({ name: name.text, node });
  });
  return found;
});

function withContext(
  errors: readonly ProjectError[],
  side: Codebase,
  moved: ReadonlyMap<string, string>,
): LocatedError[] {
  const texts = new Map<string, string>();
  return errors.map((error) => {
    const { path, start, end } = error;
    const text = remember(texts, path, () => side.text(path) ?? '');
    const from = Math.max(start - error.position.column + 1, start - LINE_LENGTH);
    const scope = once(() => {
      const file = isSourcePath(path) && !whyUnreadable(path, text) ? side.syntax(path) : undefined;
      const around =
        file && namedDeclarations(file).filter(({ node }) => node.pos <= start && start < node.end);
      return around?.map(({ name }) => name).join('.') ?? '';
    });
    return {
      error,
      path: moved.get(path) ?? path,
      span: text
        .slice(start, Math.min(end, start + LINE_LENGTH))
        .split('\n', 1)
        .join()
        .trim(),
      line:
        end === 0
          ? ''
          : excerpt(
              text
                .slice(from, start + LINE_LENGTH)
                .split('\n', 1)
                .join(),
              2 * LINE_LENGTH,
            ),
      scope,
    };
  });
}

function countWords(texts: readonly (string | null)[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const text of texts)
    for (const [word] of text?.matchAll(WORD) ?? []) counts.set(word, (counts.get(word) ?? 0) + 1);
  return counts;
}

/** Blanks the names that the change may have renamed: those that come or go, wholly or in more than one place. */
function renameBlanker({ change }: RuleContext): (text: string) => string {
  const sources = change.files.filter(({ path }) => isSourcePath(path));
  const before = once(() => countWords(sources.map((file) => file.before)));
  const after = once(() => countWords(sources.map((file) => file.after)));
  const isRenamed = (word: string): boolean => {
    const [old, now] = [before().get(word) ?? 0, after().get(word) ?? 0];
    return !NEVER_A_NAME.test(word) && (Math.abs(now - old) > 1 || (old !== now && old * now === 0));
  };
  return (text) => text.replace(WORD, (word) => (isRenamed(word) ? '_' : word));
}

/** The errors of the after side that do not continue one of the before side. */
export function newErrors(
  context: RuleContext,
  before: readonly ProjectError[],
  after: readonly ProjectError[],
): LocatedError[] {
  const { files } = context.change;
  const moved = new Map(
    files.flatMap(({ path, movedFrom }) => (movedFrom ? [[movedFrom, path] as const] : [])),
  );
  const changed = new Set(files.map(({ path }) => path));
  const blank = renameBlanker(context);
  const said = ({ error }: LocatedError): string => `${error.code} ${error.message}`;
  const kind = ({ error: { code }, span }: LocatedError): string => {
    const name = MODULE_NOT_FOUND.has(code) ? posix.basename(span.slice(1, -1)) : span;
    return `${familyOf(code)} ${NOT_FOUND.has(code) ? name : ''}`;
  };
  // Code can move between the files of the change.
  const region = ({ path }: LocatedError): string => (changed.has(path) ? '' : path);
  const keys: ((found: LocatedError) => unknown[])[] = [
    (found) => [found.path, said(found), found.line, found.span, found.scope()],
    (found) => [found.path, said(found), found.line, found.span],
    // Reworded, because a type that it names has changed.
    (found) => [found.path, kind(found), found.line, found.span],
    // Its line was edited or wrapped.
    (found) => [found.path, said(found), found.scope()],
    (found) => [found.path, kind(found), NOT_FOUND.has(found.error.code) || found.line, found.scope()],
    // Moved, renamed, or both.
    (found) => [region(found), kind(found), found.line, found.span],
    (found) => [
      region(found),
      kind(found),
      MODULE_NOT_FOUND.has(found.error.code) || blank(`${found.line}\0${found.span}`),
    ],
    (found) => [region(found), kind(found), blank(`${found.error.message}\0${found.span}\0${found.scope()}`)],
  ];
  const now = withContext(after, context.after, new Map());
  if (before.length === 0) return now;
  return introduced(
    withContext(before, context.before, moved),
    now,
    ...keys.map((keyOf) => (found: LocatedError) => JSON.stringify(keyOf(found))),
  );
}
