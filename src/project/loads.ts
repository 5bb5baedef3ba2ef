import { isOwn, isSourcePath } from '../files/paths.js';
import { perObject, remember } from '../support/memo.js';
import { runsAtLoad, valuesAskedFor, WHOLE_MODULE } from '../syntax/elision.js';
import type { Codebase } from './codebase.js';
import { meaningOfExport } from './export-meanings.js';
import { type Link, linksOf } from './links.js';
import { implementationOf } from './retargeting.js';

/** An import of the project's own code that runs while its file loads, if one of its names is a value. */
export interface Load {
  readonly link: Link;
  readonly declared: string;
  /** The file that runs. */
  readonly target: string;
  readonly names: readonly string[];
}

/** What the file's own text says. The targets are not read. */
export function possibleLoadsOf(codebase: Codebase, path: string): Load[] {
  const { options } = codebase.resolver.tsconfigs.governing(path);
  return linksOf(codebase, path).flatMap((link) => {
    const { site, resolved, specifier } = link;
    if (typeof site === 'string' || !isOwn(resolved) || !isSourcePath(resolved)) return [];
    const names = runsAtLoad(site) && !specifier.includes('?') ? valuesAskedFor(site, options) : [];
    return names.length === 0
      ? []
      : [{ link, declared: resolved, target: implementationOf(codebase, resolved), names }];
  });
}

const loadsByPath = perObject((_codebase: Codebase) => new Map<string, ReadonlyMap<string, Link>>());

/** The files that load before a file does, each with the first import that causes it. */
export function loadsOf(codebase: Codebase, path: string): ReadonlyMap<string, Link> {
  return remember(loadsByPath(codebase), path, () => {
    const { isolatedModules } = codebase.resolver.tsconfigs.governing(path).options;
    const loads = new Map<string, Link>();
    for (const { link, declared, target, names } of possibleLoadsOf(codebase, path)) {
      const isValue = (name: string): boolean => {
        const meaning = name === WHOLE_MODULE ? 'value' : meaningOfExport(codebase, declared, name);
        return meaning === 'constant' ? isolatedModules === true : meaning !== 'type';
      };
      if (!loads.has(target) && names.some(isValue)) loads.set(target, link);
    }
    return loads;
  });
}
