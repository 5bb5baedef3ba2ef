import { posix } from 'node:path';
import type { FileChange } from '../../files/change.js';
import {
  ancestorsOf,
  directoryOf,
  isDeclarationPath,
  isInside,
  isOwn,
  isSourcePath,
  joinPath,
} from '../../files/paths.js';
import { hasTestName, isTestPath } from '../../policy/test-paths.js';
import { mentionsIn } from '../../project/import-scan.js';
import { invocationAt, withFieldsOf } from '../../project/tools/scripts.js';
import { once, remember } from '../../support/memo.js';
import { descendants } from '../../syntax/expressions.js';
import { formOf } from '../../syntax/tokens.js';
import { ts } from '../../syntax/ts.js';
import type { RuleContext } from '../context.js';
import type { TestRunner } from './runners.js';

/** A changed file that belongs to the tests. */
export interface TestEdit {
  readonly path: string;
  /** Its text with the edit undone. */
  readonly old: string | null;
  /** The base's test files that it bears on. */
  readonly tests: readonly string[];
  /** Data that only tests read, outside their folders. It may as well be what they test. */
  readonly isDoubtful?: boolean;
}

const SERVES_TESTS =
  /(^|\/)(__snapshots__|__fixtures__|fixtures?|test-?data|goldens?|snapshots|mocks|testing|test[-_](utils?|helpers?|support))\/|\.(snap|snapshot|golden)$|(^|[/.])(fixtures?|mocks?|test[-_.]?(utils?|helpers?|setup)|setup[-_.]?tests?|(vitest|jest)[-.]setup)\.\w+$/i;
