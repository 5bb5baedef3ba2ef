import type { SignatureDetails } from '../../verdict/details/signature.js';
import type { Severity } from '../../verdict/finding.js';
import type { Rule } from '../rule.js';
import { apiChangeOf } from './api-change.js';
import type { Audience } from './compare/note.js';
import { removedEntryFinding, toFinding } from './findings.js';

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
      for (const found of breaks) if (found.audience === audience) yield toFinding(context, found);
      if (audience !== 'everyone') return;
      for (const entry of removedEntries) yield removedEntryFinding(context, entry);
      for (const entry of skipped) context.skip({ rule: name, ...entry });
    },
  };
}

export const RULE_BY_AUDIENCE: Readonly<Record<Audience, Rule<SignatureDetails>>> = {
  everyone: ruleFor('everyone', 'signature', 'reject'),
  switches: ruleFor('switches', 'exhaustive-switch', 'warn'),
  'class-implementers': ruleFor('class-implementers', 'class-implementer', 'warn'),
};
