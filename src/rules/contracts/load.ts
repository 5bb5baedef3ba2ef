import { isScriptPath, isSourcePath } from '../../files/paths.js';
import type { Tree } from '../../files/tree.js';
import { type Contract, holdsData, isInMustRefuse, splitSpec } from '../../policy/contracts.js';
import type { Codebase } from '../../project/codebase.js';
import { perObject, remember } from '../../support/memo.js';
import type { RuleContext } from '../context.js';
import { loadType } from './schema/from-type.js';
import { loadJsonSchema } from './schema/json-schema.js';
import { SpecFiles } from './spec-files.js';
import { type Loaded, type Spec, SpecFault } from './spec.js';
import { loadAontu } from './tools/aontu.js';
import { loadCue } from './tools/cue.js';

type Language = 'json-schema' | 'typescript' | 'aontu' | 'cue';

/** The edit of a spec: its name, and the changed file that stands for it in a verdict. */
export interface SpecEdit {
  readonly spec: string;
  readonly path: string;
  readonly changed: ReadonlySet<string>;
  readonly after: Tree;
}

/** An edit that leaves a usable spec. `version` tells it from any other. */
export interface SpecChange {
  readonly edit: SpecEdit;
  readonly old: Spec | undefined;
  readonly fresh: Spec;
  readonly version: string;
}

/** A spec on both sides of a change. */
export interface SpecVersions {
  readonly old: Loaded;
  readonly fresh: Loaded;
  /** Undefined if the change leaves the spec alone. */
  readonly edit?: SpecEdit;
}

/** The language of a spec, or of a file that is written in one. */
export function languageOf(spec: string): Language {
  const { path } = splitSpec(spec);
  if (/\.aon(tu)?$/.test(path)) return 'aontu';
  if (path.endsWith('.cue')) return 'cue';
  return isScriptPath(path) ? 'typescript' : 'json-schema';
}

export function needsTool(spec: string): boolean {
  return ['aontu', 'cue'].includes(languageOf(spec));
}

const loadedIn = perObject((_codebase: Codebase) => new Map<string, Loaded>());

/** Reads a spec, and starts no tool. Without a contract, it is one that a file names as its `$schema`. */
export function loadSpec(codebase: Codebase, spec: string, contract?: Contract): Loaded {
  const { path, fragment } = splitSpec(spec);
  const isData = (other: string): boolean =>
    !!contract && (holdsData(contract, other) || isInMustRefuse(other, contract));
  return remember(loadedIn(codebase), JSON.stringify([spec, contract]), () => {
    const files = new SpecFiles(codebase.tree);
    return specOrFault(files.texts, () => {
      switch (contract ? languageOf(spec) : 'json-schema') {
        case 'typescript':
          return loadType(files, codebase, path, fragment);
        case 'aontu':
          return loadAontu(files, path, fragment);
        case 'cue':
          return loadCue(files, path, fragment, isData);
        case 'json-schema':
          return loadJsonSchema(files, path, fragment ?? '', contract !== undefined);
      }
    });
  });
}

/** A spec as its tool, if it has one, finds it. */
export function verified(loaded: Loaded): Loaded {
  const { files, spec } = loaded;
  if (!spec?.verify) return loaded;
  return specOrFault(files, () => {
    spec.verify?.();
    return spec;
  });
}

function specOrFault(files: Loaded['files'], load: () => Spec): Loaded {
  try {
    return { files, spec: load() };
  } catch (error) {
    if (!(error instanceof SpecFault)) throw error;
    return { files, fault: error };
  }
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
