import { isInstalledPath, isSourcePath } from '../../files/paths.js';
import { isGenerated } from '../../policy/generated.js';
import { mentionsIn } from '../../project/import-scan.js';
import { generatorsOf } from '../../project/tools/generators.js';
import { once, perObject } from '../../support/memo.js';
import type { RuleContext } from '../context.js';
import { BlindSpots } from './blind-spots.js';
import { MODULE_NOT_FOUND } from './messages.js';
import type { LocatedError } from './old-errors.js';
import { isSelfContained } from './self-contained.js';

const UNKNOWN_NAME = new Set([2304, 2503, 2552]);

const stalenessOf = perObject(({ policy, change, after }: RuleContext) => ({
  /** Those whose output the change may have outdated. */
  generators: generatorsOf(policy).filter(({ inputs, places }) =>
    change.files.some(
      (file) =>
        inputs.test(file.path) || ((file.before === null || file.after === null) && places?.test(file.path)),
    ),
  ),
  listed: once(() => new Set(after.tree.paths())),
  blind: once(() => new BlindSpots(after)),
}));

/** Whether this is a step, and the finish will bring generated types up to date. */
export function awaitsPrepare({ tools, policy }: RuleContext): boolean {
  return tools === undefined && policy.run?.prepare !== undefined;
}

/** Whether an error in a step may go once `run.prepare` has run, which it does only at the finish. */
export function mayBeStale(context: RuleContext, located: LocatedError): boolean {
  const { policy, after, change } = context;
  const { code, message, path } = located.error;
  if (!awaitsPrepare(context)) return false;
  const { generators, listed, blind } = stalenessOf(context);
  if (generators.length === 0) return false;
  const isGeneratedName = (specifier: string): boolean =>
    generators.some(({ modules }) => modules.test(specifier));
  const named = /'([^']*)'/.exec(message)?.[1] ?? '';
  if (MODULE_NOT_FOUND.has(code)) return isGeneratedName(named);
  if (UNKNOWN_NAME.has(code)) return generators.some(({ globals }) => globals?.test(named));
  if (isSelfContained(context, located)) return false;

  const importsGenerated = (file: string): boolean =>
    mentionsIn(after, file).some(({ specifier, kind }) => {
      const resolved = after.resolver.resolve(file, specifier, kind);
      if (resolved === undefined || isInstalledPath(resolved)) return isGeneratedName(specifier);
      return !listed().has(resolved) || isGenerated(resolved, policy, change.before);
    });
  // A framework types these by their place in the project, with no import.
  const isTypedByPlace =
    !isSourcePath(path) || /(^|\/)\+[^/]*$/.test(path) || /Route|PageProps|LayoutProps/.test(message);
  return (
    isTypedByPlace ||
    !listed().has(path) ||
    generators.some(({ typesEverything }) => typesEverything) ||
    blind().someReachedFrom([path], importsGenerated)
  );
}
