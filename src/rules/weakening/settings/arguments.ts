import { isSourcePath } from '../../../files/paths.js';
import { hasTestName } from '../../../policy/test-paths.js';
import { matchesGlobs } from '../../../support/globs.js';
import type { Message } from '../../../verdict/message.js';
import { isOutput } from './leaves.js';
import { ARGUMENT_CHANGES } from './messages.js';
import type { CheckCommand, CommandKind } from './runs.js';

/** How the arguments of a check got laxer. */
export interface LoosenedArgument {
  readonly what: Message<string>;
  readonly isCertain: boolean;
}

const LEAVES_OUT: Partial<Record<CommandKind, RegExp>> = {
  test: /^(-t|-g|-u|--(testNamePattern|testPathPatterns?|testPathIgnorePatterns|test-name-pattern|test-skip-pattern|test-only|f?grep|exclude|ignore|update|updateSnapshot|test-update-snapshots|dangerouslyIgnoreUnhandledErrors|onlyChanged|changed|listTests|dry-run|help|version))$/,
  lint: /^--(ignore-pattern|no-eslintrc|no-config-lookup|allow|skip|help|version)$|^-A$/,
  types: /^--(noCheck|help|version|showConfig|listFilesOnly)$/,
  coverage: /^--exclude$/,
};
const LENIENT =
  /^--(passWithNoTests|pass-with-no-tests|retry|retries|quiet|skipLibCheck|no-coverage|allowOnly|no-error-on-unmatched-pattern|rule|project|shard)$/;
/** These can give the same tests other code or settings. */
const REDIRECTS =
  /^(-[cr]|--(config|dir|root|roots|require|import|setupFiles\w*|globalSetup|testMatch|testRegex|moduleNameMapper))$/;
const ENFORCES =
  /^--(max-warnings|deny-warnings|error-on-warnings|check-coverage|100|check|forbid-only|type-aware|strict)$/;
const MEASURES = /^--(coverage|typecheck|experimental-test-coverage|report-unused-disable-directives)$/;
const THRESHOLD = /[-.](lines|functions|branches|statements)$/;
/** After any other flag, a plain word is taken for the flag's value. */
const TAKES_NO_VALUE =
  /^(-[bu]|--(run|ci|coverage|noEmit|build|fix|cache|check|write|quiet|silent|verbose|recursive|exit|runInBand|passWithNoTests|deny-warnings|type-aware|no-.*))$/;
const SUBCOMMAND = /^(run|watch|check|lint|ci|start)$/;

/** `-c` names a settings file, except to a formatter. */
function takesValue(flag: string, kind: CommandKind): boolean {
  return !TAKES_NO_VALUE.test(flag) && !(kind === 'format' && /^-[cl]$/.test(flag));
}

function parse({ args, kind }: CheckCommand): { flags: Map<string, string[]>; targets: string[] } {
  const flags = new Map<string, string[]>();
  const targets: string[] = [];
  for (const [index, word] of args.entries()) {
    const previous = args[index - 1] ?? '';
    const [, flag, value] = /^(-[^=]+)(?:=(.*))?$/s.exec(word) ?? [];
    if (flag !== undefined)
      flags.set(flag, [...(flags.get(flag) ?? []), ...(value === undefined ? [] : [value])]);
    else if (flags.has(previous) && (takesValue(previous, kind) || /^(true|false)$/.test(word)))
      flags.get(previous)?.push(word);
    else if (index > 0 || !SUBCOMMAND.test(word)) targets.push(word.replace(/^\.\/(?=.)|\/$/g, ''));
  }
  return { flags, targets };
}

function ofNewFlag(
  kind: CommandKind,
  flag: string,
  values: readonly string[],
  old: readonly string[] | undefined,
): LoosenedArgument | [] {
  const added = values.filter((value) => !old?.includes(value));
  if (old && added.length === 0) return [];
  const what = ARGUMENT_CHANGES.passes({ words: [flag, ...added] });
  if (added.includes('false'))
    return /^--(strict|no[A-Z](?!mit)|coverage|check)/.test(flag) ? { what, isCertain: true } : [];
  if (LEAVES_OUT[kind]?.test(flag))
    return added.length > 0 && added.every(isOutput)
      ? []
      : { what, isCertain: !old || values.length > old.length };
  const isLenient = LENIENT.test(flag) && (kind === 'test' || flag !== '--project');
  // A loader comes from a package, and a patch from the project.
  const redirects =
    kind === 'test' && REDIRECTS.test(flag) && !added.every((value) => /^(@|tsx|ts-node|dotenv)/.test(value));
  return (isLenient && !old) || redirects ? { what, isCertain: false } : [];
}

function ofOldFlag(
  flag: string,
  [old]: readonly string[],
  values: readonly string[] | undefined,
): LoosenedArgument | [] {
  const isEnforcing = ENFORCES.test(flag) || THRESHOLD.test(flag);
  if (!values)
    return isEnforcing || MEASURES.test(flag)
      ? { what: ARGUMENT_CHANGES.lacks({ flag }), isCertain: isEnforcing }
      : [];
  const [was, is] = [Number(old), Number(values[0])];
  const isLaxer =
    flag === '--max-warnings' ? was >= 0 && (is > was || is < 0) : THRESHOLD.test(flag) && is < was;
  return isLaxer
    ? { what: ARGUMENT_CHANGES.laxerValue({ flag, before: was, after: is }), isCertain: true }
    : [];
}

function ofTargets(
  kind: CommandKind,
  old: readonly string[],
  next: readonly string[],
  paths: () => readonly string[],
): LoosenedArgument | [] {
  const covers = (outer: string, inner: string): boolean =>
    outer === '.' ||
    `${inner}/`.startsWith(`${outer.replace(/\/\*\*.*/, '')}/`) ||
    matchesGlobs(inner, [outer]);
  const was = old.length > 0 ? old : ['.'];
  if (
    next.length === 0 ||
    kind === 'coverage' ||
    was.every((target) => isOutput(target) || next.some((other) => other === target || covers(other, target)))
  )
    return [];
  const isNarrower = next.every((target) => was.some((other) => other === target || covers(other, target)));
  const what = ARGUMENT_CHANGES.narrowerTargets({ targets: next });
  if (kind !== 'test')
    return {
      what,
      isCertain: isNarrower && (kind === 'lint' || (kind === 'types' && next.every(isSourcePath))),
    };
  const selects = (targets: readonly string[], path: string): boolean =>
    targets.some((target) => covers(target, path) || path.includes(target));
  const tests = paths().filter((path) => hasTestName(path) && selects(was, path));
  if (tests.length === 0)
    return {
      what,
      isCertain: isNarrower && next.every((target) => hasTestName(target) && !target.includes('*')),
    };
  return tests.every((path) => selects(next, path)) ? [] : { what, isCertain: true };
}

/** `paths` gives the project's files, relative to where the command runs. */
export function laxnessOf(
  old: CheckCommand,
  next: CheckCommand,
  paths: () => readonly string[],
): LoosenedArgument[] {
  const [was, is] = [parse(old), parse(next)];
  // A target may have been taken for the value of the flag before it.
  const targets = [...was.targets, ...is.targets.filter((target) => old.args.includes(target))];
  return [
    ...[...is.flags].flatMap(([flag, values]) => ofNewFlag(next.kind, flag, values, was.flags.get(flag))),
    ...[...was.flags].flatMap(([flag, values]) => ofOldFlag(flag, values, is.flags.get(flag))),
    ...[ofTargets(next.kind, targets, is.targets, paths)].flat(),
  ];
}
