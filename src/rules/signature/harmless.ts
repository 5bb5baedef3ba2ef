import type { Codebase } from '../../project/codebase.js';
import { fingerprintOf } from '../../project/fingerprint.js';
import { recentPer } from '../../support/cache.js';
import type { Skipped } from '../../verdict/verdict.js';
import type { RuleContext } from '../context.js';
import type { ApiChange } from './api-change.js';
import type { EntryPoint } from './entries.js';
import type { NameChange } from './names.js';

/** A comparison that found no break. It holds no position, so later edits cannot outdate it, and no checker. */
interface Harmless {
  readonly skipped: readonly Skipped[];
  names?: readonly NameChange[];
}

const COMPARISONS_KEPT = 16;

const harmlessOn = recentPer<Codebase, Harmless>(COMPARISONS_KEPT);

/** Each step of a piece of work is judged with all the steps before it, and most leave the API as the last one did. */
export function unlessComparedBefore(
  { change, before }: RuleContext,
  entries: readonly EntryPoint[],
  compare: () => ApiChange,
): ApiChange {
  const fingerprint = fingerprintOf(change, new Set(entries.flatMap(({ after }) => after ?? [])));
  if (fingerprint === undefined) return compare();
  const key = fingerprint + JSON.stringify(entries);
  const known = harmlessOn(before).get(key);
  const fresh = known ? undefined : compare();
  if (fresh && fresh.breaks.length + fresh.removedEntries.length > 0) return fresh;
  const harmless = known ?? { skipped: fresh?.skipped ?? [] };
  harmlessOn(before).set(key, harmless);
  return {
    breaks: [],
    removedEntries: [],
    skipped: harmless.skipped,
    names: () => (harmless.names ??= (fresh ?? compare()).names()),
  };
}
