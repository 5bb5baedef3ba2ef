import { posix } from 'node:path';
import { isSourcePath } from '../../../files/paths.js';
import { isGenerated } from '../../../policy/generated.js';
import { hasTestName } from '../../../policy/test-paths.js';
import type { Tsconfigs } from '../../../project/tsconfig.js';
import type { MessageFinding } from '../../../verdict/finding.js';
import type { RuleContext } from '../../context.js';
import { servesTests } from '../tests/reach.js';
import type { Rule } from '../../rule.js';
import { readSettings, settingAt, textsOf } from './documents.js';
import { isOutput } from './leaves.js';
import { MESSAGES } from './messages.js';
import { ancestryOf, isPrimary, type TsconfigChange, tsconfigChangeOf } from './tsconfig-change.js';
import { findingFor } from './versions.js';

/** The files that a build of one configuration checks, with those of the projects that it refers to. */
function checkedBy(configs: Tsconfigs, existing: readonly string[], path: string): Set<string> {
  const all = existing.includes(path) ? configs.withReferences(configs.at(path)) : [];
  return new Set(
    all.filter((config) => existing.includes(config.path ?? '')).flatMap((config) => [...config.files()]),
  );
}

function lostBy(context: RuleContext, change: TsconfigChange, path: string): string[] {
  const { before, after, oldPaths, newPaths } = change;
  const checked = [...checkedBy(before, oldPaths, path)];
  const kept = checkedBy(after, newPaths, path);
  // New data or helpers may stay out with the tests that they serve.
  const isNewSupport = (file: string): boolean =>
    !context.before.tree.isFile(file) && servesTests(file, context.policy) && !checked.some(hasTestName);
  const isWanted = (file: string): boolean =>
    change.tree.isFile(file) &&
    isSourcePath(file) &&
    !isNewSupport(file) &&
    !isOutput(file.slice(path.lastIndexOf('/') + 1)) &&
    !isGenerated(file, context.policy, context.change.before);
  const lost = checked.filter((file) => !kept.has(file) && isWanted(file));
  // Another configuration makes up for it if it is the file's own, or took the file on in this change.
  const makesUp = (other: string, file: string): boolean =>
    after.at(other).files().has(file) &&
    (isPrimary(other) ||
      !isPrimary(path) ||
      !oldPaths.includes(other) ||
      !before.at(other).files().has(file));
  const others =
    lost.length > 0 ? newPaths.filter((other) => other !== path && !change.bases.has(other)) : [];
  return lost.filter((file) => !others.some((other) => makesUp(other, file)));
}

function findingsIn(context: RuleContext, change: TsconfigChange): MessageFinding[] {
  const reported = new Set<string>();
  return change.oldPaths.flatMap((path) => {
    const cause = [context.after, context.before]
      .flatMap((side) => ancestryOf(side, path).paths)
      .find((file) => change.changed.includes(file));
    if (cause === undefined || change.bases.has(path)) return [];
    const lost = lostBy(context, change, path).filter((file) => !reported.has(file));
    if (lost.length === 0) return [];
    for (const file of lost) reported.add(file);
    const patternsOn = (side: RuleContext['before']): string =>
      ['files', 'include', 'exclude']
        .flatMap((key) =>
          textsOf(settingAt(readSettings(side, cause), key)).map((pattern) => `${key} ${pattern}`),
        )
        .join(', ');
    const [before, after] = [patternsOn(context.before), patternsOn(context.after)];
    const isReal = context.after.tree.isFile(lost[0] ?? '');

    const [added] = textsOf(settingAt(readSettings(context.after, cause), 'exclude')).filter(
      (pattern) => !before.includes(`exclude ${pattern}`),
    );
    // A configuration for the build alone is not where a project keeps its checks.
    const isCertain = !/build|prod|lib|esm|cjs|dist/.test(posix.basename(path));
    return findingFor(context, cause, {
      message: MESSAGES.filesDropped({ files: isReal ? lost : [] }),
      isCertain,
      near: added === undefined ? ['"include"'] : ['"exclude"', added],
      before,
      after,
      unfinished: true,
    });
  });
}

export const tsconfigNarrowed: Rule = {
  name: 'tsconfig-narrowed',
  gate: 'CHECKS_WEAKENED',
  check(context) {
    const change = tsconfigChangeOf(context);
    return change ? findingsIn(context, change) : [];
  },
};
