import { computedImportsOf } from '../../syntax/imports.js';
import { isBundlerAlias } from '../../project/bundler-aliases.js';
import { syntaxWithinLimits } from '../../project/import-scan.js';
import { excerpt } from '../../support/text.js';
import type { RuleContext } from '../context.js';
import { introduced } from '../../support/match.js';
import { type AffectedFile, newBadImports } from './affected-files.js';
import { aliasedPaths } from './specifiers.js';

/** The usual names for a project's own folders, which no package can have. */
const ALIAS = /^(@\/|~|\$lib(\/|$))/;

/** Lists a file's new imports that name no fixed module, so that they do not pass as checked. */
export function skipComputedImports(
  context: RuleContext,
  rule: string,
  { path, oldPath }: AffectedFile,
): void {
  const callsIn = (side: 'before' | 'after', at: string): string[] => {
    const file = syntaxWithinLimits(context[side], at);
    return file ? computedImportsOf(file).map((call) => excerpt(call.getText())) : [];
  };
  const calls = callsIn('after', path);
  for (const call of calls.length > 0 ? introduced(callsIn('before', oldPath), calls, String) : []) {
    context.skip({ rule, path, reason: `The module that ${call} loads is known only at run time.` });
  }
}

/** Lists a file's new imports through an alias that no tsconfig declares. */
export function skipBundlerAliases(context: RuleContext, rule: string, affected: AffectedFile): void {
  const unknown = newBadImports(context, affected, (link, side) => {
    const { importer, specifier, resolved } = link;
    const isAlias =
      resolved === undefined && (ALIAS.test(specifier) || isBundlerAlias(context[side], importer, specifier));
    return isAlias && aliasedPaths(context[side], importer, specifier).length === 0
      ? { link, target: specifier }
      : undefined;
  });
  for (const { target } of unknown) {
    const reason = `'${excerpt(target)}' was not followed. Declare its alias under \`paths\` in a tsconfig.json or jsconfig.json.`;
    context.skip({ rule, path: affected.path, reason });
  }
}
