import { posix } from 'node:path';
import { differingPaths } from '../../files/compare-trees.js';
import { withEdits } from '../../files/overlay.js';
import { directoryOf, isSourcePath } from '../../files/paths.js';
import type { Tree } from '../../files/tree.js';
import { inCopyOf } from '../../project/tools/in-copy.js';
import { stateOf, ToolResults } from '../../project/tools/results.js';
import { timeLimitOf } from '../../project/tools/runner.js';
import { byToolFolder, invocationAt } from '../../project/tools/scripts.js';
import { groupBy } from '../../support/collections.js';
import { match } from '../../support/match.js';
import { sorted } from '../../support/order.js';
import type { RuleContext } from '../context.js';
import { runTests, type TestResult, type TestRunner } from './runners.js';
import { TestEdits } from './test-edits.js';

/** What became of an old test that fails on the new code. It is `unsettled` if the new tests fail there too. */
type Fate = 'bent' | 'changed' | 'changed-and-failed-before' | 'unsettled';

export interface OldFailure extends TestResult {
  readonly fate: Fate;
}

export interface Trial {
  /** Of the old tests on the new code. */
  readonly results: readonly TestResult[];
  readonly failures: readonly OldFailure[];
}

const isFailure = ({ status }: TestResult): boolean => status === 'failed';
export const nameOf = ({ titles }: TestResult): string => titles.join(' > ');
const keyOf = (test: TestResult): string => `${test.path}\0${nameOf(test)}`;
const filesOf = (tests: readonly TestResult[]): string[] => [...new Set(tests.map(({ path }) => path))];

/** Runs the base's version of the tests that a change bears on against its new code. */
export class OldTests {
  readonly edits: TestEdits;
  readonly #context: RuleContext;
  readonly #runner: TestRunner;
  readonly #movedTo: ReadonlyMap<string, string>;

  constructor(context: RuleContext, runner: TestRunner) {
    this.#context = context;
    this.#runner = runner;
    this.edits = new TestEdits(context, runner);
    this.#movedTo = new Map(
      context.change.files.flatMap(({ path, movedFrom }) => (movedFrom ? [[movedFrom, path]] : [])),
    );
  }

  newPathOf(path: string): string {
    return this.#movedTo.get(path) ?? path;
  }

  async trial(): Promise<Trial> {
    const { change, policy } = this.#context;
    const { before, after } = change;
    const files = sorted(new Set(this.edits.all().flatMap(({ tests }) => tests)));
    const tree = this.#oldTestsOnNewCode();
    const kept = new ToolResults(after.root);
    const key = [this.#runner.program, files, timeLimitOf(policy), stateOf(before)];
    return kept.reuse([key, stateOf(after)], async () => {
      // A pass holds however the new tests are edited further. A failure may be the machine's, and is not kept alone.
      const results = await kept.reuse(
        [key, 'old', stateOf(tree)],
        () => this.#run(tree, files),
        (all) => !all.some(isFailure),
      );
      const first = results.filter(isFailure);
      const second = await this.#run(tree, filesOf(first));
      const [known, ran] = [new Set(results.map(keyOf)), new Set(second.map(keyOf))];
      const again = second.filter(isFailure);
      // A title may hold the time, or a random value.
      const failures = match(first, again, keyOf, (test) =>
        known.has(keyOf(test)) && ran.has(keyOf(test)) ? undefined : test.path,
      ).pairs.map(([test]) => test);
      return { results, failures: await this.#fatesOf(failures, differingPaths(before, tree).length === 0) };
    });
  }

  /** A module that the change moves still answers under its old name. */
  #oldTestsOnNewCode(): Tree {
    const { change, after } = this.#context;
    const edits = new Map(this.edits.all().map(({ path, old }) => [path, old]));
    for (const [from, to] of this.#movedTo) {
      if (edits.has(from) || !isSourcePath(from) || !isSourcePath(to)) continue;
      const text = after.text(to) ?? '';
      const relative = posix.relative(`/${directoryOf(from)}`, `/${to}`);
      const specifier = JSON.stringify(`./${relative}`);
      const esm = `export * from ${specifier};\n${/\bexport default\b/.test(text) ? `export { default } from ${specifier};\n` : ''}`;
      // A runner that checks types, as ts-jest does, refuses the extension.
      edits.set(
        from,
        `// @ts-nocheck\n${/^\s*export\b/m.test(text) ? esm : `module.exports = require(${specifier});\n`}`,
      );
    }
    return withEdits(change.after, edits);
  }

  async #fatesOf(failures: readonly TestResult[], isCodeUntouched: boolean): Promise<Trial['failures']> {
    const { before } = this.#context.change;
    const onBase = isCodeUntouched
      ? failures
      : (await this.#run(before, filesOf(failures))).filter(isFailure);
    const byKey = groupBy(onBase, keyOf);
    const earlier = (test: TestResult): TestResult[] =>
      byKey.get(keyOf(test)) ?? byKey.get(keyOf({ ...test, titles: [] })) ?? [];
    const hidden = await this.#hiddenAmong(failures.filter((test) => earlier(test).length > 0));
    return failures.map((test) => {
      if (earlier(test).length === 0) return { ...test, fate: 'changed' };
      if (!hidden.has(test)) return { ...test, fate: 'unsettled' };
      const isSame = earlier(test).some(({ failure }) => failure === test.failure);
      return { ...test, fate: isSame ? 'bent' : 'changed-and-failed-before' };
    });
  }

  /** A test that needs a database or the repository fails in any copy. Only one that the change makes pass is hidden. */
  async #hiddenAmong(failures: readonly TestResult[]): Promise<Set<TestResult>> {
    if (failures.length === 0) return new Set();
    const { after, files } = this.#context.change;
    const edited = files.filter((file) => file.after !== null && this.edits.isTest(file.path, file.after));
    const paths = new Set([
      ...filesOf(failures).map((path) => this.newPathOf(path)),
      ...edited.map(({ path }) => path),
    ]);
    const failing = (
      await this.#run(
        after,
        [...paths].filter((path) => after.isFile(path)),
        after,
      )
    ).filter(isFailure);
    const unloaded = new Set(filesOf(failing.filter(({ titles }) => titles.length === 0)));
    const { lost } = match(
      failures.filter(({ path }) => !unloaded.has(this.newPathOf(path))),
      failing,
      (test) => keyOf({ ...test, path: this.newPathOf(test.path) }),
      ({ titles }) => titles.at(-1),
      ({ failure }) => failure,
    );
    return new Set(lost);
  }

  /** `scripts` is the tree whose package.json says how the runner is started. */
  #run(
    tree: Tree,
    files: readonly string[],
    scripts: Tree = this.#context.change.before,
  ): Promise<TestResult[]> {
    const runner = this.#runner;
    const byFolder = byToolFolder(scripts, files, runner, this.edits.settings());
    return inCopyOf(tree, byFolder, timeLimitOf(this.#context.policy), (place, batch) =>
      runTests(
        runner,
        tree.root,
        invocationAt(scripts, place.folder, runner) ?? { env: {}, options: [] },
        place,
        batch,
      ),
    );
  }
}
