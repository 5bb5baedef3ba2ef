import type { Codebase } from '../../project/codebase.js';
import { compareText } from '../../support/order.js';
import type { ImportChange } from '../../verdict/verdict.js';
import type { RuleContext } from '../context.js';
import { linksOf } from '../../project/links.js';
import { pathsOf, affectedFilesOf } from './affected-files.js';

function targetsBySpecifier(codebase: Codebase, path: string): Map<string, string | undefined> {
  return new Map(linksOf(codebase, path).map(({ specifier, resolved }) => [specifier, resolved]));
}

/** The specifiers that each file gains and loses. One that now leads to another file is lost and gained. */
export function importChanges(context: RuleContext): ImportChange[] {
  const { oldOf, newOf } = pathsOf(context.change);
  const deleted = context.sources.filter(({ path, after }) => !after && newOf(path) === path);
  const paths = [...affectedFilesOf(context), ...deleted].map(({ path }) => path).sort(compareText);
  return paths.flatMap((path) => {
    const before = targetsBySpecifier(context.before, oldOf(path));
    const after = targetsBySpecifier(context.after, path);
    const isKept = (specifier: string): boolean => {
      const [old, now] = [before.get(specifier), after.get(specifier)];
      const leadsAlike = old === undefined || now === undefined || newOf(old) === now;
      return before.has(specifier) && after.has(specifier) && leadsAlike;
    };
    const listed = (change: ImportChange['change'], targets: typeof before): ImportChange[] =>
      [...targets]
        .filter(([specifier]) => !isKept(specifier))
        .map(([specifier, resolved]) => ({ path, specifier, change, resolved }));
    return [...listed('removed', before), ...listed('added', after)].sort((a, b) =>
      compareText(a.specifier, b.specifier),
    );
  });
}
