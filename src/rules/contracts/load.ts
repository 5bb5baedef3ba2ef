import type { Codebase } from '../../project/codebase.js';
import { perObject, remember } from '../../support/memo.js';
import { isScriptPath } from '../../files/paths.js';
import { type Contract, holdsData, isInMustRefuse, splitSpec } from '../../policy/contracts.js';
import { loadType } from './schema/from-type.js';
import { loadJsonSchema } from './schema/json-schema.js';
import { loadWith } from './spec-files.js';
import type { Loaded } from './spec.js';
import { loadAontu } from './tools/aontu.js';
import { loadCue } from './tools/cue.js';

export type Language = 'json-schema' | 'typescript' | 'aontu' | 'cue';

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
  return remember(loadedIn(codebase), JSON.stringify([spec, contract]), () =>
    loadWith(codebase.tree, (files) => {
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
    }),
  );
}
