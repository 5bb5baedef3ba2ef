import { formOf } from '../../../syntax/tokens.js';
import { ts } from '../../../syntax/ts.js';
import type { Tree } from '../../../files/tree.js';
import { groupBy } from '../../../support/collections.js';
import { perObject, remember } from '../../../support/memo.js';
import { ancestorsOf, isInside, isInstalledPath, isSourcePath, joinPath } from '../../../files/paths.js';
import type { RuleContext, SourceChange } from '../../context.js';
import type { Policy } from '../../../policy/schema.js';
import { hasTestName, isTestPath } from '../../../policy/test-paths.js';

/** What the tests of one file import, directly or not, on the before side. */
export interface TestReach {
  readonly modules: ReadonlySet<string>;
  /** The code among it that the change edits or deletes. */
  readonly changed: readonly SourceChange[];
  readonly touchesData: boolean;
  /** Whether the file also runs code in a way that cannot be followed, as through a `.svelte` component. */
  readonly isIndirect: boolean;
  /** Whether the change has something that no import leads to and that may matter: a template, a package, a new route. */
  readonly hasOtherCause: boolean;
}

const TEST_DATA =
  /(^|\/)(fixtures?|test-?(data|utils|helpers)|goldens?|__(file_)?snapshots__)(\/|\.[cm]?[jt]sx?$)|\.(fixtures?|golden|cases|snap(shot)?)(\.|$)/i;
const SETTINGS_OR_PROSE =
  /(^|\/)(\.[^/]+(\/|$)|docs?\/|scripts\/|LICEN[CS]E|[jt]sconfig[^/]*$|package\.json$)|\.config\.\w+$|\.mdx?$/;

/** Whether a file is a test, or a helper or data of tests, also outside their folders. */
export function servesTests(path: string, policy: Policy): boolean {
  return isTestPath(path, policy) || TEST_DATA.test(path);
}

export function isSettingsOrProse(path: string): boolean {
  return SETTINGS_OR_PROSE.test(path);
}

/** Past this many modules, a test is taken to reach every changed one. */
const MOST_MODULES = 400;

const withoutComments = perObject((file: ts.SourceFile) =>
  ts
    .createPrinter({ removeComments: true })
    .printFile(file)
    .replace(/[\s;,'"]/g, ''),
);

/** Printing is slow, and the tokens tell most edits apart. */
function differInCode(before: ts.SourceFile, after: ts.SourceFile): boolean {
  return formOf(before) !== formOf(after) || withoutComments(before) !== withoutComments(after);
}

function packageOf({ before }: RuleContext, path: string): string | undefined {
  const manifest = ancestorsOf(path)
    .map((folder) => before.text(joinPath(folder, 'package.json')))
    .find((text) => text !== undefined);
  return /"name"\s*:\s*"([^"]+)"/.exec(manifest ?? '')?.[1];
}

export function packagesIn(manifest: string | null): string | undefined {
  return manifest?.match(/"(version|\w*[dD]ependencies)"\s*:\s*("[^"]*"|\{[^}]*\})/g)?.join();
}

export function reachOf(context: RuleContext, testPath: string): TestReach {
  const { before, change, sources, policy } = context;
  const isCode = (path: string): boolean => !servesTests(path, policy);
  const edited = sources.filter((source) => isCode(source.path) && source.before);
  const data = change.files.filter(({ path }) => isCode(path) && path.endsWith('.json'));
  const modules = new Set(edited.length + data.length > 0 ? [testPath] : []);
  const packages = new Set<string | undefined>();
  for (const path of modules) {
    if (modules.size > MOST_MODULES) break;
    for (const { specifier, resolved } of before.imports(path)) {
      if (resolved !== undefined && !isInstalledPath(resolved)) modules.add(resolved);
      // A package of the same workspace is reached through its build, or not at all before it is installed.
      packages.add(specifier.split('/', specifier.startsWith('@') ? 2 : 1).join('/'));
    }
  }

  const isIndirect = [...modules]
    .filter((path) => path === testPath || !isCode(path))
    .flatMap((path) => before.imports(path))
    .some(({ specifier }) => /\.(vue|svelte|astro)$|child_process|^execa|^@playwright/.test(specifier));
  // A test that imports none of the project's code runs it some other way.
  const reachesAll =
    isIndirect ||
    modules.size > MOST_MODULES ||
    ![...modules].some((path) => path !== testPath && isCode(path));
  const changed = edited
    .filter(({ path }) => reachesAll || modules.has(path) || packages.has(packageOf(context, path)))
    .filter(({ before: old, after: next }) => !old || !next || differInCode(old, next));
  const imported = new Set(context.after.imports(testPath).map(({ resolved }) => resolved));
  // A package that is only added runs where code imports it, and the project's own version matters where a test quotes it.
  const mayMatter = (old: string | null, next: string | null): boolean => {
    const [was = [], is = []] = [old, next].map(
      (text): string[] => packagesIn(text)?.match(/"[^"]+"\s*:\s*"[^"]*"/g) ?? [],
    );
    const isQuoted = (entry: string): boolean =>
      [testPath, ...modules].some((path) => before.text(path)?.includes('package.json')) ||
      !!before.text(testPath)?.includes(entry.split('"')[3] ?? '');
    return (
      was.some((entry) => !is.includes(entry) && (!entry.startsWith('"version"') || isQuoted(entry))) ||
      is.some(
        (entry) =>
          !was.includes(entry) &&
          context.after.imports(testPath).some(({ specifier }) => entry.startsWith(`"${specifier}"`)),
      )
    );
  };
  const hasOtherCause = change.files.some(({ path, before: old, after: next }) => {
    if (path.endsWith('package.json')) return mayMatter(old, next);
    if (!isCode(path) || isSettingsOrProse(path)) return false;
    return (
      !isSourcePath(path) ||
      (reachesAll && (old === null || changed.length > 0)) ||
      (imported.has(path) && !modules.has(path))
    );
  });
  return {
    modules,
    changed,
    isIndirect,
    hasOtherCause,
    touchesData: data.some(({ path }) => modules.has(path)),
  };
}

/** How many test files are searched for one source file. All of a large project's would cost more than the type check. */
const MOST_TEST_FILES = 20;

/** The tests that are named after a file or its folder, and then those that share the most folders with it. */
export const nearestTests: (tree: Tree) => (path: string) => string[] = perObject((tree: Tree) => {
  const tests = tree.paths().filter(hasTestName);
  const known = new Map<string, string[]>();
  return (path: string): string[] =>
    remember(known, path, () => {
      const [name = '', folder = name] = path
        .replace(/\.[^/]*$/, '')
        .split('/')
        .toReversed();
      const folders = ancestorsOf(path);
      const distanceOf = (test: string): number =>
        test.includes(name === 'index' ? folder : name)
          ? -1
          : folders.findIndex((outer) => isInside(test, outer));
      const byDistance = [...groupBy(tests, distanceOf)].toSorted(([a], [b]) => a - b);
      return byDistance.flatMap(([, some]) => some).slice(0, MOST_TEST_FILES);
    });
});
