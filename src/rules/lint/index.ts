import { posix } from 'node:path';
import { opacityOf } from '../../files/content.js';
import { withEdits } from '../../files/overlay.js';
import { directoryOf, isOwn, joinPath } from '../../files/paths.js';
import type { Tree } from '../../files/tree.js';
import { inCopyOf } from '../../project/tools/in-copy.js';
import { stateOf, ToolResults } from '../../project/tools/results.js';
import { timeLimitOf, ToolError } from '../../project/tools/runner.js';
import { byToolFolder, installedProgram, invocationAt, withFieldsOf } from '../../project/tools/scripts.js';
import { match, type Similarity } from '../../support/match.js';
import { perObject, remember } from '../../support/memo.js';
import { excerpt, plainText } from '../../support/text.js';
import type { RuleContext } from '../context.js';
import type { ProcessCheck, RuleFamily } from '../rule.js';
import { inProject, type Linter, type LintError, LINTERS } from './linters.js';
import { MESSAGES } from './messages.js';

const rule = 'lint';

interface QuotedError extends LintError {
  /** The code on its line. */
  readonly source: string;
}

function settingsIn(tree: Tree, linter: Linter): string[] {
  return tree.paths().filter((path) => linter.settings.test(posix.basename(path)));
}

/** The settings files of the base, with those that a script names, and the project's files that they take in. */
function baseSettings({ before }: RuleContext, linter: Linter, folders: Iterable<string>): Set<string> {
  const { tree } = before;
  const named = [...folders].flatMap((folder) =>
    (invocationAt(tree, folder, linter)?.options ?? []).map((option) =>
      joinPath(folder, option.replace(/^-.*=/, '')),
    ),
  );
  const files = new Set([...settingsIn(tree, linter), ...named.filter((path) => tree.isFile(path))]);
  for (const path of files) {
    const extended =
      /"?extends"?\s*:\s*(\[[^\]]*\]|\S+)/.exec(before.text(path) ?? '')?.[1]?.match(/[^\s"',[\]]+/g) ?? [];
    for (const name of extended.map((other) => joinPath(directoryOf(path), other)))
      if (tree.isFile(name)) files.add(name);
    for (const { resolved } of before.imports(path)) if (isOwn(resolved)) files.add(resolved);
  }
  return files;
}

/** What the change does to the linter's settings, undone. */
function settingsUndone(
  context: RuleContext,
  linter: Linter,
  folders: Iterable<string>,
): Map<string, string | null> {
  const { before, after, files } = context.change;
  const settings = baseSettings(context, linter, folders);
  const edits = new Map<string, string | null>();
  for (const { path } of files) {
    const name = posix.basename(path);
    if (name === 'package.json') {
      const manifest = withFieldsOf(before, after, directoryOf(path), linter.manifestFields);
      if (manifest !== undefined) edits.set(path, manifest);
    } else if (
      settings.has(path) ||
      linter.settings.test(name) ||
      linter.exemptions.test(name) ||
      name === '.gitignore'
    )
      edits.set(path, before.read(path) ?? null);
  }
  return edits;
}

async function errorsIn(
  tree: Tree,
  byFolder: ReadonlyMap<string, string[]>,
  linter: Linter,
  { change, policy }: RuleContext,
): Promise<QuotedError[]> {
  const name = linter.program;
  const seconds = timeLimitOf(policy);
  const invocations = new Map(
    [...byFolder.keys()].map((folder) => [folder, invocationAt(change.before, folder, linter)]),
  );
  const errors = await new ToolResults(tree.root).reuse(
    [name, stateOf(tree), [...byFolder], [...invocations], seconds],
    () =>
      inCopyOf(tree, byFolder, seconds, async (place, files) => {
        const { env, options = [] } = invocations.get(place.folder) ?? {};
        const program = installedProgram(tree.root, place.folder, name);
        const result = await place.run({
          name,
          env,
          command: [program, ...linter.args, ...options, ...files.map(place.argumentFor)],
        });
        try {
          return linter.errorsIn(result).map((error) => inProject(place, error));
        } catch {
          throw new ToolError(
            `\`${name}\` exited with ${result.exitCode}, and gave no report.`,
            result.output,
          );
        }
      }),
  );
  const lines = new Map<string, string[]>();
  const linesOf = (path: string): string[] =>
    remember(lines, path, () => plainText(tree.read(path) ?? '').split('\n'));
  return errors.map((error) => ({
    ...error,
    source: excerpt(linesOf(error.path)[error.line - 1] ?? '', 400),
  }));
}

/** Messages often hold a line number or a count. */
const kindOf = ({ code, text }: LintError): string => `${code} ${text.replace(/\d+/g, '')}`;

/** The errors that the base does not have: not on the same line of code in any file, nor on one that was edited. */
function newErrors(
  before: readonly QuotedError[],
  after: readonly QuotedError[],
  { change }: RuleContext,
): readonly QuotedError[] {
  const movedTo = new Map(
    change.files.flatMap(({ path, movedFrom }) => (movedFrom ? [[movedFrom, path]] : [])),
  );
  const fileOf = ({ path }: LintError): string => movedTo.get(path) ?? path;
  const featuresOf = perObject(
    (error: QuotedError) =>
      new Set((error.source.match(/[\p{L}\d_$]+/gu) ?? []).map((word) => `${error.code} ${word}`)),
  );
  const editedLine: Similarity<QuotedError> = {
    featuresOf,
    // Of the shorter line, since a formatter may have wrapped or joined it.
    score: (old, next, shared) => {
      const sizes = [featuresOf(old).size, featuresOf(next).size];
      return shared / (fileOf(old) === fileOf(next) ? Math.min(...sizes) : Math.max(...sizes));
    },
    threshold: 0.6,
    mostOwners: 200,
  };
  return match(
    before,
    after,
    (error) => `${fileOf(error)} ${kindOf(error)} ${error.source}`,
    (error) => `${kindOf(error)} ${error.source.replace(/[\s;,'"`]/g, '')}`,
    editedLine,
  ).gained;
}

function linterOf({ policy, tools }: RuleContext): Linter | undefined {
  return tools && policy.run?.lint && LINTERS[policy.run.lint];
}

/** The changed files that a linter reads, on one side. */
function filesOn(side: 'before' | 'after', { authored, change }: RuleContext, linter: Linter): string[] {
  const settings = settingsIn(change.before, linter);
  return authored
    .filter(({ path, [side]: text }) => text !== null && !opacityOf(text) && linter.reads(path, settings))
    .map(({ path }) => path);
}

const lint: ProcessCheck = {
  rules: [{ name: rule, gate: 'LINT_FAILED' }],
  needs: "the project's linter",
  runsTool: true,
  appliesTo(context) {
    const linter = linterOf(context);
    return linter !== undefined && filesOn('after', context, linter).length > 0;
  },
  async check(context) {
    const { before, after } = context.change;
    const linter = linterOf(context) as Linter;
    const settings = settingsIn(before, linter);
    const byFolder = (paths: readonly string[]): Map<string, string[]> =>
      byToolFolder(before, paths, linter, settings);
    const changed = filesOn('after', context, linter);
    const undone = settingsUndone(context, linter, byFolder(changed).keys());
    const linted = (paths: readonly string[]): Map<string, string[]> =>
      byFolder(paths.filter((path) => !undone.has(path)));

    const found = await errorsIn(withEdits(after, undone), linted(changed), linter, context);
    if (found.length === 0) return [];
    const old = await errorsIn(before, linted(filesOn('before', context, linter)), linter, context);
    return newErrors(old, found, context).map((error) => {
      const { path, line, column, code, text, source } = error;
      const message = MESSAGES.lintError({ linter: linter.program, code, text, source });
      return { rule, path, line, column, message, form: `${kindOf(error)} ${source}` };
    });
  },
};

export const lintFamily: RuleFamily = { processChecks: [lint] };
