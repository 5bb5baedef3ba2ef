import type { FileChange } from '../../files/change.js';
import { type Contract, holdsData } from '../../policy/contracts.js';
import type { RuleContext } from '../context.js';
import { changedCounterexamples, holdSpec, reviewFolder, standingDefects } from './counterexamples/review.js';
import { reviewFile } from './data-review.js';
import { mayTouch, needsTool, type SpecVersions, verified, versionsOf } from './load.js';
import { reviewEdit, untilStopped, versionOf } from './spec-review.js';
import type { ContractFinding } from './spec.js';
import { toolLoosenings } from './tools/loosenings.js';

function writtenUnder({ change }: RuleContext, contract: Contract): FileChange[] {
  return change.files.filter(({ path, after }) => after !== null && holdsData(contract, path));
}

/** The first file of a change that concerns a contract, if any does. */
export function concernOf(context: RuleContext, contract: Contract): string | undefined {
  const [file] = [...writtenUnder(context, contract), ...changedCounterexamples(context, contract)];
  if (file) return file.path;
  return mayTouch(context, contract.schema)
    ? versionsOf(context, contract.schema, contract).edit?.path
    : undefined;
}

/** Without `mayRunTools`, an aontu or CUE contract gets the checks that need no spec. */
export function reviewContract(
  context: RuleContext,
  contract: Contract,
  mayRunTools: boolean,
): ContractFinding[] {
  const concern = concernOf(context, contract);
  return concern === undefined ? [] : untilStopped(concern, review(context, contract, mayRunTools));
}

function usableVersions(context: RuleContext, contract: Contract, mayRunTools: boolean): SpecVersions {
  const { old, fresh, edit } = versionsOf(context, contract.schema, contract);
  if (needsTool(contract.schema) && !mayRunTools)
    return { old: { ...old, spec: undefined }, fresh: { ...fresh, spec: undefined } };
  const checked = verified(old);
  return { old: checked, fresh: edit ? verified(fresh) : checked, edit };
}

function* review(context: RuleContext, contract: Contract, mayRunTools: boolean): Iterable<ContractFinding> {
  const versions = usableVersions(context, contract, mayRunTools);
  const { old, fresh, edit } = versions;
  // Where the change breaks the spec, its files are still held to the old one.
  const spec = fresh.spec ?? old.spec;
  yield* standingDefects(context, contract);
  yield* reviewFolder(context, contract, spec);
  yield* reviewEdit(context, versions);

  const written = writtenUnder(context, contract);
  if (old.fault && fresh.fault && written.length > 0) throw fresh.fault;
  const oldPaths = new Map(written.map(({ path, movedFrom }) => [path, movedFrom]));
  const paths =
    edit && fresh.spec ? context.after.tree.paths().filter((path) => holdsData(contract, path)) : [];
  for (const path of new Set([...oldPaths.keys(), ...paths])) {
    const oldPath = oldPaths.get(path) ?? path;
    const subject = { path, name: contract.schema, spec, oldSpec: old.spec, contract };
    yield* reviewFile(context, { ...subject, oldPath: holdsData(contract, oldPath) ? oldPath : undefined });
  }

  if (!edit || !fresh.spec) return;
  const change = { edit, old: old.spec, fresh: fresh.spec, version: versionOf(fresh.spec, fresh) };
  yield* holdSpec(context, contract, change);
  if (old.spec && !old.spec.schema)
    yield* toolLoosenings(context, contract, { ...change, old: old.spec }, written);
}
