import { isSourcePath } from '../../files/paths.js';
import type { RuleContext } from '../context.js';
import { type Contract, splitSpec } from '../../policy/contracts.js';
import { languageOf, loadSpec } from './load.js';
import type { SpecEdit } from './loosening/findings.js';
import type { Loaded } from './spec.js';

/** A spec on both sides of a change. */
export interface SpecVersions {
  readonly old: Loaded;
  readonly fresh: Loaded;
  /** Undefined if the change leaves the spec alone. */
  readonly edit?: SpecEdit;
}

/** Whether a change can have touched a spec at all, which is known without reading it. */
export function mayTouch({ change }: RuleContext, spec: string): boolean {
  const isType = languageOf(spec) === 'typescript';
  return change.files.some(({ path }) => isSourcePath(path) === isType);
}

export function versionsOf(context: RuleContext, spec: string, contract?: Contract): SpecVersions {
  const old = loadSpec(context.before, spec, contract);
  const paths = context.change.files.map(({ path }) => path);
  // A new file can join a CUE package, or be the one that a broken spec lacks.
  const mayJoin = (path: string): boolean =>
    old.fault !== undefined || (path.endsWith('.cue') && languageOf(spec) === 'cue');
  if (!paths.some((path) => old.files.has(path) || mayJoin(path))) return { old, fresh: old };

  const fresh = loadSpec(context.after, spec, contract);
  const changed = new Set(paths.filter((path) => old.files.get(path) !== fresh.files.get(path)));
  const own = splitSpec(spec).path;
  const [path] = changed.has(own) ? [own] : changed;
  return path === undefined
    ? { old, fresh: old }
    : { old, fresh, edit: { spec, path, changed, after: context.change.after } };
}
