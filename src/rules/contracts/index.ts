import type { Contract } from '../../policy/contracts.js';
import { distinctBy } from '../../support/collections.js';
import type { RuleContext } from '../context.js';
import { withGroupedWarnings } from '../grouping.js';
import type { Check, ProcessCheck, RuleFamily } from '../rule.js';
import { concernOf, reviewContract } from './contract-review.js';
import { dataSyntax } from './data-syntax.js';
import { fieldOrder } from './field-order/rule.js';
import { reviewLinks } from './links.js';
import { needsTool } from './load.js';
import { newDependency } from './new-dependency.js';
import type { ContractFinding } from './spec.js';

const RULES = [
  { name: 'schema', gate: 'SCHEMA_VALIDATION_FAILED' },
  { name: 'invalid-spec', gate: 'SCHEMA_VALIDATION_FAILED' },
  { name: 'counterexample', gate: 'SPEC_WEAKENED' },
  { name: 'loosened-spec', gate: 'SPEC_WEAKENED' },
  { name: 'contract-error', gate: 'GATE_ERROR' },
] as const;

function toolContracts({ policy }: RuleContext): Contract[] {
  return (policy.contracts ?? []).filter(({ schema }) => needsTool(schema));
}

/** Contracts that share a spec each report its edit. */
function distinct(findings: readonly ContractFinding[]): ContractFinding[] {
  return distinctBy(findings, (finding) => JSON.stringify(finding));
}

const contracts: Check = {
  rules: [...RULES, { name: 'undecided-spec', gate: 'SPEC_WEAKENED' }],
  check: (context) =>
    distinct([
      ...(context.policy.contracts ?? []).flatMap((contract) => reviewContract(context, contract, false)),
      ...reviewLinks(context),
    ]),
};

/** The same rules, so that one `severity` covers every kind of spec. What both checks find has one id. */
const contractsWithTools: ProcessCheck = {
  rules: RULES,
  needs: 'the aontu package or the cue program',
  appliesTo: (context) =>
    toolContracts(context).some((contract) => concernOf(context, contract) !== undefined),
  check: (context) =>
    Promise.resolve(
      distinct(toolContracts(context).flatMap((contract) => reviewContract(context, contract, true))),
    ),
};

export const contractsFamily: RuleFamily = {
  checks: [dataSyntax, contracts, withGroupedWarnings(newDependency), fieldOrder],
  processChecks: [contractsWithTools],
};
