import { hasLiteralParameter, ownSymbolOf } from '../../checker/internals/checker.js';
import type { ts } from '../../syntax/ts.js';
import { mapPair } from '../surface/side.js';
import type { Overloads } from './overload-conflicts.js';
import { firstFit, mismatch, type Notes } from './note.js';
import type { TypePosition } from './position.js';
import { printSignature } from './print.js';
import { OverloadResolution, startingAt } from './resolution.js';
import { relateSignatures } from './rests.js';
import { type Calling, SignaturePair } from './signatures.js';

/** Both sides have at least one signature. */
export function relateOverloads(overloads: Overloads, calling: Calling, position: TypePosition): Notes {
  const [before, after] = [overloads.before[0], overloads.after[0]];
  if (before && after && overloads.before.length === 1 && overloads.after.length === 1) {
    return relateSignatures({ before, after }, calling, position);
  }
  return position.flow === 'in'
    ? relateImplementations(overloads, calling, position)
    : new OverloadResolution(mapPair(overloads, inResolutionOrder), calling, position).relate();
}

/** The compiler tries overloads with a literal parameter first, then those of later merged declarations. */
function inResolutionOrder(signatures: readonly ts.Signature[]): ts.Signature[] {
  const blocks = signatures.map(({ declaration }) => declaration?.parent);
  const isMerged = new Set(blocks.map((block) => block && ownSymbolOf(block)?.name)).size === 1;
  const rank = (signature: ts.Signature): number =>
    hasLiteralParameter(signature)
      ? -Infinity
      : -blocks.indexOf(signature.declaration?.parent) * Number(isMerged);
  return signatures.toSorted((a, b) => rank(a) - rank(b) || 0);
}

/** A consumer's function has the old overloads, and must serve for each new one. */
function relateImplementations(overloads: Overloads, calling: Calling, position: TypePosition): Notes {
  return overloads.after.flatMap((after, index) => {
    const attempt = (before: ts.Signature): Notes =>
      new SignaturePair({ before, after }, calling, position).relate();
    const fitting = firstFit(startingAt(overloads.before, index), attempt);
    if (fitting) return fitting;
    const counterpart =
      overloads.before.length === overloads.after.length ? overloads.before[index] : undefined;
    if (counterpart) return attempt(counterpart);
    return mismatch('overload-added', 'in', {
      forms: () => ({ after: printSignature(position.comparison.sides.after, after) }),
    });
  });
}
