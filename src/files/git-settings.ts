import type { Repository } from './git.js';

/** The settings under which git takes two spellings of a name for the same. */
export interface NameRules {
  readonly ignoresCase: boolean;
  /** macOS may give back "é" as "e" and an accent. */
  readonly precomposes: boolean;
}

export const EXACT_NAMES: NameRules = { ignoresCase: false, precomposes: false };

export function nameRulesOf(repository: Repository): NameRules {
  const settings = ['config', '--type=bool', '--get-regexp', '^core\\.(ignorecase|precomposeunicode)$'];
  const lines = repository.ask(settings)?.split('\n') ?? [];
  const isOn = (name: string): boolean =>
    lines.findLast((line) => line.startsWith(`core.${name} `))?.endsWith(' true') ?? false;
  return { ignoresCase: isOn('ignorecase'), precomposes: isOn('precomposeunicode') };
}

/** The same for all spellings of a path. */
export function nameKey(path: string, { ignoresCase, precomposes }: NameRules): string {
  const composed = precomposes ? path.normalize('NFC') : path;
  return ignoresCase ? composed.toLowerCase() : composed;
}

/** The names of the filters that rewrite a file as it is checked out. */
export function smudgeFilters(repository: Repository): Set<string> {
  const keys = repository.ask(['config', '--name-only', '--get-regexp', '^filter\\..*\\.(smudge|process)$']);
  return new Set(keys?.split('\n').map((key) => key.slice('filter.'.length, key.lastIndexOf('.'))));
}
