import { perObject } from '../../support/memo.js';
import type { Details } from '../../verdict/violation.js';
import type { RuleContext } from '../context.js';
import type { FindingOf, RuleFamily } from '../rule.js';
import { concernOf, reviewContract } from './contract-review.js';
import { dataSyntax } from './data-syntax.js';
import { newDependency } from './new-dependency.js';
import { fieldOrder } from './field-order/rule.js';
import type { Contract } from '../../policy/contracts.js';
import { reviewLinks } from './link-review.js';
import { needsTool } from './load.js';
import type { ContractFinding } from './finding.js';

const GATES = {
  schema: 'SCHEMA_VALIDATION_FAILED',
  'invalid-spec': 'SCHEMA_VALIDATION_FAILED',
  counterexample: 'SPEC_WEAKENED',
  'loosened-spec': 'SPEC_WEAKENED',
  'undecided-spec': 'SPEC_WEAKENED',
  'contract-error': 'GATE_ERROR',
} as const satisfies Record<ContractFinding['rule'], Details['gate']>;

const IDENTITIES = Object.entries(GATES).map(([name, gate]) => ({ name, gate }));

function toolContracts({ policy }: RuleContext): Contract[] {
  return (policy.contracts ?? []).filter(({ schema }) => needsTool(schema));
}

const pureReview = perObject((context: RuleContext): readonly ContractFinding[] => [
  ...(context.policy.contracts ?? []).flatMap((contract) => reviewContract(context, contract, false)),
  ...reviewLinks(context),
]);

const toolReview = perObject((context: RuleContext): readonly ContractFinding[] =>
  toolContracts(context).flatMap((contract) => reviewContract(context, contract, true)),
);

function findingsOf(name: string, reports: readonly ContractFinding[]): FindingOf<Details>[] {
  const findings = reports.flatMap(({ rule, ...finding }) => (rule === name ? [finding] : []));
  // Contracts that share a spec each report its edit.
  return [...new Map(findings.map((finding) => [JSON.stringify(finding), finding])).values()];
}

export const contractsFamily: RuleFamily = {
  rules: [
    dataSyntax,
    ...IDENTITIES.map((rule) => ({
      ...rule,
      check: (context: RuleContext) => findingsOf(rule.name, pureReview(context)),
    })),
    newDependency,
    fieldOrder,
  ],
  // The same rules, so that one `severity` covers every kind of spec. What both passes find has one id.
  processRules: IDENTITIES.filter(({ name }) => name !== 'undecided-spec').map((rule) => ({
    ...rule,
    needs: 'the aontu package or the cue program',
    appliesTo: (context) =>
      toolContracts(context).some((contract) => concernOf(context, contract) !== undefined),
    check: (context) => Promise.resolve(findingsOf(rule.name, toolReview(context))),
  })),
};
