import type { TypeErrors } from '../../checker/type-errors.js';
import { directoryOf, isInside, isTsconfigPath } from '../../files/paths.js';
import { isManifestPath } from '../../project/structure.js';
import { groupBy } from '../../support/collections.js';
import type { TypeErrorDetails } from '../../verdict/details.js';
import type { RuleContext } from '../context.js';
import type { CheckFinding } from '../rule.js';
import type { BlindSpots } from './blind-spots.js';
import { MESSAGES } from './messages.js';
import { awaitsPrepare } from './stale.js';
import { FILE_NOT_FOUND } from './unreliable-errors.js';

const rule = 'type-check';

/**
 * An edit that could not be checked is rejected. A project that it only reaches, such as an example, warns. One that only
 * the packages' manifests reach is listed as skipped, or every update of a dependency would warn of it.
 */
export function unconfiguredFindings(
  context: RuleContext,
  { unconfigured }: TypeErrors,
  blind: BlindSpots,
): CheckFinding[] {
  const changed = new Set(context.change.files.map(({ path }) => path));
  const mayReachAny = context.change.files.some(({ path, after }) => after === null || isTsconfigPath(path));
  return [...groupBy(unconfigured, ({ config }) => config)].flatMap(
    ([config, files]): (CheckFinding & Pick<TypeErrorDetails, 'code'>) | [] => {
      const paths = files.map(({ path }) => path);
      const missing = files[0]?.missing ?? '';
      const isEdited = paths.some((path) => changed.has(path));
      const isReached =
        mayReachAny ||
        [...changed].some((path) => isInside(path, directoryOf(config)) && !isManifestPath(path)) ||
        blind.someReachedFrom(paths, (path) => changed.has(path));
      if (!isReached) {
        context.skip({ rule, path: config, reason: `It needs '${missing}', which is missing.` });
        return [];
      }
      return {
        rule,
        path: config,
        message: MESSAGES.missingConfiguration({ config, missing }),
        severity: !awaitsPrepare(context) && isEdited ? 'reject' : 'warn',
        unfinished: true,
        code: FILE_NOT_FOUND,
      };
    },
  );
}
