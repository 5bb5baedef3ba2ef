import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import ignore from 'ignore';
import { statOf } from '../../engine/index.js';
import type { ProjectState } from '../../engine/project-state.js';
import { decodeText } from '../../support/decode.js';
import { POLICY_PATHS } from '../../support/find-root.js';
import { plainText } from '../../support/text.js';

/** In the order in which GitHub looks. */
const PLACES = ['.github/CODEOWNERS', 'CODEOWNERS', 'docs/CODEOWNERS'] as const;

/** The top of the repository, which may be above the project. */
export function topOf({ tree, pathPrefix = '' }: ProjectState): string {
  return join(tree.root, pathPrefix.replace(/[^/]+/g, '..'));
}

export function textAt(folder: string, path: string): string | undefined {
  const file = join(folder, path);
  return statOf(`${file}/.`) || !statOf(file) ? undefined : plainText(decodeText(readFileSync(file)));
}

/** What decides a verdict and has no code owner, as patterns for the CODEOWNERS file. */
export function unowned(
  project: ProjectState,
  settingsPaths: readonly string[],
): { file: string; patterns: string[] } {
  const { tree, policy, pathPrefix = '' } = project;
  const file = PLACES.find((place) => textAt(topOf(project), place) !== undefined) ?? PLACES[0];
  const rules = (textAt(topOf(project), file) ?? '')
    .split('\n')
    .map((line) =>
      line
        .replace(/#.*/, '')
        .trim()
        .split(/(?<!\\)\s+/),
    )
    .map(([pattern = '', ...owners]) => ({ pattern: ignore({ ignorecase: false }).add(pattern), owners }));
  const isOwned = (path: string): boolean =>
    (rules.findLast(({ pattern }) => pattern.ignores(path.replace(/\/$/, '/any')))?.owners.length ?? 0) > 0;
  const own = [
    POLICY_PATHS.find((path) => tree.isFile(path)) ?? 'prewrite.yaml',
    '.prewrite/',
    ...settingsPaths,
    ...(policy.contracts ?? []).flatMap(({ mustRefuse }) => mustRefuse?.replace(/\/?$/, '/') ?? []),
  ];
  const paths = new Set([...own.map((path) => pathPrefix + path), '.github/workflows/', file]);
  const patterns = [...paths]
    .filter((path) => ignore.isPathValid(path) && !isOwned(path))
    .map((path) => `/${path.replaceAll(' ', '\\ ')}`);
  return { file, patterns };
}
