import { posix } from 'node:path';
import { directoryOf } from '../../files/paths.js';
import type { Tree } from '../../files/tree.js';
import { isTestPath } from '../../policy/test-paths.js';
import { perObject } from '../../support/memo.js';
import type { RuleContext } from '../context.js';
import type { LocatedError } from './old-errors.js';

const COMMANDS = /(^|\/)package\.json$|^\.github\/workflows\//;
const COMPILER_CALL = /(?<![\w/-])(?:vue-)?(?:tsc|tsgo)(?![\w/-])(?!"\s*:)[^"&|;\n]*/g;
/** These check the types of tests as they run them, or go to a folder that the compiler's arguments do not show. */
const CHECKS_UNSEEN = /ts-jest|ts-node|tstyche|"tsd"|--typecheck|\bcd |working-directory/;
/** A name or a module that is not there fails when the test runs, too. */
const FAILS_AT_RUN_TIME = new Set([2304, 2305, 2307, 2552, 2724]);

/** The compiler's command lines in the repository's scripts and workflows. None if they may not tell the whole story. */
const compilerCallsIn = perObject((tree: Tree): readonly string[] => {
  const texts = tree.paths().flatMap((path) => (COMMANDS.test(path) ? (tree.read(path) ?? '') : []));
  return texts.some((text) => CHECKS_UNSEEN.test(text))
    ? []
    : texts.flatMap((text) => text.match(COMPILER_CALL) ?? []);
});

/** Whether the repository runs the compiler, but never with this configuration, which then serves the editor and the linter. */
function isNeverRun(tree: Tree, config: string): boolean {
  const folder = directoryOf(config);
  const isMain = posix.basename(config) === 'tsconfig.json';
  if (isMain && (folder === '' || tree.isFile(`${folder}/package.json`))) return false;
  const name = posix.basename(isMain ? folder : config);
  const calls = compilerCallsIn(tree);
  // A build follows references, and a variable can name anything.
  return (
    calls.length > 0 && !calls.some((call) => call.includes(name) || /\s(-b|--build)\b|[$*{]/.test(call))
  );
}

/** An error in an edited test whose types the team does not check. */
export function isUnenforced({ change, policy }: RuleContext, { path, error }: LocatedError): boolean {
  const config = error.project.config.path;
  return (
    config !== undefined &&
    policy.severity?.['type-check'] === undefined &&
    isTestPath(path, policy) &&
    !FAILS_AT_RUN_TIME.has(error.code) &&
    change.files.some((file) => file.path === path) &&
    [change.before, change.after].every((tree) => isNeverRun(tree, config))
  );
}
