import { spellingOf } from '../../syntax/spelling.js';
import type { Codebase } from '../../project/codebase.js';
import { fingerprintOf } from '../../project/fingerprint.js';
import { recentPer } from '../../support/cache.js';
import { outlineOf, unitKeysOf } from '../../syntax/outline.js';
import { pathOf } from '../../syntax/parse.js';
import { ts } from '../../syntax/ts.js';
import type { RuleContext } from '../context.js';
import type { ApiChange } from './api-change.js';
import type { EntryPoint } from './entries.js';

/** A result with breaks holds its checker, so few are kept. */
const breakingOn = recentPer<Codebase, ApiChange>(4);
const harmlessOn = recentPer<
  Codebase,
  Pick<ApiChange, 'skipped'> & { names?: ReturnType<ApiChange['names']> }
>(16);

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
  const result = known ? undefined : (breakingOn(before).get(key) ?? compare());
  if (result && result.breaks.length + result.removedEntries.length > 0) {
    breakingOn(before).set(key, result);
    return result;
  }
  const harmless = known ?? { skipped: result?.skipped ?? [] };
  harmlessOn(before).set(key, harmless);
  const names: ApiChange['names'] = () => (harmless.names ??= (result ?? compare()).names());
  return { breaks: [], removedEntries: [], skipped: harmless.skipped, names };
}

export function forgetComparisons(before: Codebase): void {
  breakingOn(before).clear();
}

/** A reused break has the nodes of an earlier step. Edits to bodies may have moved them since. */
export function currentNode(after: Codebase, node: ts.Node): ts.Node {
  const [old, now] = [node.getSourceFile(), after.syntax(pathOf(node) ?? '')];
  const statement = ts.findAncestor(node, ({ parent }) => parent === old) as ts.Statement | undefined;
  if (!now || !statement || now === old) return node;
  const [key = ''] = unitKeysOf(statement);
  const place = outlineOf(old).units.get(key)?.statements.indexOf(statement) ?? -1;
  const successor = outlineOf(now).units.get(key)?.statements[place];
  return (successor && spellingOf(successor).nodes[spellingOf(statement).nodes.indexOf(node)]) ?? node;
}
