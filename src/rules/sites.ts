import { programOf } from '../checker/js/program.js';
import type { ts } from '../syntax/ts.js';
import { perObject, remember } from '../support/memo.js';
import type { RuleContext, SourceChange } from './context.js';
import { introduced } from '../support/match.js';
import type { Side } from '../syntax/search.js';

/** A place that a rule objects to. */
export interface Site {
  readonly path: string;
  /** What identifies it on the other side of a change, from the strictest key to the loosest. */
  readonly keys: readonly string[];
}

/** The sites that no site on the before side accounts for, in whichever file that one was. */
export function newSites<Found extends Site>(
  context: RuleContext,
  sitesIn: (source: SourceChange, side: Side) => readonly Found[],
): Found[] {
  const after = context.sources.flatMap((source) => sitesIn(source, 'after'));
  const [first] = after;
  if (!first) return after;
  return introduced(
    context.sources.flatMap((source) => sitesIn(source, 'before')),
    after,
    (site) => `${site.path} ${site.keys[0]}`,
    ...first.keys.map((_key, index) => (site: Found) => site.keys[index] ?? ''),
  );
}

const checkersOf = perObject((_change: object) => new Map<string, ts.TypeChecker>());

/** A type checker for the after side of a file. It is costly, so ask only about a site that is new. */
export function checkerFor(context: RuleContext, path: string): ts.TypeChecker {
  const { tsconfigs } = context.after.resolver;
  const config = tsconfigs.governing(path);
  const roots = context.sources
    .filter((source) => source.after && tsconfigs.governing(source.path) === config)
    .map((source) => source.path);
  return remember(checkersOf(context), config.path ?? '', () =>
    programOf(context.after, roots).getTypeChecker(),
  );
}
