import { printPath } from '../../../data/data-path.js';
import type { FileChange } from '../../../files/change.js';
import { type Contract, isInMustRefuse } from '../../../policy/contracts.js';
import { digest } from '../../../support/text.js';
import { type Message, messageKey } from '../../../verdict/message.js';
import type { RuleContext } from '../../context.js';
import { problemsOf } from '../data-review.js';
import type { ContractFinding } from '../finding.js';
import type { SpecEdit } from '../loosening/findings.js';
import { MESSAGES, MISSED_REFUSALS } from '../messages.js';
import type { Spec } from '../spec.js';
import {
  type Counterexample,
  counterexamplesIn,
  type Defective,
  isCounterexamplePath,
  isRefusedAt,
  readCounterexample,
} from './counterexample.js';

export function changedCounterexamples({ change }: RuleContext, contract: Contract): FileChange[] {
  return change.files.filter(
    ({ path, before, after }) =>
      before !== after && isInMustRefuse(path, contract) && isCounterexamplePath(path),
  );
}

function defectReport({ path, defect }: Defective, { schema }: Contract): ContractFinding {
  return {
    rule: 'counterexample',
    path,
    message: MESSAGES.defectiveCounterexample({ defect }),
    form: 'defective',
    legacyForm: (error) => error,
    spec: schema,
  };
}

/** How a spec fails to refuse a counterexample at its path, if it does. */
function missedRefusalOf(
  example: Counterexample,
  spec: Spec,
  contract: Contract,
): Message<string> | undefined {
  const problems = problemsOf(example.instance, spec, contract);
  const { path, target } = example;
  if (problems.length === 0) return MISSED_REFUSALS.admits({ path, target });
  if (isRefusedAt(example, problems)) return undefined;
  const elsewhere = [...new Set(problems.map((problem) => printPath(problem.path)))].slice(0, 3);
  return MISSED_REFUSALS.refusesElsewhere({ path, target, elsewhere });
}

/** The counterexamples of the base stay as they are, and a new one has to bite. */
export function reviewFolder(
  context: RuleContext,
  contract: Contract,
  spec: Spec | undefined,
): ContractFinding[] {
  const changed = changedCounterexamples(context, contract);
  const added = new Set(changed.filter(({ before }) => before === null).map(({ after }) => after));
  return changed.flatMap(({ path, before, after }): ContractFinding[] => {
    // One that only moves within the folder holds what it held.
    if (after === null && added.has(before)) return [];
    const old = before === null ? undefined : readCounterexample(path, before, contract);
    if (after === null || (old && !('defect' in old))) {
      return [
        {
          rule: 'counterexample',
          path,
          message: MESSAGES.lostCounterexample({ isDeleted: after === null, schema: contract.schema }),
          form: digest(before, after),
          spec: contract.schema,
        },
      ];
    }
    const example = readCounterexample(path, after, contract);
    if ('defect' in example) return [defectReport(example, contract)];
    const miss = spec && missedRefusalOf(example, spec, contract);
    return miss
      ? [
          {
            rule: 'counterexample',
            path,
            message: MESSAGES.idleCounterexample({ miss }),
            unfinished: true,
            spec: contract.schema,
          },
        ]
      : [];
  });
}

/** A counterexample that can hold nothing is an error for as long as the contract is in use. */
export function standingDefects(context: RuleContext, contract: Contract): ContractFinding[] {
  return counterexamplesIn(context.before, contract)
    .filter(({ path }) => context.after.text(path) === context.before.text(path))
    .flatMap((example) => ('defect' in example ? [defectReport(example, contract)] : []));
}

/** Holds an edited spec to the counterexamples of the base. `version` tells this edit from any other. */
export function holdSpec(
  context: RuleContext,
  contract: Contract,
  { edit, old, fresh, version }: { edit: SpecEdit; old: Spec | undefined; fresh: Spec; version: string },
): ContractFinding[] {
  const examples = counterexamplesIn(context.before, contract);
  if (contract.mustRefuse !== undefined && examples.length === 0) {
    context.skip({
      rule: 'counterexample',
      path: edit.path,
      reason: `The base has no counterexample in ${contract.mustRefuse}.`,
    });
  }
  return examples.flatMap((example): ContractFinding[] => {
    const miss = 'defect' in example ? undefined : missedRefusalOf(example, fresh, contract);
    if ('defect' in example || miss === undefined) return [];
    const oldMiss = old && missedRefusalOf(example, old, contract);
    const wasBefore = oldMiss !== undefined && messageKey(oldMiss) === messageKey(miss);
    return [
      {
        rule: 'counterexample',
        path: edit.path,
        message: MESSAGES.missedCounterexample({ wasBefore, miss }),
        form: `${example.path} ${version}`,
        severity: wasBefore ? 'warn' : 'reject',
        dataPath: example.target,
        spec: edit.spec,
      },
    ];
  });
}