const DATA = /\.(json[cl5]?|ndjson|[ct]sv|ya?ml|toml|xml|txt|out|expected)$/;
const NOT_DATA = /(^|\/)(\.|package|[jt]sconfig|pnpm-|prewrite\.)/;
const MOCK = /(^|\/)__mocks__\//;
const USES_RUNNER = /['"](node:test|vitest|@jest\/globals)['"]/;
const DECLARES_TESTS = /\b(it|test|describe|suite)(\.\w+)*\s*[(`]/;

const isViteSettings = (path: string): boolean => posix.basename(path).startsWith('vite.');

/** Finds what a change does to tests, their data, snapshots, helpers and settings, and which tests that bears on. */
export class TestEdits {
  readonly #context: RuleContext;
  readonly #runner: TestRunner;

  constructor(context: RuleContext, runner: TestRunner) {
    this.#context = context;
    this.#runner = runner;
  }

  readonly all: () => readonly TestEdit[] = once(() =>
    this.#context.change.files
      .flatMap((file) => this.#editOf(file) ?? [])
      .filter(({ tests }) => tests.length > 0),
  );

  /** The base's files in which the runner finds its settings. */
  readonly settings: () => readonly string[] = once(() => {
    const { tree } = this.#context.before;
    const isFound = (path: string): boolean => this.#runner.settings.test(posix.basename(path));
    return tree
      .paths()
      .filter((path) => isFound(path) && (!isViteSettings(path) || /\btest\b/.test(tree.read(path) ?? '')));
  });

  isTest(path: string, text: string = this.#context.before.text(path) ?? ''): boolean {
    if (!isSourcePath(path) || isDeclarationPath(path)) return false;
    if (hasTestName(path)) return !SERVES_TESTS.test(path) || DECLARES_TESTS.test(text);
    const isFound = this.#runner.takesAnyFile
      ? /(^|\/)test\//.test(path) && !/\bexports?\b/.test(text)
      : false;
    return (
      isTestPath(path, this.#context.policy) &&
      (isFound || (DECLARES_TESTS.test(text) && (!this.#runner.takesAnyFile || USES_RUNNER.test(text))))
    );
  }

  #editOf(file: FileChange): TestEdit | undefined {
    const { change } = this.#context;
    const { path } = file;
    const name = posix.basename(path);
    const edit = (tests: readonly string[]): TestEdit => ({
      path,
      old: change.before.read(path) ?? null,
      tests,
    });
    if (name === 'package.json' && !this.#servesTests(path)) return this.#manifestEdit(path);
    if (this.#runner.settings.test(name))
      return this.#changesSettings(path) ? edit(this.#testsIn(directoryOf(path))) : undefined;
    const configured =
      /vitest|jest/.test(name) && !hasTestName(path) ? this.#folderConfiguredBy(path) : undefined;
    if (configured !== undefined) return edit(this.#testsIn(configured));
    // Nothing old knows of a new file, except that a runner picks up mocks and snapshots by their names.
    if (file.before === null && !MOCK.test(path)) return undefined;
    if (this.#servesTests(path) || this.#isSetUp(path))
      return this.#isProduct(path) ? undefined : edit(this.#testsUsing(path));
    if (!DATA.test(path) || NOT_DATA.test(path)) return undefined;
    const readers = this.#naming(name);
    const isForTests = readers.every((reader) => this.#servesTests(reader));
    return isForTests ? { ...edit(this.#testsReaching(readers)), isDoubtful: true } : undefined;
  }

  #servesTests(path: string): boolean {
    return isTestPath(path, this.#context.policy) || SERVES_TESTS.test(path);
  }

  /** The application may have a folder named `spec` or `testing` of its own. */
  #isProduct(path: string): boolean {
    if (hasTestName(path)) return false;
    return [...this.#importersOf([path])].some(
      (file) =>
        file !== path &&
        !this.#servesTests(file) &&
        !this.#isSetUp(file) &&
        !/\.(config|stories|bench)\./.test(file),
    );
  }

  /** Whether the runner's settings or script name the file, to be loaded before every test. */
  #isSetUp(path: string): boolean {
    const { before } = this.#context;
    const stem = posix.basename(path).replace(/\.\w+$/, '');
    if (!isSourcePath(path) || !/setup|teardown|register|preload|env/i.test(stem)) return false;
    const named = new RegExp(
      `(setupFiles|globalSetup|globalTeardown|--import|--require)[^\\]}]*?\\b${stem.replace(/\W/g, '.')}\\b`,
    );
    const manifests = ancestorsOf(path).map((folder) => joinPath(folder, 'package.json'));
    return [...this.settings(), ...manifests].some((file) => named.test(before.text(file) ?? ''));
  }

  /** Settings under another name count if the test script or the usual settings name them. Else they are another suite's. */
  #folderConfiguredBy(path: string): string | undefined {
    const { before } = this.#context;
    const name = posix.basename(path);
    const stem = name.replace(/\.\w+$/, '');
    const scripted = ancestorsOf(path).filter((folder) =>
      invocationAt(before.tree, folder, this.#runner)?.options.some((option) => option.endsWith(name)),
    );
    const extending = this.settings()
      .filter((file) => before.text(file)?.includes(`/${stem}`))
      .map(directoryOf);
    return extending.length > 1 ? '' : (scripted[0] ?? extending[0]);
  }

  #manifestEdit(path: string): TestEdit | undefined {
    const { before, after } = this.#context.change;
    const folder = directoryOf(path);
    const old = withFieldsOf(before, after, folder, this.#runner.manifestFields);
    const [was, is] = [before, after].map((tree) => JSON.stringify(invocationAt(tree, folder, this.#runner)));
    if (old === undefined && (was === is || was === undefined)) return undefined;
    return { path, old: old ?? after.read(path) ?? null, tests: this.#testsIn(folder) };
  }

  /** Vite's own settings build the application too, so only their `test` part counts. */
  #changesSettings(path: string): boolean {
    const { before, after } = this.#context;
    if (!isViteSettings(path)) return true;
    const [was, is] = [before, after].map((side) => {
      const file = side.syntax(path);
      const parts = file ? descendants(file, ts.isPropertyAssignment) : [];
      return parts
        .filter(({ name }) => name.getText() === 'test')
        .map(formOf)
        .join();
    });
    return was !== is;
  }

  /** The closest evidence counts: an import, the snapshot's name, the file's name in a test, then its folder's. */
  #testsUsing(path: string): readonly string[] {
    const { before } = this.#context;
    if (this.#isSetUp(path) && !this.isTest(path)) return this.#testsIn(this.#packageOf(path));
    const owner = path.replace('__snapshots__/', '').replace(/\.(snap|snapshot)$/, '');
    if (owner !== path && before.tree.isFile(owner)) return [owner];
    const importers = this.#importersOf([path]);
    if ([...importers].some((file) => file !== path && this.#isSetUp(file)))
      return this.#testsIn(this.#packageOf(path));
    const importing = [...importers].filter((file) => this.isTest(file));
    if (importing.length > 0 && isSourcePath(path)) return importing;
    if (/(^|\/)README[^/]*$/i.test(path) && !SERVES_TESTS.test(path)) return [];
    const names = [
      path.replace(MOCK.test(path) ? /\.\w+$/ : /$/, ''),
      ...ancestorsOf(path).filter((folder) => this.#servesTests(`${folder}/`)),
    ];
    for (const name of names) {
      const tests = this.#testsReaching(
        this.#naming(posix.basename(name)).filter((file) => this.#servesTests(file)),
      );
      if (tests.length > 0) return tests;
    }
    return MOCK.test(path) ? this.#testsIn(this.#packageOf(path)) : importing;
  }

  #packageOf(path: string): string {
    return (
      ancestorsOf(path).find((folder) =>
        this.#context.before.tree.isFile(joinPath(folder, 'package.json')),
      ) ?? ''
    );
  }

  #testsIn(folder: string): string[] {
    return this.#sources().filter(
      (path) => isInside(path, folder) && isTestPath(path, this.#context.policy) && this.isTest(path),
    );
  }

  #testsReaching(files: readonly string[]): string[] {
    return [...this.#importersOf(files)].filter((file) => this.isTest(file));
  }

  /** The source files with a string in which a name stands as part of a path. */
  #naming(name: string): string[] {
    const { tree } = this.#context.before;
    const quoted = new RegExp(`['"\`/]${name.replace(/\W/g, '\\$&')}(\\.[cm]?[jt]sx?)?['"\`/?]`);
    return this.#sources().filter((path) => quoted.test(tree.read(path) ?? ''));
  }

  /** The files, and all that import one of them, directly or not. */
  #importersOf(files: readonly string[]): Set<string> {
    const reached = new Set(files);
    for (const file of reached)
      for (const importer of this.#importers().get(file) ?? []) reached.add(importer);
    return reached;
  }

  readonly #sources = once(() => this.#context.before.tree.paths().filter(isSourcePath));

  readonly #importers = once(() => {
    const { before } = this.#context;
    const importers = new Map<string, string[]>();
    for (const path of this.#sources()) {
      for (const { specifier, kind } of mentionsIn(before, path)) {
        const resolved = before.resolver.resolve(path, specifier, kind);
        if (isOwn(resolved)) remember(importers, resolved, () => []).push(path);
      }
    }
    return importers;
  });
}
