import { printPath } from '../../../data/data-path.js';
import type { FileChange } from '../../../files/change.js';
import { type Contract, holdsData } from '../../../policy/contracts.js';
import type { Codebase } from '../../../project/codebase.js';
import type { RuleContext } from '../../context.js';
import { counterexamplesIn } from '../counterexamples/counterexample.js';
import { instanceAt, newProblems, problemsOf } from '../data-review.js';
import type { SpecChange } from '../load.js';
import { MESSAGES } from '../messages.js';
import type { ContractFinding, PlacedProblem, Spec } from '../spec.js';
import { type AdmittedInstance, probe } from './probes.js';

type UsableChange = SpecChange & { readonly old: Spec };

/** The instances that show an aontu or CUE spec to be looser: the change's own data, then variations of the old. */
export function toolLoosenings(
  context: RuleContext,
  contract: Contract,
  change: UsableChange,
  written: readonly FileChange[],
): ContractFinding[] {
  const { edit, old, fresh, version } = change;
  const { before, after } = context;
  const textIn = (side: Codebase): string =>
    [...edit.changed].map((path) => side.text(path) ?? '').join('\n');
  const seeds = [
    ...before.tree
      .paths()
      .flatMap((path) => (holdsData(contract, path) && instanceAt(before, path, contract)) || []),
    ...counterexamplesIn(before, contract).flatMap((example) =>
      'instance' in example ? example.instance : [],
    ),
  ];
  const own = written.flatMap((file) => admittedOnlyNow(context, contract, change, file));
  const breaches = own.length > 0 ? own : [...probe(old, fresh, [textIn(before), textIn(after)], seeds)];
  context.skip({
    rule: 'loosened-spec',
    path: edit.path,
    reason:
      'This spec is held to its counterexamples and to trial instances. Only JSON Schemas are compared in full.',
  });
  return breaches.map(({ description, instance, problem }) => ({
    rule: 'loosened-spec',
    path: edit.path,
    message: MESSAGES.loosenedSpec({ description, problem: problem.messageAt(problem.path) }),
    form: `${version} ${printPath(problem.path)}`,
    dataPath: printPath(problem.path),
    spec: edit.spec,
    instance,
  }));
}

function admittedOnlyNow(
  context: RuleContext,
  contract: Contract,
  { old, fresh }: UsableChange,
  file: FileChange,
): AdmittedInstance[] {
  const instance = instanceAt(context.after, file.path, contract);
  if (!instance || problemsOf(instance, fresh).length > 0) return [];
  const earlier = instanceAt(context.before, file.movedFrom ?? file.path, contract);
  const known: PlacedProblem[] = earlier ? problemsOf(earlier, old) : [];
  return newProblems(known, problemsOf(instance, old))
    .slice(0, 1)
    .map((problem) => ({
      description: file.path,
      instance: instance.data?.documents[0]?.value ?? instance.text,
      problem,
    }));
}
