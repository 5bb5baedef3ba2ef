import { printPath } from '../../../data/data-path.js';
import type { FileChange } from '../../../files/change.js';
import { type Contract, isInMustRefuse } from '../../../policy/contracts.js';
import { digest } from '../../../support/text.js';
import { type Message, messageKey } from '../../../verdict/message.js';
import type { RuleContext } from '../../context.js';
import { problemsOf } from '../data-review.js';
import type { SpecChange } from '../load.js';
import { MESSAGES, MISSED_REFUSALS } from '../messages.js';
import type { ContractFinding, Spec } from '../spec.js';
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

function defectFinding({ path, defect }: Defective, { schema }: Contract): ContractFinding {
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

/** The counterexamples of the base stay as they are, and the spec must refuse a new one. */
export function* reviewFolder(
  context: RuleContext,
  contract: Contract,
  spec: Spec | undefined,
): Iterable<ContractFinding> {
  const changed = changedCounterexamples(context, contract);
  const added = new Set(changed.filter(({ before }) => before === null).map(({ after }) => after));
  for (const { path, before, after } of changed) {
    // One that only moves within the folder holds what it held.
    if (after === null && added.has(before)) continue;
    const finding = { rule: 'counterexample', path, spec: contract.schema } as const;
    const old = before === null ? undefined : readCounterexample(path, before, contract);
    if (after === null || (old && !('defect' in old))) {
      const message = MESSAGES.lostCounterexample({ isDeleted: after === null, schema: contract.schema });
      yield { ...finding, message, form: digest(before, after) };
      continue;
    }
    const example = readCounterexample(path, after, contract);
    if ('defect' in example) yield defectFinding(example, contract);
    const miss = spec && 'instance' in example && missedRefusalOf(example, spec, contract);
    if (miss) yield { ...finding, message: MESSAGES.idleCounterexample({ miss }), unfinished: true };
  }
}

/** A counterexample that can hold nothing is an error for as long as the contract is in use. */
export function standingDefects(context: RuleContext, contract: Contract): ContractFinding[] {
  return counterexamplesIn(context.before, contract)
    .filter(({ path }) => context.after.text(path) === context.before.text(path))
    .flatMap((example) => ('defect' in example ? [defectFinding(example, contract)] : []));
}

/** Holds an edited spec to the counterexamples of the base. */
export function* holdSpec(
  context: RuleContext,
  contract: Contract,
  { edit, old, fresh, version }: SpecChange,
): Iterable<ContractFinding> {
  const examples = counterexamplesIn(context.before, contract);
  if (contract.mustRefuse !== undefined && examples.length === 0) {
    context.skip({
      rule: 'counterexample',
      path: edit.path,
      reason: `The base has no counterexample in ${contract.mustRefuse}.`,
    });
  }
  for (const example of examples.filter((found) => 'instance' in found)) {
    const miss = missedRefusalOf(example, fresh, contract);
    if (!miss) continue;
    const oldMiss = old && missedRefusalOf(example, old, contract);
    const wasBefore = oldMiss !== undefined && messageKey(oldMiss) === messageKey(miss);
    yield {
      rule: 'counterexample',
      path: edit.path,
      message: MESSAGES.missedCounterexample({ wasBefore, miss }),
      form: `${example.path} ${version}`,
      severity: wasBefore ? 'warn' : 'reject',
      dataPath: example.target,
      spec: edit.spec,
    };
  }
}
