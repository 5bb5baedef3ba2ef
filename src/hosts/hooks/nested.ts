import { join } from 'node:path';
import type { Verdict } from '../../verdict/verdict.js';
import type { Violation } from '../../verdict/violation.js';
import type { HookContext } from './context.js';

/** The same for one fault in every project that holds its file, although each gives it an id of its own. */
function placeOf(root: string, violation: Violation): string {
  const { rule, path, line, column } = violation;
  return [rule, join(root, path), line, column, 'symbol' in violation ? violation.symbol : ''].join('\0');
}

/** Judges what stands on disk, less what a project around this one has already rejected, approved or warned of. */
export async function judgeWork(
  { run, root, event, judged }: HookContext,
  partial: boolean,
): Promise<Verdict> {
  const verdict = await run.judgeWork(partial);
  const { violations, warnings, approved = [] } = verdict;
  const decided = (violation: Violation): string => `decided ${placeOf(root, violation)}`;
  const seen = (violation: Violation): string => `seen ${placeOf(root, violation)}`;
  judged.push(
    ...[...violations, ...approved].flatMap((found) => [decided(found), seen(found)]),
    ...warnings.map(seen),
  );

  const above = [...(event.judged ?? [])];
  const isNew = (key: string): boolean =>
    !above.includes(key) || above.splice(above.indexOf(key), 1).length === 0;
  return {
    ...verdict,
    violations: violations.filter((violation) => isNew(decided(violation))),
    warnings: warnings.filter((warning) => isNew(seen(warning))),
  };
}
