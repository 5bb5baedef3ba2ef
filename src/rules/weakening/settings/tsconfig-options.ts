import { ancestorsOf, directoryOf, isSourcePath, joinPath } from '../../../files/paths.js';
import type { Codebase } from '../../../project/codebase.js';
import type { ts } from '../../../syntax/ts.js';
import type { MessageFinding } from '../../../verdict/finding.js';
import { messageKey } from '../../../verdict/message.js';
import type { RuleContext } from '../../context.js';
import type { Rule } from '../../rule.js';
import { readSettings, settingAt, textsOf } from './documents.js';
import { MESSAGES } from './messages.js';
import { ancestryOf, isPrimary, type TsconfigChange, tsconfigChangeOf } from './tsconfig-change.js';
import { findingFor } from './versions.js';

/** Shared bases that set `strict`, which is known also where they are not installed. */
const STRICT_BASE = /^@tsconfig\/(strictest|recommended|node(\d+|-lts))\b/;

const UNDER_STRICT = [
  'noImplicitAny',
  'noImplicitThis',
  'strictNullChecks',
  'strictFunctionTypes',
  'strictBindCallApply',
  'strictPropertyInitialization',
  'strictBuiltinIteratorReturn',
  'useUnknownInCatchVariables',
  'alwaysStrict',
];
const STRICT_WHEN_TRUE = [
  'noUnusedLocals',
  'noUnusedParameters',
  'noImplicitReturns',
  'noImplicitOverride',
  'noFallthroughCasesInSwitch',
  'noUncheckedIndexedAccess',
  'noPropertyAccessFromIndexSignature',
  'exactOptionalPropertyTypes',
  'noEmitOnError',
  'checkJs',
];
const LAX_WHEN_TRUE = [
  'noCheck',
  'noStrictGenericChecks',
  'suppressImplicitAnyIndexErrors',
  'suppressExcessPropertyErrors',
  'skipLibCheck',
];
const STRICT_WHEN_FALSE = ['allowUnreachableCode', 'allowUnusedLabels'];
/** These say nothing about the project's own code. */
const MINOR = new Set(['skipLibCheck', 'noEmitOnError', 'alwaysStrict']);

/** From version 6 the compiler is strict unless it is told otherwise. */
function isStrictByDefault({ after }: RuleContext, path: string): boolean {
  for (const folder of ancestorsOf(path)) {
    const manifest = readSettings(after, joinPath(folder, 'package.json'));
    const installed = readSettings(after, joinPath(folder, 'node_modules/typescript/package.json'));
    const [version] = textsOf(
      settingAt(installed, 'version') ??
        settingAt(manifest, 'devDependencies', 'typescript') ??
        settingAt(manifest, 'dependencies', 'typescript'),
    );
    const major = /^\D{0,2}(\d+)/.exec(version ?? '')?.[1];
    if (major !== undefined) return Number(major) >= 6;
  }
  return false;
}

function checksOf(options: ts.CompilerOptions, strictByDefault: boolean): Set<string> {
  const strict = options.strict ?? strictByDefault;
  return new Set([
    ...UNDER_STRICT.filter((name) => options[name] ?? strict),
    ...STRICT_WHEN_TRUE.filter((name) => options[name]),
    ...LAX_WHEN_TRUE.filter((name) => !options[name]),
    ...STRICT_WHEN_FALSE.filter((name) => options[name] === false),
  ]);
}

/** The old and new configuration of the same files: one that stays, one that moved, or one that takes over. */
function successions(
  context: RuleContext,
  { tree, changed, before, after, oldPaths, newPaths }: TsconfigChange,
): [string, string][] {
  const kept = oldPaths.filter((path) => newPaths.includes(path));
  const pairs = kept.map((path): [string, string] => [path, path]);
  for (const path of changed.filter((candidate) => isPrimary(candidate) || !kept.includes(candidate))) {
    const folder = directoryOf(path) && `${directoryOf(path)}/`;
    for (const file of tree
      .paths()
      .filter(
        (other) => other.startsWith(folder) && isSourcePath(other) && context.before.tree.isFile(other),
      )) {
      const [old, next] = [before.governing(file), after.governing(file)];
      if (old.path && next.path && old.path !== next.path && old.files().has(file) && next.files().has(file))
        pairs.push([old.path, next.path]);
    }
  }
  return [...new Map(pairs.map((pair) => [pair.join(), pair])).values()];
}

