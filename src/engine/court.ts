import { forgetOldProposals } from '../syntax/parse.js';
import type { Policy } from '../policy/schema.js';
import { INVARIANT_RULES, PROCESS_RULES } from '../rules/index.js';
import type { Intent } from '../mutation/intent.js';
import { protectedPathRule } from '../rules/protection/protected-path.js';
import type { Rule, RuleIdentity, Workshop } from '../rules/rule.js';
import type { Change } from '../files/change.js';
import { changeOf, differingPaths, withEdits } from '../files/lineage.js';
import type { Edits } from '../files/overlay.js';
import type { Tree } from '../files/tree.js';
import { makeVerdict, type Verdict } from '../verdict/verdict.js';
import type { Details, Violation } from '../verdict/violation.js';
import { approvalsFor } from './approvals/standing.js';
import type { Trial } from './checkout.js';
import { governanceOf } from './governance.js';
import { Hearing } from './hearing.js';
import { weigh } from './weigh.js';

/** What a hearing goes by. */
interface Terms {
  readonly policy: Policy;
  readonly rules: readonly Rule<Details>[];
  readonly intent: Intent | undefined;
}

/** These say who may write a file, so an earlier write to it excuses no later one. */
function isAboutTheWriter({ gate, rule }: Violation): boolean {
  return gate === 'POLICY_DENIED' || rule === 'decision-not-consulted';
}

/** Turns trials into verdicts, one at a time. */
export class Court {
  readonly #policy: Policy | undefined;
  readonly #rules: readonly Rule<Details>[];
  readonly #workshop: Workshop;
  #lastStrays: { base: Tree; current: Tree; key: string; ids: ReadonlySet<string> } | undefined;

  constructor(policy: Policy | undefined, rules: readonly Rule<Details>[], workshop: Workshop) {
    this.#policy = policy;
    this.#rules = rules;
    this.#workshop = workshop;
  }

  async judge(trial: Trial): Promise<Verdict> {
    forgetOldProposals();
    const change = changeOf(trial.base, trial.proposed);
    const isApproved = approvalsFor(change, trial);
    const { policy, occasion, breakage } = governanceOf(change, {
      given: this.#policy,
      rules: this.#rules,
      isApproved,
    });
    const protection = protectedPathRule(() =>
      occasion === 'adoption' && !trial.mayAdopt ? undefined : occasion,
    );
    const terms: Terms = {
      policy: trial.explain ? { ...policy, api: { ...policy.api, witnesses: true } } : policy,
      rules: this.#rules.map((rule) => (rule.name === protection.name ? protection : rule)),
      intent: trial.intent,
    };

    const hearing = new Hearing(change, terms.policy, terms.intent, trial.onRule);
    const processes = hearing.runWithProcesses(PROCESS_RULES, this.#workshop);
    hearing.run(terms.rules);
    const diff = trial.withoutDiff ? undefined : hearing.diff();
    await processes;

    const { violations, warnings, approved } = weigh(hearing.charges, { partial: trial.partial, isApproved });
    const charged = breakage ? [breakage, ...violations] : violations;
    const strays = await this.#straysAmong(charged, trial, terms);
    const unreadable = unreadableAmong(strays, trial);
    if (unreadable.edits.size > 0) {
      // A newly unreadable file stops the type check. As part of the base it hides nothing else.
      const verdict = await this.judge({ ...trial, base: withEdits(trial.base, unreadable.edits) });
      return makeVerdict({ ...verdict, warnings: [...verdict.warnings, ...unreadable.strays] });
    }
    const promises = hearInvariants(change, trial, terms.policy);
    return makeVerdict({
      violations: [
        ...charged.filter((found) => !strays.has(found)),
        ...(promises?.charges ?? []).map(({ violation }) => violation),
      ],
      warnings: [...warnings, ...strays],
      approved,
      skipped: [...hearing.skipped, ...(promises?.skipped ?? [])],
      diff,
    });
  }

  /** The violations that the current tree has already, which this step is not to blame for. */
  async #straysAmong(
    violations: readonly Violation[],
    { base, current, proposed }: Trial,
    terms: Terms,
  ): Promise<Set<Violation>> {
    if (violations.length === 0 || !current || current === base) return new Set();
    const written = new Set(differingPaths(current, proposed));
    const suspects = violations.filter((found) => {
      if (found.gate === 'GATE_ERROR') return found.rule === 'limits' && !written.has(found.path);
      return !(isAboutTheWriter(found) && written.has(found.path));
    });
    const ids = await this.#idsIn(base, current, new Set(suspects.map(({ rule }) => rule)), terms);
    return new Set(
      suspects.filter(({ id, rule, path }) => (rule === 'invalid-policy' ? !written.has(path) : ids.has(id))),
    );
  }

  async #idsIn(
    base: Tree,
    current: Tree,
    names: ReadonlySet<string>,
    { policy, rules, intent }: Terms,
  ): Promise<ReadonlySet<string>> {
    const key = JSON.stringify([[...names], policy, intent?.agent, intent?.consulted]);
    const last = this.#lastStrays;
    if (last?.base === base && last.current === current && last.key === key) return last.ids;
    const isNamed = ({ name }: RuleIdentity): boolean => names.has(name);
    const hearing = new Hearing(changeOf(base, current), policy, intent);
    const processes = hearing.runWithProcesses(PROCESS_RULES.filter(isNamed), this.#workshop);
    hearing.run(rules.filter(isNamed));
    await processes;
    const found = hearing.charges.map(({ violation }) => violation);
    const ids = new Set(found.map(({ id }) => id));
    if (found.every(({ gate }) => gate !== 'GATE_ERROR')) this.#lastStrays = { base, current, key, ids };
    return ids;
  }
}

/** The strays that say a file cannot be read, and the edits that bring those files into the base. */
function unreadableAmong(
  all: ReadonlySet<Violation>,
  { base, current = base }: Trial,
): { strays: Violation[]; edits: Edits } {
  const strays = [...all].filter(
    ({ rule, path }) => (rule === 'syntax' || rule === 'limits') && base.read(path) !== current.read(path),
  );
  return { strays, edits: new Map(strays.map(({ path }) => [path, current.read(path) ?? null])) };
}

/** Holds a step to its own promises, under a policy that has lost all that could soften them. */
function hearInvariants(
  whole: Change,
  { base, current = base, proposed, intent }: Trial,
  policy: Policy,
): Hearing | undefined {
  if (!intent?.invariants?.length) return undefined;
  const step = current === base ? whole : changeOf(current, proposed);
  const hearing = new Hearing(step, { ...policy, severity: {}, overrides: [], generated: [] }, intent);
  hearing.run(INVARIANT_RULES);
  return hearing;
}
