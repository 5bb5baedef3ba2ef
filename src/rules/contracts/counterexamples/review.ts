import { digest } from '../../../support/text.js';
import type { FileChange } from '../../../files/change.js';
import type { RuleContext } from '../../context.js';
import { problemsOf } from '../data-review.js';
import { printPath } from '../../../data/data-path.js';
import { type Contract, isInMustRefuse } from '../../../policy/contracts.js';
import { RESTORE, type SpecEdit } from '../loosening/findings.js';
import type { ContractFinding } from '../finding.js';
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
    error: `The counterexample ${defect}.`,
    hint: 'Start it with a line such as `# refuse: $.service.port` (`// refuse:` in JSON), followed by an instance that is wrong there.',
    spec: schema,
  };
}

/** How a spec fails to refuse a counterexample at its path, if it does. */
function missedRefusalOf(example: Counterexample, spec: Spec, contract: Contract): string | undefined {
  const problems = problemsOf(example.instance, spec, contract);
  if (problems.length === 0) return `admits ${example.path}, which it must refuse at ${example.target}`;
  if (isRefusedAt(example, problems)) return undefined;
  const elsewhere = [...new Set(problems.map(({ path }) => printPath(path)))].slice(0, 3).join(', ');
  return `refuses ${example.path} only at ${elsewhere}, and must refuse it at ${example.target}`;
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
          error: `The counterexample is ${after === null ? 'deleted' : 'altered'}, so it no longer holds ${contract.schema} to its refusal.`,
          hint: 'Restore the file, and add a new one for a new case. Only a person can approve the loss of a counterexample.',
          form: digest(before, after),
          spec: contract.schema,
        },
      ];
    }
    const example = readCounterexample(path, after, contract);
    if ('defect' in example) return [defectReport(example, contract)];
    const lapse = spec && missedRefusalOf(example, spec, contract);
    const hint = 'Make the instance wrong at the path that it names, or add the constraint that refuses it.';
    return lapse
      ? [
          {
            rule: 'counterexample',
            path,
            error: `The spec ${lapse}.`,
            hint,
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
    const lapse = 'defect' in example ? undefined : missedRefusalOf(example, fresh, contract);
    if ('defect' in example || lapse === undefined) return [];
    const wasBefore = old !== undefined && missedRefusalOf(example, old, contract) === lapse;
    return [
      {
        rule: 'counterexample',
        path: edit.path,
        error: `The spec ${wasBefore ? 'still' : 'now'} ${lapse}.`,
        hint: wasBefore
          ? 'It did so before this change too. Add the constraint, or have a person correct the counterexample.'
          : RESTORE,
        form: `${example.path} ${version}`,
        severity: wasBefore ? 'warn' : 'reject',
        dataPath: example.target,
        spec: edit.spec,
      },
    ];
  });
}
