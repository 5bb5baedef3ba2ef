import type { Audience } from '../../api/compare/note.js';
import { once } from '../../support/memo.js';
import type { Check, RuleInfo } from '../rule.js';
import { apiChangeOf } from './api-change.js';
import { exportChanges } from './diff.js';
import { acrossPackages, removedEntryFinding, toFinding } from './findings.js';
import { prove, proveRemoval } from './witness/prove.js';

const BREAK = { gate: 'SIGNATURE_CHANGED', affectsVersion: true } as const;

const RULE_BY_AUDIENCE = {
  everyone: { ...BREAK, name: 'signature' },
  switches: { ...BREAK, name: 'exhaustive-switch', severity: 'warn' },
  'class-implementers': { ...BREAK, name: 'class-implementer', severity: 'warn' },
} as const satisfies Record<Audience, RuleInfo>;

export const apiBreaks: Check = {
  rules: [RULE_BY_AUDIENCE.everyone, RULE_BY_AUDIENCE.switches, RULE_BY_AUDIENCE['class-implementers']],
  *check(context) {
    const { breaks, removedEntries, skipped } = apiChangeOf(context);
    for (const [audience, { name: rule }] of Object.entries(RULE_BY_AUDIENCE)) {
      const own = acrossPackages(
        context,
        breaks.filter((found) => found.audience === audience),
      );
      const proofs = once(() => prove(context, own));
      for (const found of own)
        yield { rule, ...toFinding(context, found), proof: () => proofs().get(found) ?? {} };
    }
    const rule = RULE_BY_AUDIENCE.everyone.name;
    for (const removed of removedEntries)
      yield {
        rule,
        ...removedEntryFinding(context, removed),
        proof: () => proveRemoval(context, removed.entry),
      };
    for (const entry of skipped) context.skip({ rule, ...entry });
  },
  diff: (context) => ({
    // A team that turns a rule off has said that such changes are no breaks of its API.
    exports: exportChanges(
      context,
      ({ audience }) =>
        audience === 'everyone' || context.policy.severity?.[RULE_BY_AUDIENCE[audience].name] !== 'off',
    ),
  }),
};
