import type { Audience } from '../../api/compare/note.js';
import { withoutExtension } from '../../project/extensions.js';
import { distinctBy } from '../../support/collections.js';
import { withGroupedWarnings } from '../grouping.js';
import type { Check, RuleInfo } from '../rule.js';
import { apiChangeOf } from './api-change.js';
import { type Break, exportsOf } from './breaks.js';
import { keyOfOwner } from './causes.js';
import { exportChanges } from './diff.js';
import { weighedBreaks } from './evidence.js';
import { removedEntryFinding, toFinding } from './findings.js';
import type { Standing } from './messages.js';
import { releaseWithout, releaseWithoutEntry } from './unreleased.js';
import { witnessOfRemoval } from './witness/prove.js';
import { usesInProject } from './witness/uses.js';

const BREAK = { gate: 'SIGNATURE_CHANGED', affectsVersion: true } as const;

const RULE_BY_AUDIENCE = {
  everyone: { ...BREAK, name: 'signature' },
  switches: { ...BREAK, name: 'exhaustive-switch', severity: 'warn' },
  'class-implementers': { ...BREAK, name: 'class-implementer', severity: 'warn' },
} as const satisfies Record<Audience, RuleInfo>;

/** Whoever mocks or extends a type mends it once, for all the members that it gains. */
function groupOf(found: Break, standing: Standing): string | undefined {
  const { audience, cause, symptoms } = found;
  const isForImitators =
    standing === 'imitation' || standing === 'unproved' || audience === 'class-implementers';
  const isNewMember = symptoms.every(({ mismatch }) => mismatch.kind === 'required-added');
  return isForImitators && isNewMember && cause.after
    ? `${keyOfOwner(cause.after)} ${exportsOf(found).join()}`
    : undefined;
}

export const apiBreaks: Check = withGroupedWarnings({
  rules: [RULE_BY_AUDIENCE.everyone, RULE_BY_AUDIENCE.switches, RULE_BY_AUDIENCE['class-implementers']],
  *check(context) {
    const { removedEntries, skipped } = apiChangeOf(context);
    for (const [index, { found, standing, witness }] of weighedBreaks(context).entries()) {
      const proof = (): object => {
        const uses = usesInProject(context, found);
        return { ...witness(), uses: uses.length > 0 ? uses : undefined };
      };
      const wouldReject = standing === 'shown' && found.audience === 'everyone';
      const release = wouldReject ? releaseWithout(context, found) : undefined;
      yield {
        rule: RULE_BY_AUDIENCE[found.audience].name,
        ...toFinding(context, found, standing, release),
        group: groupOf(found, standing) ?? String(index),
        proof,
      };
    }
    const rule = RULE_BY_AUDIENCE.everyone.name;
    // A pattern can publish one file with and without its extension.
    for (const removed of distinctBy(removedEntries, ({ entry }) =>
      entry.manifest && entry.before ? `${withoutExtension(entry.name)}\0${entry.before}` : entry,
    ))
      yield {
        rule,
        ...removedEntryFinding(
          context,
          removed,
          removed.entry.shutOut ? undefined : releaseWithoutEntry(context, removed.entry),
        ),
        group: removed.entry.name,
        proof: () => witnessOfRemoval(context, removed.entry) ?? {},
      };
    for (const entry of skipped) context.skip({ rule, ...entry });
  },
  diff(context) {
    const reported = new Set(
      weighedBreaks(context).flatMap(({ copies }) => copies.map(({ cause }) => cause.key)),
    );
    // A team that turns a rule off has said that such changes are no breaks of its API.
    const isOn = (audience: Audience): boolean =>
      audience === 'everyone' || context.policy.severity?.[RULE_BY_AUDIENCE[audience].name] !== 'off';
    return {
      exports: exportChanges(context, ({ audience, cause }) => isOn(audience) && reported.has(cause.key)),
    };
  },
});
