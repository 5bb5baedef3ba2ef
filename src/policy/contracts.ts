import type { Policy } from './schema.js';
import { matchesGlobs } from '../support/globs.js';
import { joinPath } from '../files/paths.js';

export type Contract = NonNullable<Policy['contracts']>[number];

/** The file of a spec, and the type, definition or pointer in it that follows `#`. */
export function splitSpec(spec: string): { path: string; fragment?: string } {
  const [path = '', ...rest] = spec.split('#');
  return { path: joinPath(path), fragment: rest.join('#') || undefined };
}

export function isInMustRefuse(path: string, { mustRefuse }: Contract): boolean {
  return mustRefuse !== undefined && path.startsWith(`${joinPath(mustRefuse)}/`);
}

/** A wide glob does not hold the spec, or its counterexamples, to the spec. */
export function holdsData(contract: Contract, path: string): boolean {
  return (
    matchesGlobs(path, contract.files) &&
    path !== splitSpec(contract.schema).path &&
    !isInMustRefuse(path, contract)
  );
}

/** Whether a file is a contract's spec, or in the language of one and so may be a part of it. */
export function isPartOfSpec(path: string, { contracts = [] }: Policy): boolean {
  const language = /\.(cue|aon|aontu)$/.exec(path)?.[0];
  return contracts
    .map(({ schema }) => splitSpec(schema).path)
    .some((spec) => spec === path || (language !== undefined && spec.endsWith(language)));
}

/** Whether a contract, and not the rule for other files, says if this one parses. */
export function isGoverned(path: string, { contracts = [] }: Policy): boolean {
  return contracts.some(
    (contract) =>
      holdsData(contract, path) || isInMustRefuse(path, contract) || path === splitSpec(contract.schema).path,
  );
}
