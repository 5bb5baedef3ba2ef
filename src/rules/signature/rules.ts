import type { SignatureDetails } from '../../verdict/details/signature.js';
import type { Severity } from '../../verdict/finding.js';
import type { Rule } from '../rule.js';
import { apiChangeOf } from './api-change.js';
import type { Audience } from '../../api/compare/note.js';
import { acrossPackages, removedEntryFinding, toFinding } from './findings.js';
import { prove, proveRemoval } from './witness/prove.js';

function ruleFor(
  audience: Audience,
  name: SignatureDetails['rule'],
  severity: Severity,
): Rule<SignatureDetails> {
  return {
    name,
    gate: 'SIGNATURE_CHANGED',
    severity,
    *check(context) {
      const { breaks, removedEntries, skipped } = apiChangeOf(context);
      const own = acrossPackages(
        context,
        breaks.filter((found) => found.audience === audience),
      );
      const proofs = context.policy.api?.witnesses ? prove(context, own) : undefined;
      for (const found of own) yield { ...toFinding(context, found), ...proofs?.get(found) };
      if (audience !== 'everyone') return;
      for (const removed of removedEntries) {
        yield {
          ...removedEntryFinding(context, removed),
          ...(context.policy.api?.witnesses && proveRemoval(context, removed.entry)),
        };
      }
      for (const entry of skipped) context.skip({ rule: name, ...entry });
    },
  };
}

export const RULE_BY_AUDIENCE: Readonly<Record<Audience, Rule<SignatureDetails>>> = {
  everyone: ruleFor('everyone', 'signature', 'reject'),
  switches: ruleFor('switches', 'exhaustive-switch', 'warn'),
  'class-implementers': ruleFor('class-implementers', 'class-implementer', 'warn'),
};