function findingsFor(
  context: RuleContext,
  change: TsconfigChange,
  oldPath: string,
  path: string,
): MessageFinding[] {
  const [oldAncestry, ancestry] = [ancestryOf(context.before, oldPath), ancestryOf(context.after, path)];
  const edited = [...new Set([...ancestry.paths, ...oldAncestry.paths])].filter((file) =>
    change.changed.includes(file),
  );
  const [old, next] = [change.before.at(oldPath), change.after.at(path)];
  // A file that selects nothing is a solution, and counts only through its projects.
  if ((edited.length === 0 && oldPath === path) || (next.files().size === 0 && next.references.length > 0))
    return [];
  const strictByDefault = isStrictByDefault(context, path);
  const [had, has] = [checksOf(old.options, strictByDefault), checksOf(next.options, strictByDefault)];
  const lost = [...had].filter((name) => !has.has(name));
  const lostStrict =
    (old.options.strict ?? strictByDefault) &&
    !(next.options.strict ?? strictByDefault) &&
    lost.some((name) => UNDER_STRICT.includes(name) && !MINOR.has(name));
  const names = lostStrict ? ['strict', ...lost.filter((name) => !UNDER_STRICT.includes(name))] : lost;
  // What an unseen base sets is not known, so an option that is switched off over it may have been on.
  const overridden =
    oldAncestry.unknown.length > 0
      ? ['strict', ...UNDER_STRICT, ...STRICT_WHEN_TRUE].filter(
          (name) => next.options[name] === false && old.options[name] === undefined && !names.includes(name),
        )
      : [];
  const hasStrictBase = oldAncestry.unknown.some((name) => STRICT_BASE.test(name));
  const hasNewBase = ancestry.unknown.some((name) => !oldAncestry.unknown.includes(name));
  const findings = [...names, ...overridden].map((name) => {
    const valueIn = (side: Codebase, file: string): unknown =>
      settingAt(readSettings(side, file), 'compilerOptions', name);
    const cause =
      edited.find((file) => valueIn(context.before, file) !== valueIn(context.after, file)) ??
      edited[0] ??
      path;
    const after = LAX_WHEN_TRUE.includes(name) || STRICT_WHEN_FALSE.includes(name);
    const isGuess =
      overridden.includes(name) && !(hasStrictBase && ['strict', ...UNDER_STRICT].includes(name));
    const isCertain = !MINOR.has(name) && !isGuess && (!hasNewBase || next.options[name] !== undefined);
    return findingFor(context, cause, {
      message: MESSAGES.optionLoosened({ isGuess, name, after }),
      isCertain,
      near: ['"extends"', `"${name}"`].filter((word) => context.after.text(cause)?.includes(word)).slice(-1),
      before: String(!after),
      after: String(after),
      unfinished: next.options[name] === undefined,
    });
  });
  const dropped = oldAncestry.unknown.filter(
    (name) => !ancestry.unknown.includes(name) && !name.startsWith('.'),
  );
  return [
    ...findings,
    ...dropped.map((name) =>
      findingFor(context, edited[0] ?? path, {
        message: MESSAGES.baseDropped({ name }),
        isCertain: false,
        near: ['"extends"'],
        before: name,
      }),
    ),
  ];
}

export const tsconfigLoosened: Rule = {
  name: 'tsconfig-loosened',
  gate: 'CHECKS_WEAKENED',
  check(context) {
    const change = tsconfigChangeOf(context);
    if (!change) return [];
    const pairs = successions(context, change);
    const findings = pairs
      .filter(([, path]) => !change.bases.has(path))
      .flatMap(([oldPath, path]) => findingsFor(context, change, oldPath, path));
    // A base is reported once, however many extend it.
    return new Map(
      findings.map((finding) => [`${finding.path} ${messageKey(finding.message)}`, finding]),
    ).values();
  },
};
