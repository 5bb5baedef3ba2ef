import { changeOf, differingPaths } from '../files/compare-trees.js';
import type { Tree } from '../files/tree.js';
import { PROCESS_CHECKS } from '../rules/index.js';
import type { RuleInfo, RuleResources } from '../rules/rule.js';
import type { Governance } from './governance.js';
import type { CheckRequest } from './request.js';
import { type ReportedFinding, RuleRun, type Steps } from './rule-run.js';

interface Known {
  readonly base: Tree;
  readonly current: Tree;
  readonly key: string;
  readonly ids: ReadonlySet<string>;
}

/** Finds the violations that the current tree has already, which a step is not to blame for. */
export class Preexisting {
  readonly #resources: RuleResources | undefined;
  #last: Known | undefined;

  constructor(resources: RuleResources | undefined) {
    this.#resources = resources;
  }

  *among(
    findings: readonly ReportedFinding[],
    request: CheckRequest,
    governance: Governance,
  ): Steps<Set<ReportedFinding>> {
    const { base, current = base, proposed } = request;
    if (findings.length === 0 || current === base) return new Set();
    const written = new Set(differingPaths(current, proposed));
    const candidates = findings.filter(({ rule, violation: { path } }) => {
      if (rule.gate === 'GATE_ERROR') return rule.meansUnreadable === true && !written.has(path);
      // These say who may write a file, so an earlier write to it excuses no later one.
      const isAboutTheWriter = rule.gate === 'POLICY_DENIED' || rule.dependsOn !== undefined;
      return !(isAboutTheWriter && written.has(path));
    });
    const names = new Set(candidates.map(({ rule }) => rule.name));
    const ids = yield* this.#idsIn({ ...request, current }, names, governance);
    return new Set(candidates.filter(({ violation }) => ids.has(violation.id)));
  }

  *#idsIn(
    { base, current, intent, tools }: CheckRequest & { readonly current: Tree },
    names: ReadonlySet<string>,
    { policy, policyEvent, checks }: Governance,
  ): Steps<ReadonlySet<string>> {
    const key = JSON.stringify([[...names], policy, intent?.agent, intent?.consulted, tools]);
    const last = this.#last;
    if (last?.base === base && last.current === current && last.key === key) return last.ids;

    const only = ({ name }: RuleInfo): boolean => names.has(name);
    const run = new RuleRun({
      change: changeOf(base, current),
      policy,
      policyEvent,
      intent,
      only,
      tools,
      resources: this.#resources,
    });
    yield* run.runAll(checks, PROCESS_CHECKS);
    const ids = new Set(run.findings.map(({ violation }) => violation.id));
    if (run.findings.every(({ rule }) => rule.gate !== 'GATE_ERROR'))
      this.#last = { base, current, key, ids };
    return ids;
  }
}
